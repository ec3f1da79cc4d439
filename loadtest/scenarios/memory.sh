# shellcheck shell=bash
# Ten million buyers on 10,000 connections.
crowd_size=${given[buyers]:-10000000}

bucket_keys() { redis on-redis --scan --pattern '*:buckets:*'; }
buckets_are_gone() { [[ -z $(bucket_keys) ]]; }
bucket_bytes() {
  local key bytes=0
  for key in $(bucket_keys); do
    bytes=$((bytes + $(redis on-redis memory usage "$key") + 0))
  done
  echo $bytes
}

# memory_run LABEL CLICKS BUYERS: watches the gateway and Redis while the load goes on.
memory_run() {
  local bytes=0 connections=0 now ended shed
  shed=$(refusals on 'in_flight|loop_delay')
  launch crowd env CLICKS="$2" REQUESTS=$(($2 * $3)) MEMBERS="$plenty" HEADER="$client" \
    CROWD="$root/loadtest/lib/members.lua" wrk -t1 -c10000 -d1800s --timeout 30s \
    -s "$root/loadtest/lib/load.lua" "${url[on]}/v1/coupons/gone/claims" -- "$1"
  while kill -0 "${pid[crowd]}" 2>/dev/null; do
    now=$(bucket_bytes)
    bytes=$((now > bytes ? now : bytes))
    now=$(metric on '^seckill_edge_connections')
    connections=$((now > connections ? now : connections))
    sleep 1
  done
  stop crowd
  ended=$SECONDS
  await on buckets_are_gone
  read -r _ requests refused broken elapsed p99 < <(tail -n 1 "$work/crowd.log")
  echo "  $3 buyers, each asking $1: $(calc "$requests / $elapsed" 0) answers a second on" \
    "$connections connections, p99 $p99 ms, $(($(refusals on 'in_flight|loop_delay') - shed)) shed," \
    "$broken socket errors"
  echo "    Buckets in Redis: at most $((bytes / 1024)) KiB, gone $((SECONDS - ended)) s after the load"
  ((broken == 0)) || unexpected_runs=$((unexpected_runs + 1))
}

start_limited
put_coupon on gone 1000
printf '\n%s\n' 'Many buyers and connections, with -Xmx512m'
memory_run once 1 "$crowd_size"
memory_run thrice 3 $((crowd_size / 40 + 10000))
target 'Live heap afterwards, MB' "$(live_megabytes on)" '<' 512
echo "  Resident: $(resident_megabytes on) MB; units sold of 1000: $(audited_sold on gone)"
