# promtool test rules conf/prometheus/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 5s

tests:
  - name: a failed preheat alerts for ten minutes, and a retried one does not
    interval: 5s
    input_series:
      - series: 'seckill_preheat_coupons_total{job="seckill", instance="a", result="failed"}'
        values: 0x150 1x150
      - series: 'seckill_preheat_coupons_total{job="seckill", instance="a", result="retried"}'
        values: 0+1x300
    alert_rule_test:
      - {eval_time: 12m, alertname: SeckillPreheatFailed, exp_alerts: []}
      - eval_time: 13m
        alertname: SeckillPreheatFailed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "A coupon could not be preheated."
              runbook: docs/operations/alerts.md#seckillpreheatfailed
      - {eval_time: 24m, alertname: SeckillPreheatFailed, exp_alerts: []}

  - name: a preheat that failed before the first scrape alerts
    interval: 5s
    input_series:
      - series: 'seckill_preheat_coupons_total{job="seckill", instance="a", result="failed"}'
        values: 1x150
    alert_rule_test:
      - eval_time: 10s
        alertname: SeckillPreheatFailed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "A coupon could not be preheated."
              runbook: docs/operations/alerts.md#seckillpreheatfailed
      - {eval_time: 11m, alertname: SeckillPreheatFailed, exp_alerts: []}

  - name: one drift alerts for ten minutes
    interval: 5s
    input_series:
      - series: 'seckill_shelf_drifts_total{job="seckill", instance="a"}'
        values: 0x12 1x150
    alert_rule_test:
      - {eval_time: 1m, alertname: SeckillAuditDrift, exp_alerts: []}
      - eval_time: 90s
        alertname: SeckillAuditDrift
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Redis disagreed with the ledger about a coupon's stock."
              runbook: docs/operations/alerts.md#seckillauditdrift
      - {eval_time: 12m, alertname: SeckillAuditDrift, exp_alerts: []}

  - name: a large backlog alerts, and is counted once however many instances see it
    interval: 5s
    input_series:
      - series: 'seckill_pending_claims{job="seckill", instance="a"}'
        values: 3000x24 8000x24
      - series: 'seckill_pending_claims{job="seckill", instance="b"}'
        values: 3000x24 8000x24
      - series: 'seckill_claims_total{job="seckill", instance="a", outcome="won"}'
        values: 0+1000x48
    alert_rule_test:
      - {eval_time: 2m, alertname: SeckillPendingBacklog, exp_alerts: []}
      - eval_time: 3m
        alertname: SeckillPendingBacklog
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "8000 claims are waiting for the ledger."
              runbook: docs/operations/alerts.md#seckillpendingbacklog

  - name: a small backlog alerts once nothing is being committed
    interval: 5s
    input_series:
      - series: 'seckill_pending_claims{job="seckill", instance="a"}'
        values: 200x48 0x12
      - series: 'seckill_claims_total{job="seckill", instance="a", outcome="won"}'
        values: 0+1000x24 24000x36
    alert_rule_test:
      - {eval_time: 2m, alertname: SeckillPendingBacklog, exp_alerts: []}
      - eval_time: 210s
        alertname: SeckillPendingBacklog
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "200 claims are waiting for the ledger."
              runbook: docs/operations/alerts.md#seckillpendingbacklog
      - {eval_time: 270s, alertname: SeckillPendingBacklog, exp_alerts: []}

  - name: events that stay late alert
    interval: 5s
    input_series:
      - series: 'seckill_outbox_lag_seconds{job="seckill", instance="a"}'
        values: 5x12 90x6 5x12 120x24
      - series: 'seckill_outbox_lag_seconds{job="seckill", instance="b"}'
        values: 0x60
    alert_rule_test:
      - {eval_time: 95s, alertname: SeckillOutboxLag, exp_alerts: []}
      - eval_time: 4m
        alertname: SeckillOutboxLag
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Claim events are 2m 0s behind."
              runbook: docs/operations/alerts.md#seckilloutboxlag

  - name: a webhook that is behind alerts, and one that keeps up does not
    interval: 5s
    input_series:
      - series: 'seckill_webhook_lag_seconds{job="seckill", instance="a", webhook="crm"}'
        values: 0x12 300x48
      - series: 'seckill_webhook_lag_seconds{job="seckill", instance="a", webhook="mail"}'
        values: 3x60
    alert_rule_test:
      - {eval_time: 95s, alertname: SeckillWebhookBehind, exp_alerts: []}
      - eval_time: 4m
        alertname: SeckillWebhookBehind
        exp_alerts:
          - exp_labels: {severity: warning, webhook: crm}
            exp_annotations:
              summary: "The webhook crm is 5m 0s behind."
              runbook: docs/operations/alerts.md#seckillwebhookbehind

  - name: a webhook that has refused an event for days still alerts, and so does the event's loss
    interval: 1m
    input_series:
      - series: 'seckill_webhook_lag_seconds{job="seckill", instance="a", webhook="crm"}'
        values: 172800x10 0x80
      - series: 'seckill_webhook_lost_total{job="seckill", instance="a", webhook="crm"}'
        values: 0x10 1x80
    alert_rule_test:
      - eval_time: 10m
        alertname: SeckillWebhookBehind
        exp_alerts:
          - exp_labels: {severity: warning, webhook: crm}
            exp_annotations:
              summary: "The webhook crm is 2d 0h 0m 0s behind."
              runbook: docs/operations/alerts.md#seckillwebhookbehind
      - {eval_time: 10m, alertname: SeckillWebhookLosing, exp_alerts: []}
      - eval_time: 15m
        alertname: SeckillWebhookLosing
        exp_alerts:
          - exp_labels: {severity: critical, webhook: crm}
            exp_annotations:
              summary: "Events passed their retention before the webhook crm took them."
              runbook: docs/operations/alerts.md#seckillwebhooklosing
      - {eval_time: 80m, alertname: SeckillWebhookLosing, exp_alerts: []}

  - name: a draw that waits for its beacon alerts, and a large freeze does not
    interval: 5s
    input_series:
      - series: 'seckill_draw_late_seconds{job="seckill", instance="a"}'
        values: 0x6 20x6 120x24
    alert_rule_test:
      - {eval_time: 60s, alertname: SeckillDrawLate, exp_alerts: []}
      - eval_time: 2m
        alertname: SeckillDrawLate
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "A draw is 2m 0s late."
              runbook: docs/operations/alerts.md#seckilldrawlate

  - name: shedding alerts, and token buckets at work do not
    interval: 5s
    input_series:
      - series: 'seckill_edge_refusals_total{job="seckill", instance="a", reason="loop_delay"}'
        values: 0x24 0+500x24
      - series: 'seckill_edge_refusals_total{job="seckill", instance="a", reason="buyer_rate"}'
        values: 0+5000x48
    alert_rule_test:
      - {eval_time: 2m, alertname: SeckillShedding, exp_alerts: []}
      - eval_time: 3m
        alertname: SeckillShedding
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, reason: loop_delay}
            exp_annotations:
              summary: "a is turning requests away (loop_delay)."
              runbook: docs/operations/alerts.md#seckillshedding

  - name: a server that stays down alerts, and a quick failover does not
    interval: 5s
    input_series:
      - series: 'seckill_server_up{job="seckill", instance="a", server="redis"}'
        values: 1 0 0 1x24
      - series: 'seckill_server_up{job="seckill", instance="a", server="ledger"}'
        values: 1x12 0x12
      - series: 'seckill_server_up{job="seckill", instance="b", server="ledger"}'
        values: 1x12 0x12
    alert_rule_test:
      - {eval_time: 10s, alertname: SeckillServerDown, exp_alerts: []}
      - eval_time: 90s
        alertname: SeckillServerDown
        exp_alerts:
          - exp_labels: {severity: critical, server: ledger}
            exp_annotations:
              summary: "Instances that cannot reach ledger: 2."
              runbook: docs/operations/alerts.md#seckillserverdown

  - name: a ledger that answers but takes no writes pages, and one that is down does not page twice
    interval: 5s
    input_series:
      - series: 'seckill_server_up{job="seckill", instance="a", server="ledger"}'
        values: 1x36
      - series: 'seckill_server_writable{job="seckill", instance="a", server="ledger"}'
        values: 1 0 1x10 0x12 1x12
      - series: 'seckill_server_up{job="seckill", instance="b", server="ledger"}'
        values: 0x36
      - series: 'seckill_server_writable{job="seckill", instance="b", server="ledger"}'
        values: 0x36
    alert_rule_test:
      - {eval_time: 10s, alertname: SeckillLedgerNotWritable, exp_alerts: []}
      - eval_time: 100s
        alertname: SeckillLedgerNotWritable
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "Instances that reach the ledger but cannot write to it: 1."
              runbook: docs/operations/alerts.md#seckillledgernotwritable
      - {eval_time: 3m, alertname: SeckillLedgerNotWritable, exp_alerts: []}

  - name: a full Redis warns
    interval: 5s
    input_series:
      - series: 'seckill_server_up{job="seckill", instance="a", server="redis"}'
        values: 1x24
      - series: 'seckill_server_writable{job="seckill", instance="a", server="redis"}'
        values: 1x12 0x12
    alert_rule_test:
      - {eval_time: 1m, alertname: SeckillRedisNotWritable, exp_alerts: []}
      - eval_time: 100s
        alertname: SeckillRedisNotWritable
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Instances that find Redis full or refusing scripts: 1. Sales go on."
              runbook: docs/operations/alerts.md#seckillredisnotwritable
      - {eval_time: 100s, alertname: SeckillLedgerNotWritable, exp_alerts: []}

  - name: an absent Redis warns once, and pages nobody
    interval: 5s
    input_series:
      - series: 'seckill_server_up{job="seckill", instance="a", server="redis"}'
        values: 0x60
      - series: 'seckill_server_writable{job="seckill", instance="a", server="redis"}'
        values: 0x60
      - series: 'seckill_failures_total{job="seckill", instance="a", step="reconcile"}'
        values: 0+5x60
      - series: 'seckill_pending_claims{job="seckill", instance="a"}'
        values: 9000x60
    alert_rule_test:
      - eval_time: 4m
        alertname: SeckillRedisDown
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Instances that cannot reach Redis: 1. Sales go on."
              runbook: docs/operations/alerts.md#seckillredisdown
      - {eval_time: 4m, alertname: SeckillServerDown, exp_alerts: []}
      - {eval_time: 4m, alertname: SeckillRedisNotWritable, exp_alerts: []}
      - {eval_time: 4m, alertname: SeckillStepFailing, exp_alerts: []}
      - {eval_time: 4m, alertname: SeckillClaimsFailing, exp_alerts: []}
      - {eval_time: 4m, alertname: SeckillPendingBacklog, exp_alerts: []}

  - name: failures that go on alert, and one burst does not
    interval: 5s
    input_series:
      - series: 'seckill_failures_total{job="seckill", instance="a", step="settle"}'
        values: 0 0 500x22 500+5x48
      - series: 'seckill_failures_total{job="seckill", instance="a", step="release"}'
        values: 0 0 500x22 500+5x48
      - series: 'seckill_server_writable{job="seckill", instance="a", server="redis"}'
        values: 1x72
    alert_rule_test:
      - {eval_time: 30s, alertname: SeckillClaimsFailing, exp_alerts: []}
      - {eval_time: 1m, alertname: SeckillClaimsFailing, exp_alerts: []}
      - eval_time: 4m
        alertname: SeckillClaimsFailing
        exp_alerts:
          - exp_labels: {severity: critical, step: settle}
            exp_annotations:
              summary: "Writes of claims keep failing (settle)."
              runbook: docs/operations/alerts.md#seckillclaimsfailing
      - {eval_time: 3m, alertname: SeckillStepFailing, exp_alerts: []}
      - eval_time: 5m
        alertname: SeckillStepFailing
        exp_alerts:
          - exp_labels: {severity: warning, step: release}
            exp_annotations:
              summary: "The step release keeps failing."
              runbook: docs/operations/alerts.md#seckillstepfailing

  - name: direct selling alerts when it lasts, even with gaps, unless it is forced
    interval: 5s
    input_series:
      - series: 'seckill_direct_coupons{job="seckill", instance="a"}'
        values: 2x30 0x6 2x40 0x30
      - series: 'seckill_direct_forced{job="seckill", instance="a"}'
        values: 0x110
      - series: 'seckill_direct_coupons{job="seckill", instance="b"}'
        values: 7x110
      - series: 'seckill_direct_forced{job="seckill", instance="b"}'
        values: 1x110
    alert_rule_test:
      - {eval_time: 4m, alertname: SeckillSellingDirectly, exp_alerts: []}
      - eval_time: 6m
        alertname: SeckillSellingDirectly
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Coupons that the ledger sells without Redis: 2."
              runbook: docs/operations/alerts.md#seckillsellingdirectly
      - {eval_time: 8m, alertname: SeckillSellingDirectly, exp_alerts: []}

  - name: a ledger that went back alerts for an hour, and while a coupon is paused for it
    interval: 1m
    input_series:
      - series: 'seckill_ledger_went_back_timestamp_seconds{job="seckill", instance="a"}'
        values: 0x4 300x200
      - series: 'seckill_ledger_went_back_paused{job="seckill", instance="a"}'
        values: 0x99 1x10 0x90
    alert_rule_test:
      - {eval_time: 3m, alertname: SeckillLedgerWentBack, exp_alerts: []}
      - eval_time: 6m
        alertname: SeckillLedgerWentBack
        exp_alerts: &went_back
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The database has lost commits.
              runbook: docs/operations/alerts.md#seckillledgerwentback
      - {eval_time: 70m, alertname: SeckillLedgerWentBack, exp_alerts: []}
      - {eval_time: 105m, alertname: SeckillLedgerWentBack, exp_alerts: *went_back}
      - {eval_time: 120m, alertname: SeckillLedgerWentBack, exp_alerts: []}

  - name: a gateway that keeps out of Redis alerts
    interval: 5s
    input_series:
      - series: 'seckill_redis_prefix_taken{job="seckill", instance="a"}'
        values: 0x12 1x24
    alert_rule_test:
      - {eval_time: 90s, alertname: SeckillRedisPrefixTaken, exp_alerts: []}
      - eval_time: 150s
        alertname: SeckillRedisPrefixTaken
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A gateway keeps out of Redis, because its prefix may be another database's.
              runbook: docs/operations/alerts.md#seckillredisprefixtaken

  - name: a gateway that stays down alerts
    interval: 5s
    input_series:
      - series: 'up{job="seckill", instance="a"}'
        values: 1x12 0x24
      - series: 'up{job="seckill", instance="b"}'
        values: 1x36
    alert_rule_test:
      - {eval_time: 90s, alertname: SeckillGatewayDown, exp_alerts: []}
      - eval_time: 150s
        alertname: SeckillGatewayDown
        exp_alerts:
          - exp_labels: {severity: critical, job: seckill, instance: a}
            exp_annotations:
              summary: "Prometheus cannot reach a gateway."
              runbook: docs/operations/alerts.md#seckillgatewaydown

  - name: having no gateway at all alerts
    interval: 5s
    input_series: []
    alert_rule_test:
      - eval_time: 2m
        alertname: SeckillGatewayDown
        exp_alerts:
          - exp_labels: {severity: critical, job: seckill}
            exp_annotations:
              summary: "Prometheus cannot reach a gateway."
              runbook: docs/operations/alerts.md#seckillgatewaydown
