-- Lets the coupons of a campaign with limits share one part of the index of claims by buyer, so that
-- one seek finds a buyer's claims on them. Each claim copies its coupon's part. Where the part
-- is NULL, the hash of the coupon's id gives it. So no stored row has to change.
ALTER TABLE stocks ADD part int;
ALTER TABLE claims ADD part int;

DROP INDEX claims_by_owner;
CREATE UNIQUE INDEX claims_by_owner
  ON claims ((COALESCE(part, hashtext(coupon_id) & 7)), buyer_id, coupon_id, request_key);
