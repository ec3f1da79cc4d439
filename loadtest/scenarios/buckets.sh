# shellcheck shell=bash
# Wins with token buckets on and off.
lengths 3 4 12

buckets_turn() { run_wins "$1" "$1" wins; }

start_limited
start_gateway off
from_client "$plenty" prepare_wins on off
from_client "$plenty" alternate buckets_turn on off
table 'Wins, with token buckets on and off' on off
versus rate on off '>=' 0.85
stop off
