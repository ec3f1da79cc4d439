# shellcheck shell=bash
# A signed token in every request, against HAProxy, which checks the same tokens and does nothing
# else. A run counts only if the gateway checked a signature for each answer.
lengths 5 3 8

tokens_checked() { metric "$1" '^seckill_edge_tokens_checked_total'; }

tokens_turn() {
  local name=$algorithm coupon=wins-$runs before=0
  if [[ $1 == haproxy ]]; then
    await_quiet
    start_clocks "haproxy-$algorithm"
    crowd "${url[haproxy-$algorithm]}" gone "$seconds"
    record_run "$algorithm-$1" "haproxy-$algorithm" $((requests - refused))
    return
  fi
  [[ $1 == sold-out ]] || name=whole
  echo >>"$work/public.pem" # New keys make a gateway forget the tokens of its last run.
  sleep 0.5
  before=$(tokens_checked "$name")
  if [[ $1 == sold-out ]]; then
    run_refusals "$algorithm-$1" "$name" gone sold_out
  else
    put_coupon whole "$coupon" "$plenty"
    run_wins "$algorithm-$1" whole "$coupon"
  fi
  (($(tokens_checked "$name") - before >= requests * 999 / 1000)) || unexpected "$1: tokens came from the cache"
}

for algorithm in RS256 ES256; do
  folder=$(signed_tokens $algorithm 200000) keys=(sold-out haproxy)
  cp "$folder/public.pem" "$work"
  signed=(SECKILL_AUTH_MODE=jwt SECKILL_AUTH_JWT_KEY_FILE="$work/public.pem" SECKILL_AUTH_JWKS_REFRESH=400ms)
  start_haproxy haproxy-$algorithm $algorithm "$folder/public.pem"
  start_gateway $algorithm $algorithm "${signed[@]}"
  put_coupon $algorithm gone 1 '"soldStock": 1' # A winner's token would come again.
  TOKENS=$folder/tokens warm_up $algorithm gone
  if [[ $algorithm == ES256 ]]; then
    keys+=(wins)
    start_gateway whole whole "${signed[@]}" SECKILL_LIMITS_ENABLED=true SECKILL_EVENTS_RETENTION=7d
    TOKENS=$folder/tokens prepare_wins whole
  fi
  TOKENS=$folder/tokens alternate tokens_turn "${keys[@]}"
  table "$algorithm. Wins have token buckets and the feed on." "${keys[@]/#/$algorithm-}"
  for name in haproxy-$algorithm $algorithm whole; do stop "$name"; done
done
versus rate RS256-sold-out RS256-haproxy '>=' 1.5
versus rate ES256-sold-out ES256-haproxy '>=' 1.2
versus rate ES256-wins ES256-haproxy '>=' 0.8
