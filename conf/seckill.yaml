# Settings of `seckill serve` and `seckill dev`. docs/reference/settings.md lists them all.
# A variable overrides this file: `redis.keyPrefix` is SECKILL_REDIS_KEY_PREFIX.
# `serve` needs an admin token of 16 bytes or more, an identity mode and a database.

# http:
#   port: 8080
# admin:
#   port: 9090
#   tokenFile: /run/secrets/admin-token
# auth:
#   mode: jwt
#   jwksUrl: https://login.example.com/.well-known/jwks.json
#   jwtIssuer: https://login.example.com/
#   jwtAudience: shop
# redis:
#   url: redis://127.0.0.1:6379
# database:
#   urlFile: /run/secrets/database-url
# kafka:
#   servers: 127.0.0.1:9092

log:
  format: text
