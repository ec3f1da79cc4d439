# shellcheck shell=bash
# Every request wins. Only the gateway writes a database.
wins_turn() { run_wins "$1" "$1" wins; }

start_gateway gateway
start_rivals nginx spring
prepare_wins gateway "${rivals[@]}"
alternate wins_turn gateway "${rivals[@]}"

table 'Wins' gateway "${rivals[@]}"
versus rate gateway nginx '>=' 1.3
versus rate gateway spring '>=' 3.5
versus p99 gateway spring '<' 1
versus p99 gateway nginx
versus redis gateway nginx '<=' 0.333
