# shellcheck shell=bash
# Two million buyers for 1,000 units. Each connection has one request unanswered as wrk stops,
# and wrk asks for one more to check its script.
reference_turn() {
  local coupon=reference-$runs won lost units
  put_coupon gateway "$coupon" 1000
  won=$(answers gateway won)
  lost=$(answers gateway sold_out)
  await_quiet
  start_clocks gateway
  REQUESTS=$((2000000 + 257)) crowd "${url[gateway]}" "$coupon" 3600
  won=$(($(answers gateway won | cut -d ' ' -f 1) - ${won% *}))
  lost=$(($(answers gateway sold_out | cut -d ' ' -f 1) - ${lost% *}))
  record_run gateway gateway $((won + $(least "$lost" "$refused")))
  record reference.seconds "$elapsed"
  units=$(audited_sold gateway "$coupon")
  ((units == 1000 && requests - refused == 1000)) ||
    die "$((requests - refused)) buyers were not refused, and $units of 1000 units were sold"
}

start_gateway gateway
put_coupon gateway rehearsal 100000
warm_up gateway rehearsal
alternate reference_turn gateway

table 'The reference sale' gateway
echo "  Seconds for two million requests: $(median reference.seconds). Each audit was consistent, with 1,000 sold."
echo "  CPU us per request: gateway $(median reference.gateway.cpu), Redis $(median reference.gateway.redis)," \
  "ledger $(median reference.gateway.ledger)"
