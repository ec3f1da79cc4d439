apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: seckill
spec:
  # Makes job="seckill", which the alerts and the dashboard select.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: seckill
      app.kubernetes.io/component: management
  endpoints:
    - {port: management, path: /metrics, interval: 5s}
