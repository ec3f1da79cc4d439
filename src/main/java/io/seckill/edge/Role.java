package io.seckill.edge;

/** What an admin token may do. Each role includes those before it. */
public enum Role {
  READ,
  CHECKOUT,
  OPERATE
}
