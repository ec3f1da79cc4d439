groups:
  - name: seckill
    rules:
      - alert: SeckillPreheatFailed
        # The second half catches a failure before a new instance's first scrape.
        expr: |
          sum(increase(seckill_preheat_coupons_total{job="seckill", result="failed"}[10m])) > 0
          or sum(seckill_preheat_coupons_total{job="seckill", result="failed"}
            unless seckill_preheat_coupons_total{job="seckill", result="failed"} offset 10m) > 0
        labels: {severity: warning}
        annotations:
          summary: A coupon could not be preheated.
          runbook: docs/operations/alerts.md#seckillpreheatfailed

      - alert: SeckillAuditDrift
        expr: sum(increase(seckill_shelf_drifts_total{job="seckill"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Redis disagreed with the ledger about a coupon's stock.
          runbook: docs/operations/alerts.md#seckillauditdrift

      - alert: SeckillPendingBacklog
        # Every instance sees the same shelves, so a sum would count each claim many times. A
        # healthy sale keeps a batch or two pending on each instance. One that cannot reach Redis
        # has no current count.
        expr: |
          max(seckill_pending_claims{job="seckill"}
            unless on (instance) seckill_server_up{job="seckill", server="redis"} == 0) > 5000
          or max(seckill_pending_claims{job="seckill"}
            unless on (instance) seckill_server_up{job="seckill", server="redis"} == 0) > 0
            and sum(rate(seckill_claims_total{job="seckill", outcome="won"}[30s])) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} claims are waiting for the ledger."
          runbook: docs/operations/alerts.md#seckillpendingbacklog

      - alert: SeckillOutboxLag
        expr: max(seckill_outbox_lag_seconds{job="seckill"}) > 60
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Claim events are {{ $value | humanizeDuration }} behind."
          runbook: docs/operations/alerts.md#seckilloutboxlag

      - alert: SeckillWebhookBehind
        expr: max by (webhook) (seckill_webhook_lag_seconds{job="seckill"}) > 120
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The webhook {{ $labels.webhook }} is {{ $value | humanizeDuration }} behind."
          runbook: docs/operations/alerts.md#seckillwebhookbehind

      - alert: SeckillWebhookLosing
        expr: sum by (webhook) (increase(seckill_webhook_lost_total{job="seckill"}[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Events passed their retention before the webhook {{ $labels.webhook }} took them."
          runbook: docs/operations/alerts.md#seckillwebhooklosing

      - alert: SeckillDrawLate
        expr: max(seckill_draw_late_seconds{job="seckill"}) > 60
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "A draw is {{ $value | humanizeDuration }} late."
          runbook: docs/operations/alerts.md#seckilldrawlate

      - alert: SeckillShedding
        expr: |
          sum by (instance, reason) (
            rate(seckill_edge_refusals_total{job="seckill", reason=~"in_flight|loop_delay|large_reads|connections"}[1m])
          ) > 1
        for: 15s
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is turning requests away ({{ $labels.reason }})."
          runbook: docs/operations/alerts.md#seckillshedding

      - alert: SeckillServerDown
        expr: count by (server) (seckill_server_up{job="seckill", server=~"ledger|kafka"} == 0)
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "Instances that cannot reach {{ $labels.server }}: {{ $value }}."
          runbook: docs/operations/alerts.md#seckillserverdown

      - alert: SeckillLedgerNotWritable
        expr: |
          count(seckill_server_writable{job="seckill", server="ledger"} == 0
            and seckill_server_up{job="seckill", server="ledger"} == 1)
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "Instances that reach the ledger but cannot write to it: {{ $value }}."
          runbook: docs/operations/alerts.md#seckillledgernotwritable

      - alert: SeckillLedgerWentBack
        # It fires for an hour, and for as long as a coupon that lost wins is paused.
        expr: |
          max(seckill_ledger_went_back_paused{job="seckill"}) > 0
          or time() - max(seckill_ledger_went_back_timestamp_seconds{job="seckill"} > 0) < 3600
        labels: {severity: critical}
        annotations:
          summary: The database has lost commits.
          runbook: docs/operations/alerts.md#seckillledgerwentback

      - alert: SeckillRedisPrefixTaken
        expr: max(seckill_redis_prefix_taken{job="seckill"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A gateway keeps out of Redis, because its prefix may be another database's.
          runbook: docs/operations/alerts.md#seckillredisprefixtaken

      - alert: SeckillClaimsFailing
        # It waits longer than its window, so that one burst of failures does not fire it.
        expr: sum by (step) (rate(seckill_failures_total{job="seckill", step=~"settle|direct|move|entry"}[30s])) > 0
        for: 45s
        labels: {severity: critical}
        annotations:
          summary: "Writes of claims keep failing ({{ $labels.step }})."
          runbook: docs/operations/alerts.md#seckillclaimsfailing

      - alert: SeckillStepFailing
        # Most of these steps fail while Redis is away or full, which has alerts of its own.
        expr: |
          sum by (step) (
            rate(seckill_failures_total{job="seckill", step!~"settle|direct|move|entry"}[1m])
            unless on (instance) seckill_server_writable{job="seckill", server="redis"} == 0
          ) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The step {{ $labels.step }} keeps failing."
          runbook: docs/operations/alerts.md#seckillstepfailing

      - alert: SeckillRedisDown
        expr: count(seckill_server_up{job="seckill", server="redis"} == 0)
        for: 15s
        labels: {severity: warning}
        annotations:
          summary: "Instances that cannot reach Redis: {{ $value }}. Sales go on."
          runbook: docs/operations/alerts.md#seckillredisdown

      - alert: SeckillRedisNotWritable
        expr: |
          count(seckill_server_writable{job="seckill", server="redis"} == 0
            and seckill_server_up{job="seckill", server="redis"} == 1)
        for: 15s
        labels: {severity: warning}
        annotations:
          summary: "Instances that find Redis full or refusing scripts: {{ $value }}. Sales go on."
          runbook: docs/operations/alerts.md#seckillredisnotwritable

      - alert: SeckillSellingDirectly
        # The gauge falls to 0 between the claims of a slow sale.
        expr: |
          max(max_over_time(seckill_direct_coupons{job="seckill"}[1m])
            unless on (instance) seckill_direct_forced{job="seckill"} == 1) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Coupons that the ledger sells without Redis: {{ $value }}."
          runbook: docs/operations/alerts.md#seckillsellingdirectly

      - alert: SeckillGatewayDown
        expr: up{job="seckill"} == 0 or absent(up{job="seckill"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot reach a gateway.
          runbook: docs/operations/alerts.md#seckillgatewaydown
