apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: seckill
spec:
  parentRefs:
    - {name: public, namespace: gateway}
  hostnames: [sale.example.com]
  rules:
    - matches:
        - path: {type: PathPrefix, value: /v1}
      backendRefs:
        - {name: seckill, port: 80}
