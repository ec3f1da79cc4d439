# shellcheck shell=bash
# Pages of 1 KB and stock, written and read back, against one coupon at a time. Then an idle gateway
# that has them all.
lengths 3 4 12

# cold_coupons NAME COUNT: leaves the shop with only these, new and 20 minutes from their start.
cold_coupons() {
  local starts
  starts=$(date -u -d '+20 minutes' +%FT%TZ)
  runs=$((runs + 1))
  sql "$1" 'TRUNCATE stocks, coupons, revisions, preheats'
  redis "$1-redis" flushall >/dev/null
  {
    echo id,title,totalStock,startsAt,details
    head -c $(($2 * 600)) /dev/urandom | base64 -w 800 |
      awk -v run=$runs -v starts="$starts" '{ printf "r%d-%d,Load test,1000,%s,\"{\"\"text\"\":\"\"%s\"\"}\"\n", run, NR, starts, $0 }'
  } | curl -fsS -o /dev/null -H "Authorization: Bearer $admin_token" -H 'Content-Type: text/csv' \
    --data-binary @- "${admin_url[$1]}/admin/v1/coupons/import"
}

# timed_preheat NAME COUNT: sets $took, the seconds from the request to the run's end.
timed_preheat() {
  local run pages
  cold_coupons "$1" "$2"
  run=$(admin "$1" POST /preheat)
  until jq -e .finishedAt <<<"$run" >/dev/null; do
    sleep 1
    run=$(admin "$1" GET "/preheat/runs/$(jq -r .id <<<"$run")")
  done
  pages=$(redis "$1-redis" --scan --pattern '*:page:*:value' | wc -l)
  (($(jq .warmed <<<"$run") == $2 && pages == $2)) || die "Redis has $pages pages after $run"
  admin "$1" GET "/coupons/r$runs-[1-$2:97]/audit" | jq -es 'all(.shelfStock == 1000)' >/dev/null ||
    die "a shelf is missing after $run"
  took=$(calc "$(date -d "$(jq -r .finishedAt <<<"$run")" +%s.%N) - $(date -d "$(jq -r .requestedAt <<<"$run")" +%s.%N)")
  note "  $1: $2 coupons in $took s"
}

start_gateway single single SECKILL_PREHEAT_ENABLED=false SECKILL_PREHEAT_WIDTH=1
timed_preheat single $(((coupons + 1) / 2))
await_quiet
timed_preheat single "$coupons"
record single "$took"
stop single

start_gateway wide wide SECKILL_PREHEAT_ENABLED=false
timed_preheat wide "$coupons"
first=$took
timed_preheat wide "$coupons"
for ((round = 0; round < rounds; round++)); do
  await_quiet
  timed_preheat wide "$coupons"
  record wide "$took"
done
echo "Preheat of $coupons coupons: $(median wide) s ($first s in a JVM that has just started); one at a time $(median single) s"
ratio 'One at a time, over full width' single wide '>=' 10

stop wide
start_gateway idle wide
sleep 20 # for the JIT compiler to finish
before=$(cpu_seconds idle)
sleep 10
target 'Idle gateway that has them all, % of a core' "$(calc "($(cpu_seconds idle) - $before) * 10" 1)" '<' 5
stop idle
