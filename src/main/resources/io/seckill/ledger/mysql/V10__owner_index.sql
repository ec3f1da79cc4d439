-- Only PostgreSQL's index changes. This keeps the two schemas' versions in step.
DO 0;
