# shellcheck shell=bash
# Wins beside five million older claims, against an empty ledger. Each run has a new coupon, and the
# empty ledger is emptied before it.
lengths 5 6 8

history_turn() {
  local coupon=sale-$runs
  [[ $1 == years ]] || sql empty 'TRUNCATE claims'
  put_coupon "$1" "$coupon" "$plenty"
  run_wins "$1" "$1" "$coupon"
}

start_gateway empty
start_gateway years
seed_history years $((5 * buyers))
prepare_wins years empty
alternate history_turn years empty
table "Wins with $((5 * buyers)) older claims, and with none" years empty
versus rate years empty '>=' 0.8
stop years
stop empty
