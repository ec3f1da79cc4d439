apiVersion: v1
kind: Service
metadata:
  name: seckill
spec:
  ports:
    - {name: public, port: 80, targetPort: public}
---
# For checkout, operators and Prometheus, from inside the cluster. No route leads here.
apiVersion: v1
kind: Service
metadata:
  name: seckill-management
  labels:
    app.kubernetes.io/component: management
spec:
  ports:
    - {name: management, port: 9090, targetPort: management}
