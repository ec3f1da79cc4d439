-- Removes a pending entry that the ledger has decided. It counts once.
-- ARGV: the epoch, the entry's id, minus its claims, minus its units.
if redis.call('HGET', HEAD, 'epoch') == ARGV[1] and redis.call('XDEL', PENDING, ARGV[2]) == 1 then
  redis.call('HINCRBY', HEAD, 'pending', ARGV[3])
  redis.call('HINCRBY', HEAD, 'pendingUnits', ARGV[4])
end
return 1
