-- The same tables as on PostgreSQL, whose migration explains them. Text is stored as UTF-8 bytes:
-- a collation would ignore letter case or trailing spaces, and make two buyers one.

CREATE TABLE coupons (
  id varbinary(64) PRIMARY KEY,
  version bigint NOT NULL,
  sequence_number bigint NOT NULL UNIQUE,
  search blob NOT NULL,
  terms mediumblob NOT NULL,
  limits mediumblob,
  hot boolean NOT NULL,
  cache_strategy varbinary(16) NOT NULL,
  created_at bigint NOT NULL,
  updated_at bigint NOT NULL
) ENGINE = InnoDB;

CREATE TABLE revisions (
  coupon_id varbinary(64),
  version bigint,
  revised_at bigint NOT NULL,
  actor varbinary(512) NOT NULL,
  terms mediumblob NOT NULL,
  PRIMARY KEY (coupon_id, version)
) ENGINE = InnoDB;

CREATE TABLE edit_sequence (id int PRIMARY KEY, last_number bigint NOT NULL) ENGINE = InnoDB;
INSERT INTO edit_sequence VALUES (1, 0);

CREATE TABLE stocks (
  coupon_id varbinary(64) PRIMARY KEY,
  epoch bigint NOT NULL,
  coupon_version bigint NOT NULL,
  total_stock int NOT NULL,
  per_buyer_limit int NOT NULL,
  starts_at bigint,
  closes_at bigint,
  paused boolean NOT NULL,
  shards int,
  hold_seconds int,
  valid_from bigint,
  valid_until bigint,
  sold int NOT NULL,
  sold_elsewhere int NOT NULL,
  made bigint NOT NULL,
  died bigint NOT NULL,
  released bigint NOT NULL,
  unspent bigint NOT NULL,
  widest_shelf int NOT NULL,
  shelved_at bigint,
  sold_out_at bigint,
  CONSTRAINT no_oversell CHECK (0 <= sold_elsewhere AND sold_elsewhere <= sold AND sold <= total_stock)
) ENGINE = InnoDB;
CREATE INDEX stocks_by_validity ON stocks (valid_until);

CREATE TABLE claims (
  id binary(16) PRIMARY KEY,
  claimed_at bigint NOT NULL,
  coupon_version bigint NOT NULL,
  quantity int NOT NULL,
  version int NOT NULL DEFAULT 1,
  imported boolean NOT NULL,
  restocked boolean NOT NULL DEFAULT false,
  coupon_id varbinary(64) NOT NULL,
  buyer_id varbinary(512) NOT NULL,
  request_key varbinary(512),
  status varbinary(16) NOT NULL DEFAULT 'confirmed',
  order_id varbinary(512),
  hold_until bigint,
  redeemed_at bigint,
  lapses_at bigint AS (IF(status = 'confirmed', hold_until, NULL)) STORED,
  -- Named, or MySQL gives this table's temporary twin a check of the same name and refuses it.
  CONSTRAINT some_units CHECK (quantity > 0),
  CONSTRAINT one_claim_per_key UNIQUE (buyer_id, coupon_id, request_key)
) ENGINE = InnoDB;
CREATE INDEX claims_by_coupon ON claims (coupon_id, id);
CREATE INDEX claims_by_hold ON claims (lapses_at);

CREATE TABLE moves (
  claim_id binary(16),
  version int,
  move varbinary(16) NOT NULL,
  moved_at bigint NOT NULL,
  actor varbinary(512) NOT NULL,
  order_id varbinary(512),
  reason varbinary(2000),
  PRIMARY KEY (claim_id, version)
) ENGINE = InnoDB;

CREATE TABLE releases (claim_id binary(16) PRIMARY KEY) ENGINE = InnoDB;

CREATE TABLE outbox (
  id bigint AUTO_INCREMENT PRIMARY KEY,
  move varbinary(16) NOT NULL,
  moved_at bigint NOT NULL,
  claims mediumblob NOT NULL
) ENGINE = InnoDB;

CREATE TABLE relay_lease (id int PRIMARY KEY, holder varbinary(64) NOT NULL, held_until bigint NOT NULL) ENGINE = InnoDB;
INSERT INTO relay_lease VALUES (1, '', 0);
