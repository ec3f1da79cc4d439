groups:
  - name: seckill
    rules:
      - alert: SeckillPreheatFailed
        # The second half catches a failure before a new instance's first scrape.
        expr: |
          sum(increase(seckill_preheat_coupons_total{job="seckill", result="failed"}[10m])) > 0
          or sum(seckill_preheat_coupons_total{job="seckill", result="failed"}
            unless seckill_preheat_coupons_total{job="seckill", result="failed"} offset 10m) > 0
        labels: {severity: critical}
        annotations:
          summary: A coupon could not be preheated.
          runbook: docs/runbook.md#seckillpreheatfailed

      - alert: SeckillAuditDrift
        expr: sum(increase(seckill_shelf_drifts_total{job="seckill"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Redis disagreed with the ledger about a coupon's stock.
          runbook: docs/runbook.md#seckillauditdrift

      - alert: SeckillPendingBacklog
        # Every instance sees the same shelves, so a sum would count each claim many times. A
        # healthy sale keeps a batch or two pending on each instance.
        expr: |
          max(seckill_pending_claims{job="seckill"}) > 5000
          or max(seckill_pending_claims{job="seckill"}) > 0
            and sum(rate(seckill_claims_total{job="seckill", outcome="won"}[30s])) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} claims are waiting for the ledger."
          runbook: docs/runbook.md#seckillpendingbacklog

      - alert: SeckillOutboxLag
        expr: max(seckill_outbox_lag_seconds{job="seckill"}) > 60
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Claim events are {{ $value | humanizeDuration }} behind."
          runbook: docs/runbook.md#seckilloutboxlag

      - alert: SeckillShedding
        expr: |
          sum by (instance, reason) (
            rate(seckill_edge_refusals_total{job="seckill", reason=~"in_flight|loop_delay|connections"}[1m])
          ) > 1
        for: 15s
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is turning requests away ({{ $labels.reason }})."
          runbook: docs/runbook.md#seckillshedding

      - alert: SeckillServerDown
        expr: count by (server) (seckill_server_up{job="seckill"} == 0)
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "Instances that cannot reach {{ $labels.server }}: {{ $value }}."
          runbook: docs/runbook.md#seckillserverdown

      - alert: SeckillGatewayDown
        expr: up{job="seckill"} == 0 or absent(up{job="seckill"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot reach a gateway.
          runbook: docs/runbook.md#seckillgatewaydown
