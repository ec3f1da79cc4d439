# shellcheck shell=bash
# 1,000 buyers click once while 100 scripts flood from the same address, whose bucket has its default size.

start_limited
put_coupon on honest 2000 '"limits": {"address": {"perSecond": 2000, "burst": 10000}}'
for buyer in {1..1000}; do
  ((buyer == 1)) || echo next
  printf '%s\n' "url = ${url[on]}/v1/coupons/honest/claims" 'request = POST' 'output = /dev/null' \
    "header = \"X-User-Id: honest-$buyer\"" "header = \"$client\"" \
    'write-out = "%{http_code} %{time_total}\n"'
done >"$work/honest.curl"
before=$(refusals on buyer_rate)
launch scripts env MEMBERS=100 HEADER="$client" wrk -t1 -c256 -d600s -s "$root/loadtest/lib/members.lua" \
  "${url[on]}/v1/coupons/honest/claims" -- script
sleep 2
curl -s --no-progress-meter --parallel --parallel-immediate --parallel-max 250 \
  --config "$work/honest.curl" >"$work/honest.answers" || true
stop scripts
won=$(grep -c '^201 ' "$work/honest.answers" || true)
slowest=$(sort -gk2 "$work/honest.answers" | awk 'END { print $2 * 1000 }')
printf '\n%s\n' '1,000 honest buyers behind one address with 100 flooding scripts'
target 'Honest buyers answered 201' "$won" '==' 1000
echo "  Slowest honest answer: $slowest ms; refusals of the scripts:" \
  "$(($(refusals on buyer_rate) - before)); units sold: $(audited_sold on honest)"
