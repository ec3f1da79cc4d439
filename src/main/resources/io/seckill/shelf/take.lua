-- Decides a batch of tickets. Every check comes before the first write.
-- ARGV: the count of shards that the caller assumes, the most pending claims, the most records of
--   one buyer, a fingerprint for each ticket end to end, then each ticket's buyer id and record.
-- Reply: {} if there is no such shelf; else {epoch, coupon version, id of the pending entry or '',
--   a letter of Verdict.java for each ticket, then the original record for each repeat}.
local head = ready_head()
if not head or head.shards ~= ARGV[1] then return {} end
local max_pending, max_records, prints = tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]
local time = now()
local refusal, opening = closed(head, time), time < head.opens

local count, buyers = (#ARGV - 4) / 2, {}
for i = 1, count do buyers[i] = ARGV[3 + 2 * i] end
local stored = redis.call('HMGET', HOLDERS, unpack(buyers))

-- Answers the record that has this key, or else nil and the buyer's live units and records.
local function search(records, wanted)
  local at, units, seen = 1, 0, 0
  while at <= #records do
    local quantity, dead, key, after = record_at(records, at)
    if key == wanted then return string.sub(records, at, after - 1) end
    if dead == 0 then units = units + quantity end
    at, seen = after, seen + 1
  end
  return nil, units, seen
end

local reply, verdicts, changed, writes, entry = {head.epoch, head.version, '', ''}, {}, {}, {}, {}
local left, limit, room, won = head.left, head.limit, max_pending - head.pending, 0
for i = 1, count do
  local buyer, record = buyers[i], ARGV[4 + 2 * i]
  local quantity, _, key = struct.unpack('>I4BHc0', record, 17)
  local records, original, units, seen = changed[buyer] or stored[i], nil, 0, 0
  if records then original, units, seen = search(records, key) end
  if original then
    verdicts[i], reply[#reply + 1] = 'r', original
  elseif units + quantity > limit or seen >= max_records then verdicts[i] = 'l'
  elseif refusal then verdicts[i] = refusal
  elseif quantity > left then verdicts[i] = head.shards ~= '1' and 'f' or left == 0 and 's' or 'q'
  elseif opening then verdicts[i] = 'o'
  elseif won >= room then verdicts[i] = 'b'
  else
    verdicts[i], left, won = 'w', left - quantity, won + 1
    records = records and records .. record or record
    changed[buyer], writes[2 * won - 1], writes[2 * won] = records, buyer, records
    entry[3 * won - 2], entry[3 * won - 1], entry[3 * won] = buyer, '\n', record
  end
end
reply[4] = table.concat(verdicts)
if won == 0 then return reply end

if won < count then
  local kept = {}
  for i = 1, count do
    if verdicts[i] == 'w' then kept[#kept + 1] = string.sub(prints, 4 * i - 3, 4 * i) end
  end
  prints = table.concat(kept)
end
reply[3] = redis.call('XADD', PENDING, '*', 'tickets', table.concat(entry))
redis.call('HSET', HOLDERS, unpack(writes))
redis.call('APPEND', PRINTS, prints)
redis.call('HSET', HEAD, 'left', digits(left), 'made', digits(head.made + won),
  'pending', digits(head.pending + won), 'pendingUnits', digits(head.pendingUnits + head.left - left))
return reply
