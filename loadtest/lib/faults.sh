# shellcheck shell=bash
# Loads that run side by side, and faults in the middle of one.
declare -A beside_pid=()

# watched_crowd BASE_URL COUPON SECONDS: like crowd, and also sets $wins (201s) and $gap (s).
watched_crowd() {
  PLAIN_CROWD=$(crowd_script) CROWD=$root/loadtest/lib/watch.lua \
    load "$1/v1/coupons/$2/claims" "$3"
  read -r _ wins gap < <(grep '^watched ' <<<"$wrk_output")
}

# beside NAME COMMAND...: runs a load in the background, with buyers of its own.
beside() {
  { "${@:2}"; echo "$requests $refused $broken $elapsed $p99 ${wins:-0}" >"$work/$1.result"; } &
  beside_pid[$1]=$!
  runs=$((runs + 1))
}

# collect NAME: waits for that load, and sets what it would have set.
collect() {
  wait "${beside_pid[$1]}" || die "the load $1 failed"
  read -r requests refused broken elapsed p99 wins <"$work/$1.result"
}

# run_gap KEY NAME COUPON COMMAND...: a crowd wins from a second before the command until a second
# after it. Records KEY.gap, and KEY.lasted for the command.
run_gap() {
  local sold striker stop=$work/stop-$runs
  await "$2" on_shelf "$2" "$3"
  await_quiet
  sold=$(audited_sold "$2" "$3")
  {
    trap 'touch "$stop"' EXIT
    sleep 1
    local began=$EPOCHREALTIME
    "${@:4}"
    calc "$EPOCHREALTIME - $began" 1 >"$work/lasted"
    sleep 1
  } &
  striker=$!
  STOP_FILE=$stop watched_crowd "${url[$2]}" "$3" 90
  wait "$striker" || die "$4 failed"
  record "$scenario.$1.gap" "$gap"
  record "$scenario.$1.lasted" "$(<"$work/lasted")"
  note "  $scenario, $1: longest gap $gap s, $wins wins in $elapsed s"
  ((wins == requests && broken == 0)) ||
    unexpected "$1: $((requests - wins)) of $requests answers were not 201 ($refused from 400); $broken socket errors"
  check_wins "$2" "$3" "$wins" "$sold"
}

# start_latency NAME PORT MILLISECONDS: ${port[NAME]} leads to PORT, that much later each way.
start_latency() {
  "$root/seckill" --help >/dev/null # Builds the jar.
  launch "$1" java -Xmx128m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
    -cp "$root/target/launcher/seckill.jar:$(paste -sd : "$root/target/launcher/libraries")" \
    "$root/loadtest/lib/Latency.java" "$2" "$3"
  await "$1" grep -q '^port ' "$work/$1.log"
  port[$1]=$(awk '$1 == "port" { print $2 }' "$work/$1.log")
}
