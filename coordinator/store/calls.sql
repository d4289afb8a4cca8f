-- name: AddCounting
INSERT INTO counting (fingerprint) VALUES (?1)
ON CONFLICT (fingerprint) DO UPDATE SET fingerprint = fingerprint
RETURNING id;

-- name: SetCountingOfCell
UPDATE cell SET counting_id = ?2 WHERE id = ?1;

-- name: FingerprintOfCounting
SELECT n.id, n.fingerprint FROM cell c JOIN counting n ON n.id = c.counting_id
WHERE c.id = ?1 AND n.fingerprint IS NOT NULL;

-- name: AbandonCounting
UPDATE counting SET fingerprint = NULL WHERE id = ?1;

-- name: ReplaceCounting
UPDATE cell SET counting_id = ?2 WHERE counting_id = ?1 AND standing != 'abandoned';

-- name: CountingOfCell
SELECT n.id, n.seconds IS NOT NULL, n.failure, n.failed_in_run = (SELECT max(id) FROM run)
FROM cell c JOIN counting n ON n.id = c.counting_id WHERE c.id = ?1;

-- name: FinishCounting
UPDATE counting SET seconds = ?2, failure = NULL, failed_in_run = NULL
WHERE id = (SELECT counting_id FROM job WHERE token = ?1) AND seconds IS NULL
RETURNING id;

-- name: FailCounting
UPDATE counting SET failure = ?2, failed_in_run = (SELECT run_id FROM job WHERE token = ?1)
WHERE id = (SELECT counting_id FROM job WHERE token = ?1) AND seconds IS NULL;

-- name: AddCountedTest
INSERT INTO counted_test (counting_id, number, test_id, seconds, failed) VALUES (?1, ?2, ?3, ?4, ?5);

-- name: AddCountedMethod
INSERT INTO counted_method (counting_id, method_id, calls, outside_tests, tests, assumed)
VALUES (?1, ?2, ?3, ?4, ?5, ?6);

-- name: CountedTests
SELECT t.number, n.text, t.seconds, t.failed FROM counted_test t JOIN name n ON n.id = t.test_id
WHERE t.counting_id = ?1;

-- name: CountedMethods
SELECT n.text, m.calls FROM counted_method m JOIN name n ON n.id = m.method_id
WHERE m.counting_id = ?1;

-- name: TestsOfCountedMethod
-- With ?3, those that are assumed.
SELECT t.number, CAST(g.key AS INTEGER)
FROM counted_method m
CROSS JOIN json_each(iif(?3, m.assumed, m.tests)) g
CROSS JOIN json_each(g.value) r
CROSS JOIN counted_test t ON t.counting_id = m.counting_id
  AND t.number BETWEEN coalesce(r.atom, json_extract(r.value, '$[0]'))
                   AND coalesce(r.atom, json_extract(r.value, '$[1]'))
WHERE m.counting_id = ?1 AND m.method_id = (SELECT id FROM name WHERE text = ?2);
