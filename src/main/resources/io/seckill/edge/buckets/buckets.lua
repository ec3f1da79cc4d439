-- Takes one token for each entry of a batch. Times are microseconds, by Redis's clock.
-- KEYS[1]  sorted set: bucket -> when it is full again. A full bucket needs no member.
-- ARGV[1]  the most members to keep; past it, the fullest buckets are forgotten
-- ARGV[2]… five for each entry: bucket, time per token, largest backlog that leaves a token,
--          tokens already given on credit, age of the first of those
-- Reply    for each entry, the bucket's backlog afterwards; -1 - backlog if it had no token
local set, most = KEYS[1], tonumber(ARGV[1])
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

local names = {}
for at = 2, #ARGV, 5 do
  names[#names + 1] = ARGV[at]
end
-- ZMSCORE would need Redis 6.2.
local stored = {}
for i, name in ipairs(names) do stored[i] = redis.call('ZSCORE', set, name) end

local backlogs, reply = {}, {}
for i, name in ipairs(names) do
  local at = i * 5 - 3
  local interval, limit = tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  local debt, age = tonumber(ARGV[at + 3]), tonumber(ARGV[at + 4])
  local backlog = backlogs[name] or (tonumber(stored[i]) or 0) - now
  -- A debt counts from when it was made, and may leave the bucket below empty.
  backlog = math.max(0, math.max(backlog, -age) + debt * interval)
  if backlog <= limit then
    backlog = backlog + interval
    reply[i] = backlog
  else
    reply[i] = -1 - backlog
  end
  backlogs[name] = backlog
end

local members = {}
for name, backlog in pairs(backlogs) do
  members[#members + 1] = now + backlog
  members[#members + 1] = name
end
redis.call('ZADD', set, unpack(members))

local latest = redis.call('ZRANGE', set, -1, -1, 'WITHSCORES')[2]
local spare = math.max(redis.call('ZCOUNT', set, '-inf', now), redis.call('ZCARD', set) - most)
if spare > 0 then
  -- More than a batch adds, and few enough that no call holds Redis up.
  redis.call('ZREMRANGEBYRANK', set, 0, math.min(spare, 2048) - 1)
end
redis.call('PEXPIREAT', set, string.format('%.0f', latest / 1000 + 1000))
return reply
