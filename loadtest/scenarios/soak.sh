# shellcheck shell=bash
# One sale after another: page views, wins, then the sold-out tail. Memory is flat if the last
# third of the time needs little more than the middle third; the first third fills the caches.
other_answers() { metric soak '^seckill_(claims_total.*"(pending|busy)"|edge_refusals_total)'; }

start_gateway soak
printf '\nSoak\n  %7s %12s %14s %12s\n' second requests 'live heap MB' 'resident MB'
began=$SECONDS total=0
while ((SECONDS - began < minutes * 60)); do
  coupon=soak-$runs
  put_coupon soak "$coupon" 20000
  load "${url[soak]}/v1/coupons/$coupon" 3
  total=$((total + requests)) failed=$((refused + broken))
  others=$(other_answers)
  crowd "${url[soak]}" "$coupon" 12
  total=$((total + requests)) failed=$((failed + broken + $(other_answers) - others))
  check_wins soak "$coupon" $((requests - refused)) 0
  if ((failed > 0)); then
    unexpected_runs=$((unexpected_runs + 1))
    echo "  UNEXPECTED in $coupon: $failed answers of another kind, or socket errors"
  fi
  heap=$(live_megabytes soak) resident=$(resident_megabytes soak)
  third=$(least 2 $(((SECONDS - began) * 3 / (minutes * 60))))
  record "soak.heap.$third" "$heap"
  record "soak.resident.$third" "$resident"
  printf '  %7d %12d %14s %12d\n' $((SECONDS - began)) $total "$heap" "$resident"
done
ratio 'Live heap: last third / middle third' soak.heap.2 soak.heap.1 '<=' 1.1
ratio 'Resident memory: last third / middle third' soak.resident.2 soak.resident.1 '<=' 1.1
stop soak
