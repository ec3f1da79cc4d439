apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: seckill
spec:
  tls:
    - hosts: [sale.example.com]
      secretName: seckill-tls
  rules:
    - host: sale.example.com
      http:
        paths:
          - path: /v1
            pathType: Prefix
            backend:
              service: {name: seckill, port: {name: public}}
