-- wrk script: claims with the headers of -H. Each is from a new buyer, unless one of these is set:
--
-- CALLERS  take turns among this many buyers
-- CLICKS   each buyer asks this many times
-- TOKENS   a file of bearer tokens, one a line, each sent once
local callers, clicks = tonumber(os.getenv('CALLERS') or ''), tonumber(os.getenv('CLICKS') or '1')
local head, tokens, sent = nil, nil, 0

function init(args)
  head = 'POST ' .. wrk.path .. ' HTTP/1.1\r\nContent-Length: 0\r\n'
  for name, value in pairs(wrk.headers) do
    head = head .. name .. ': ' .. value .. '\r\n'
  end
  if os.getenv('TOKENS') then
    tokens = {}
    for token in io.lines(os.getenv('TOKENS')) do
      tokens[#tokens + 1] = token
    end
    head = head .. 'Authorization: Bearer '
  else
    head = head .. 'X-User-Id: ' .. args[1] .. '-'
  end
end

function request()
  sent = sent + 1
  local who = tokens and tokens[sent] or callers and sent % callers or math.floor(sent / clicks)
  return head .. who .. '\r\n\r\n'
end
