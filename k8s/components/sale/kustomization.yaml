# Apply it a quarter of an hour before a sale, and the overlay without it afterwards.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: HorizontalPodAutoscaler, name: seckill}
    patch: |-
      - {op: replace, path: /spec/minReplicas, value: 10}
