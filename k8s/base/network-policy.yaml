# Each port is open only to the namespaces that carry its label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: seckill
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: seckill}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: public}]
      from:
        - namespaceSelector:
            matchLabels: {seckill-public: allowed}
    - ports: [{port: management}]
      from:
        - namespaceSelector:
            matchLabels: {seckill-management: allowed}
