-- wrk script: claims from the buyers PREFIX-1 to PREFIX-$MEMBERS, all in turn, in no order.
--
-- HEADER  one more header, as `Name: value`
-- CLICKS  each buyer asks this many times in a row
local members, clicks = tonumber(os.getenv('MEMBERS')), tonumber(os.getenv('CLICKS') or '1')
local extra = os.getenv('HEADER') and os.getenv('HEADER') .. '\r\n' or ''
local PRIME, head, member, sent = 15485863, nil, 0, 0

function init(args)
  head = 'POST ' .. wrk.path .. ' HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n' .. extra
    .. 'X-User-Id: ' .. args[1] .. '-'
end

function request()
  if sent % clicks == 0 then member = (member + PRIME) % members end
  sent = sent + 1
  return head .. (member + 1) .. '\r\n\r\n'
end
