-- Times are epoch milliseconds. Ids compare byte by byte. There are no foreign keys: rows are
-- written under their coupon's lock, coupons are never deleted, and a check per win would cost.

CREATE TABLE coupons (
  id text COLLATE "C" PRIMARY KEY,
  version bigint NOT NULL,
  sequence_number bigint NOT NULL UNIQUE,
  search text NOT NULL,
  terms text NOT NULL,
  limits text,
  hot boolean NOT NULL,
  cache_strategy text NOT NULL,
  created_at bigint NOT NULL,
  updated_at bigint NOT NULL
);

CREATE TABLE revisions (
  coupon_id text COLLATE "C",
  version bigint,
  revised_at bigint NOT NULL,
  actor text NOT NULL,
  terms text NOT NULL,
  PRIMARY KEY (coupon_id, version)
);

CREATE TABLE edit_sequence (id int PRIMARY KEY, last_number bigint NOT NULL);
INSERT INTO edit_sequence VALUES (1, 0);

-- The row that every write locks. It is apart from the coupon's page, so that it stays small.
CREATE TABLE stocks (
  coupon_id text COLLATE "C" PRIMARY KEY,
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
) WITH (fillfactor = 50);
CREATE INDEX stocks_by_validity ON stocks (valid_until) WHERE valid_until IS NOT NULL;

-- request_key is the idempotency key, '' for a live claim without one, and NULL once that claim
-- is dead. So one index keeps keys unique and allows a buyer one live claim without a key.
CREATE TABLE claims (
  id uuid PRIMARY KEY,
  claimed_at bigint NOT NULL,
  coupon_version bigint NOT NULL,
  quantity int NOT NULL CHECK (quantity > 0),
  version int NOT NULL DEFAULT 1,
  imported boolean NOT NULL,
  restocked boolean NOT NULL DEFAULT false,
  coupon_id text COLLATE "C" NOT NULL,
  buyer_id text COLLATE "C" NOT NULL,
  request_key text COLLATE "C",
  status text NOT NULL DEFAULT 'confirmed',
  order_id text,
  hold_until bigint,
  redeemed_at bigint,
  CONSTRAINT one_claim_per_key UNIQUE (buyer_id, coupon_id, request_key)
);
CREATE INDEX claims_by_coupon ON claims (coupon_id, id);
CREATE INDEX claims_by_hold ON claims (hold_until)
  WHERE hold_until IS NOT NULL AND status = 'confirmed';

CREATE TABLE moves (
  claim_id uuid,
  version int,
  move text NOT NULL,
  moved_at bigint NOT NULL,
  actor text NOT NULL,
  order_id text,
  reason text,
  PRIMARY KEY (claim_id, version)
);

CREATE TABLE releases (claim_id uuid PRIMARY KEY);

CREATE TABLE outbox (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  move text NOT NULL,
  moved_at bigint NOT NULL,
  claims text NOT NULL
);
-- A row lives for milliseconds: compressing it would cost more than it saves.
ALTER TABLE outbox ALTER claims SET STORAGE EXTERNAL;

CREATE TABLE relay_lease (id int PRIMARY KEY, holder text NOT NULL, held_until bigint NOT NULL);
INSERT INTO relay_lease VALUES (1, '', 0);
