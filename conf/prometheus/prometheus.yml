global:
  # A sale is over in seconds.
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  # The alerts and the dashboard select this name. List each instance's management port, and
  # never a load balancer.
  - job_name: seckill
    static_configs:
      - targets: ["gateway:9090"]
