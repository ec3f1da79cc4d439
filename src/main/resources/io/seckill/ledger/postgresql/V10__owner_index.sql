-- The index of claims by buyer, in eight parts by coupon. A ledger that is in use gets it later,
-- without a lock that would stop a sale: see OwnerIndex.java.
DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM stocks) THEN
    CREATE UNIQUE INDEX claims_by_owner
      ON claims ((hashtext(coupon_id) & 7), buyer_id, coupon_id, request_key);
    ALTER TABLE claims DROP CONSTRAINT one_claim_per_key;
  END IF;
END $$;
