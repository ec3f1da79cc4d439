# shellcheck shell=bash
# A gateway with token buckets on, and a crowd that draws on all three of them.
client='X-Forwarded-For: 192.0.2.1'

# A buyer's bucket keeps its default. The other two are too wide to refuse.
start_limited() {
  start_gateway on on SECKILL_LIMITS_ENABLED=true \
    SECKILL_LIMITS_{ADDRESS,COUPON}_{PER_SECOND,BURST}=1000000
}

# from_client BUYERS COMMAND...: the command's crowds are so many buyers behind one address.
from_client() { MEMBERS=$1 HEADER=$client "${@:2}"; }

refusals() { metric "$1" "^seckill_edge_refusals_total.*reason=\"($2)\""; }
