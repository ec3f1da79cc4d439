# shellcheck shell=bash
# A new process gets the crowd the moment that it is ready. It shares the warm one's servers, and
# each run has a new coupon.
cold_turn() {
  local coupon=cold-$runs seconds=3 wins
  put_coupon gateway "$coupon" "$plenty"
  [[ $1 != no-archive ]] || local JAVA_OPTS="${JAVA_OPTS:-} -Xshare:auto"
  if [[ $1 == warm ]]; then
    run_wins warm gateway "$coupon"
    return
  fi
  await_quiet
  local began=$EPOCHREALTIME
  start_gateway cold gateway
  record "cold.$1.start" "$(calc "$EPOCHREALTIME - $began" 1)"
  start_clocks cold
  crowd "${url[cold]}" "$coupon" $seconds
  wins=$(counted_answers cold won '0 0' $((requests - refused)))
  record_run "$1" cold "$wins"
  check_wins cold "$coupon" "$wins" 0
  stop cold
}

# The first start of a build has no archive of its classes, and writes one as it stops.
start_gateway gateway
stop gateway
start_gateway gateway
prepare_wins gateway
alternate cold_turn cold no-archive warm

table 'Wins in the first 3 s after /readyz' cold no-archive warm
versus rate cold warm '>=' 0.7
target 'Seconds from launch to ready' "$(median cold.cold.start)" '<=' 8
versus rate no-archive warm
echo "  The same with no archive of classes: $(median cold.no-archive.start)"
