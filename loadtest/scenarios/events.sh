# shellcheck shell=bash
# Wins with events and token buckets on. The coupon's bucket is wide, so that it is consulted and
# never refuses. The load is the yardsticks', from loopback, so it has no address bucket.
outbox_rows() { sql events 'SELECT count(*) FROM outbox'; }
outbox_is_empty() { (($(outbox_rows) == 0)); }
record_backlog() { record events.backlog "$(outbox_rows)"; }

events_turn() {
  if [[ $1 == events ]]; then
    run_wins events events wins record_backlog
    await events outbox_is_empty
  else
    run_wins "$1" "$1" wins
  fi
}

start_kafka
start_gateway events events SECKILL_KAFKA_SERVERS="$kafka_servers" SECKILL_LIMITS_ENABLED=true \
  SECKILL_LIMITS_COUPON_{PER_SECOND,BURST}=1000000
start_rivals nginx spring
prepare_wins events
await events outbox_is_empty
prepare_wins "${rivals[@]}"
alternate events_turn events "${rivals[@]}"

table 'Wins with Kafka events, and token buckets for buyers and the coupon' events "${rivals[@]}"
versus rate events spring '>=' 2.5
versus rate events nginx
echo "  Events still in the outbox as a run ends: $(median events.backlog)"
stop events
stop kafka KILL
