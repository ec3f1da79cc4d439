# shellcheck shell=bash
# Wins at the usual size and at ten times it, one dimension at a time.
growth_pair() { # TITLE TURN USUAL TENFOLD
  alternate "$2" "$3" "$4"
  table "$1" "$3" "$4"
  versus rate "$4" "$3" '>=' 0.7
}

connections_turn() { CONNECTIONS=${1%-*} run_wins "$1" large wins; }

# fill NAME COUPON CLAIMS
fill() {
  local missing
  missing=$(($3 - $(audited_sold "$1" "$2")))
  ((missing <= 0)) || REQUESTS=$((missing + 257)) crowd "${url[$1]}" "$2" 3600
}

# A run adds claims of its own, so the small ledger is emptied and filled again before each.
claims_turn() {
  if [[ $1 == 1m-claims ]]; then
    run_wins "$1" large wins
  else
    local coupon=small-$runs
    sql small 'TRUNCATE claims CASCADE' 2>/dev/null
    put_coupon small "$coupon" "$plenty"
    fill small "$coupon" 100000
    run_wins "$1" small "$coupon"
  fi
}

coupons_turn() { COUPONS=${1%-*} run_wins "$1" "${stores[$1]}" c; }

start_gateway small
start_gateway large
prepare_wins small large
fill large wins 1000000
growth_pair 'Wins by claims in the ledger as a run starts (at least)' claims_turn 100k-claims 1m-claims
growth_pair 'Wins by connections' connections_turn 256-connections 2560-connections
stop small
stop large

declare -A stores=([500-coupons]=few [5000-coupons]=many)
for key in "${!stores[@]}"; do
  start_gateway "${stores[$key]}"
  put_coupons "${stores[$key]}" c "${key%-*}" "$plenty"
  COUPONS=${key%-*} warm_up "${stores[$key]}" c
done
growth_pair 'Wins by coupons on sale, all claimed in turn' coupons_turn 500-coupons 5000-coupons
for key in 500-coupons 5000-coupons; do
  echo "  $key: $(live_megabytes "${stores[$key]}") MB of live heap, $(resident_megabytes "${stores[$key]}") MB resident"
done
stop few

sleep "$warm"
idle=$(cpu_seconds many)
sleep 20
target 'Idle with 5,000 coupons, % of a core' "$(calc "($(cpu_seconds many) - $idle) * 100 / 20" 1)" '<' 5
stop many
