# shellcheck shell=bash
# Wins on each ledger. Both flush their log at every commit.
mysql_turn() { run_wins "$1" "$1" wins; }

open_shop on-mariadb mariadb
start_gateway on-mariadb
start_gateway on-postgres
prepare_wins on-mariadb on-postgres
alternate mysql_turn on-mariadb on-postgres

table 'Wins on each ledger' on-mariadb on-postgres
versus rate on-mariadb on-postgres '>=' 0.75
stop on-mariadb
stop on-postgres
stop mariadb KILL
