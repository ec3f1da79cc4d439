# shellcheck shell=bash
# One buyer floods, and is refused.
lengths 3 4 12

flood_turn() {
  local counted commands=0 before=0
  await_quiet
  if [[ $1 == on ]]; then
    before=$(refusals on buyer_rate)
    commands=$(redis_commands on-redis)
  fi
  start_clocks "$1"
  from_client 1 crowd "${url[$1]}" flood "$seconds"
  counted=$refused
  if [[ $1 == on ]]; then
    record flood.commands "$(calc "($(redis_commands on-redis) - $commands) * 100 / $requests" 3)"
    counted=$(least "$refused" $(($(refusals on buyer_rate) - before)))
    record flood.admitted $((requests - counted))
    # What the buyer's allowance lets through is expected, and is not counted.
    ((requests - counted > 11 + 5 * (seconds + 1))) || requests=$counted
  fi
  record_run "$1" "$1" "$counted"
}

start_limited
start_ceiling ceiling
put_coupon on flood 1000
from_client 1 crowd "${url[on]}" flood $((warm / 2 + 1))
from_client 1 crowd "${url[ceiling]}" flood $((warm / 2 + 1))
alternate flood_turn on ceiling
table 'Refusing one flooding buyer' on ceiling
versus rate on ceiling '>=' 0.7
target 'Redis commands per 100 requests' "$(median flood.commands)" '<' 1
echo "  Requests let through in a run of $seconds s: $(median flood.admitted)"
stop ceiling
