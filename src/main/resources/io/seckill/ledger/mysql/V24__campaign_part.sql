-- The same columns as on PostgreSQL, whose migration explains them. MySQL's index is in one piece,
-- so it stays as it is. Every step can be run again after a kill.
SET @add_to_stocks = (SELECT IF(COUNT(*) = 0, 'ALTER TABLE stocks ADD part int', 'DO 0')
  FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'stocks' AND column_name = 'part');
PREPARE add_to_stocks FROM @add_to_stocks;
EXECUTE add_to_stocks;

SET @add_to_claims = (SELECT IF(COUNT(*) = 0, 'ALTER TABLE claims ADD part int', 'DO 0')
  FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'claims' AND column_name = 'part');
PREPARE add_to_claims FROM @add_to_claims;
EXECUTE add_to_claims;
