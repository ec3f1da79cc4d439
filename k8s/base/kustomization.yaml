apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: seckill
    includeSelectors: true
resources:
  - deployment.yaml
  - services.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
configMapGenerator:
  - name: seckill
    literals:
      - JAVA_OPTS=-Xms1g -Xmx1g
      - SECKILL_AUTH_MODE=jwt
      - SECKILL_LOG_FORMAT=json
      # Time for the ingress to learn that a stopping pod is unready.
      - SECKILL_HTTP_DRAIN_DELAY=5s
