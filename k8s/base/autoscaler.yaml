# A spike is over before an autoscaler reacts. components/sale raises the floor ahead of it.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: seckill
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: seckill}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 900
