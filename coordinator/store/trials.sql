-- name: ClearRule
DELETE FROM trial;

-- name: SetRule
INSERT INTO trial (rule) VALUES (?1);

-- name: RuleOfTrial
-- One that is not screened yet may turn out to be a contender.
SELECT rule, (SELECT count(DISTINCT project || '/' || code) + count(*) FILTER (WHERE screening IS NULL)
              FROM candidate WHERE position IS NOT NULL)
FROM trial;

-- name: AddLot
INSERT INTO cell (name, standing, fingerprint, recipe, revision, forks, attribution)
VALUES (?1, 'lot', ?2, ?3, ?4, 1, ?5);

-- name: ClearPositions
UPDATE candidate SET position = NULL WHERE position IS NOT NULL;

-- name: SetPosition
UPDATE candidate SET position = ?2 WHERE id = ?1;

-- name: CandidateByFingerprint
SELECT id FROM candidate WHERE fingerprint = ?1;

-- name: AbandonCandidate
UPDATE candidate SET fingerprint = NULL WHERE fingerprint = ?1;

-- name: AddCandidate
INSERT INTO candidate (lot_id, number, project, version, fingerprint, recipe)
VALUES (?1, (SELECT count(*) + 1 FROM candidate WHERE lot_id = ?1), ?2, ?3, ?4, ?5);

-- name: CurrentCandidates
SELECT id FROM candidate WHERE position IS NOT NULL ORDER BY position;

-- name: CandidateInLot
SELECT id FROM candidate WHERE lot_id = ?1 AND number = ?2;

-- name: CandidateAndTwins
SELECT twin.id FROM candidate c JOIN candidate twin ON twin.code = c.code AND twin.project = c.project
WHERE c.id = ?1 AND twin.position IS NOT NULL
UNION SELECT ?1;

-- name: Candidate
-- Of those that build the same, the oldest is timed.
SELECT c.lot_id, c.number, c.project, c.version, c.recipe, c.screening, timed.id, timed.lot_id,
       timed.version, timed.failure
FROM candidate c
JOIN candidate timed ON timed.id = coalesce(
  (SELECT min(id) FROM candidate WHERE code = c.code AND project = c.project AND position IS NOT NULL),
  c.id)
WHERE c.id = ?1;

-- name: TimingsOfCandidate
SELECT round, baseline_cost, version_cost, baseline_covering, version_covering
FROM timing WHERE candidate_id = ?1 ORDER BY round;

-- name: ExcusedTests
SELECT test FROM excused_test WHERE lot_id = ?1;

-- name: AddExcusedTest
INSERT OR IGNORE INTO excused_test (lot_id, test) VALUES (?1, ?2);

-- name: SetScreening
UPDATE candidate SET screening = ?2, code = nullif(?3, '') WHERE id = ?1 AND screening IS NULL;

-- name: HasUnscreened
SELECT EXISTS (SELECT 1 FROM candidate WHERE position IS NOT NULL AND screening IS NULL);

-- name: SetFailure
UPDATE candidate SET failure = ?2 WHERE id = ?1;

-- name: SetSetupOfCandidate
UPDATE candidate SET setup_id = ?2 WHERE id = ?1 AND setup_id IS NULL;

-- name: AddTiming
INSERT OR IGNORE INTO timing (candidate_id, round, job_id, baseline_cost, version_cost,
                              baseline_covering, version_covering)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7);

-- name: SetJudgement
UPDATE candidate SET verdict = ?2, ratio = ?3, low = ?4, high = ?5, rounds = ?6, reason = ?7
WHERE id = ?1;

-- name: HasJudgement
SELECT verdict IS ?2 AND rounds IS ?6 AND (ratio IS ?3 OR abs(ratio / ?3 - 1) < 1e-9)
       AND (low IS ?4 OR abs(low / ?4 - 1) < 1e-9) AND (high IS ?5 OR abs(high / ?5 - 1) < 1e-9)
FROM candidate WHERE id = ?1;

-- name: MachineOfLot
SELECT j.worker, s.message
FROM candidate c
JOIN timing t ON t.candidate_id = c.id
JOIN job j ON j.id = t.job_id
JOIN setup s ON s.id = c.setup_id
WHERE c.lot_id = ?1 LIMIT 1;
