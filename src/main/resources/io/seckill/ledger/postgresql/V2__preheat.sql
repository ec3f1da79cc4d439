CREATE TABLE interests (
  coupon_id text COLLATE "C" PRIMARY KEY,
  changed_at bigint NOT NULL,
  views bigint NOT NULL DEFAULT 0,
  sign_ups bigint NOT NULL DEFAULT 0,
  reservations bigint NOT NULL DEFAULT 0,
  total bigint NOT NULL DEFAULT 0
);
CREATE INDEX interests_by_total ON interests (total);

-- A coupon's latest preheat. error is NULL if it worked.
CREATE TABLE preheats (
  coupon_id text COLLATE "C" PRIMARY KEY,
  coupon_version bigint NOT NULL,
  began_at bigint NOT NULL,
  with_stock boolean NOT NULL,
  attempts int NOT NULL,
  error text
);

-- A run without finished_at is taken up by whichever instance holds the preheat lock.
CREATE TABLE preheat_runs (
  id text COLLATE "C" PRIMARY KEY,
  cause text NOT NULL,
  requested_at bigint NOT NULL,
  horizon bigint NOT NULL,
  started_at bigint,
  finished_at bigint,
  total int NOT NULL DEFAULT 0,
  warmed int NOT NULL DEFAULT 0,
  failed int NOT NULL DEFAULT 0
);
CREATE INDEX preheat_runs_by_request ON preheat_runs (requested_at);
CREATE INDEX preheat_runs_by_finish ON preheat_runs (finished_at);

CREATE INDEX stocks_by_close ON stocks (closes_at);
