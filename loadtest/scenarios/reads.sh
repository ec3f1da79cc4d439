# shellcheck shell=bash
# The page of one hot coupon, not compressed. A key is CONTENDER:COUPON.
page_url() { echo "${url[${1%:*}]}/v1/coupons/${1#*:}"; }

reads_turn() {
  await_quiet
  start_clocks "${1%:*}"
  load "$(page_url "$1")" "$seconds"
  record_run "$1" "${1%:*}" $((requests - refused))
}

start_gateway gateway
start_gateway uncached uncached SECKILL_CACHE_MEMORY_BYTES=0
put_page gateway 1k 1024
put_page gateway 20k 20480
put_page uncached 20k 20480
page=$(curl -fsS "$(page_url gateway:1k)")
start_ceiling bare -Dstatus=200 -Dbody="$page"

keys=(gateway:1k bare:1k gateway:20k uncached:20k)
for key in "${keys[@]}"; do
  note "  warming $key up for $warm s"
  load "$(page_url "$key")" "$warm"
done
alternate reads_turn "${keys[@]}"

table "Reads of a hot coupon (bare is the ceiling, serving the same ${#page} bytes)" "${keys[@]}"
versus rate gateway:1k bare:1k '>=' 0.9
versus rate gateway:20k uncached:20k '>=' 3
stop bare
stop uncached
