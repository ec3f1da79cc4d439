-- wrk script: claims from the buyers PREFIX-1 to PREFIX-$MEMBERS, each once a turn, in no order.
-- GROUP in the environment is sent as X-User-Groups.
local members, turn, head = tonumber(os.getenv('MEMBERS')), 0, nil
local groups = os.getenv('GROUP') and 'X-User-Groups: ' .. os.getenv('GROUP') .. '\r\n' or ''
local PRIME = 15485863

function init(args)
  head = 'POST ' .. wrk.path .. ' HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n' .. groups
    .. 'X-User-Id: ' .. args[1] .. '-'
end

function request()
  turn = (turn + PRIME) % members
  return head .. (turn + 1) .. '\r\n\r\n'
end
