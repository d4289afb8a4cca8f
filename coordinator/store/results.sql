-- name: AddRepeat
INSERT OR IGNORE INTO repeat (cell_id, number) VALUES (?1, ?2) RETURNING id;

-- name: SetUnit
UPDATE cell SET unit = ?2 WHERE id = ?1;

-- name: SetTotals
UPDATE repeat SET samples = ?2, weight = ?3 WHERE id = ?1;

-- name: SetClassLoading
UPDATE repeat SET loading_samples = ?2, loading_weight = ?3 WHERE id = ?1;

-- name: AddHotMethod
INSERT INTO hot_method (repeat_id, rank, method_id, samples, weight) VALUES (?1, ?2, ?3, ?4, ?5);

-- name: AddHotMethodTest
INSERT OR IGNORE INTO hot_method_test (repeat_id, rank, test_id) VALUES (?1, ?2, ?3);

-- name: AddDropped
INSERT INTO dropped (repeat_id, reason, samples, weight) VALUES (?1, ?2, ?3, ?4);

-- name: ClearHotMethods
DELETE FROM hot_method WHERE repeat_id = ?1;

-- name: ClearHotMethodTests
DELETE FROM hot_method_test WHERE repeat_id = ?1;

-- name: ClearDropped
DELETE FROM dropped WHERE repeat_id = ?1;

-- name: AddStacks
INSERT INTO stacks (repeat_id, profile) VALUES (?1, ?2);

-- name: AddSetup
INSERT INTO setup (message, machine, hostname, cpu, cores, memory_bytes, kernel, os, jdk_build,
                   dependencies)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
ON CONFLICT (message) DO UPDATE SET message = message
RETURNING id;

-- name: AddMeasurement
INSERT INTO measurement (repeat_id, attempt_id, setup_id, command_id, boot_id, started_at,
                         elapsed_ms, seconds, cpu_seconds, jvms)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10);

-- name: AddFailedTest
INSERT OR IGNORE INTO failed_test (repeat_id, test_id) VALUES (?1, ?2);

-- name: RepeatKeys
SELECT id FROM repeat WHERE cell_id = ?1 ORDER BY number;

-- name: RepeatsOfCell
SELECT r.id, r.number, r.samples, r.weight, r.loading_samples, r.loading_weight,
       a.id, m.started_at, m.seconds, s.machine, s.hostname, s.jdk_build
FROM repeat r
LEFT JOIN measurement m ON m.repeat_id = r.id
LEFT JOIN attempt a ON a.id = m.attempt_id
LEFT JOIN setup s ON s.id = m.setup_id
WHERE r.cell_id = ?1 ORDER BY r.number;

-- name: HotMethodsOfRepeat
SELECT n.text, h.samples, h.weight
FROM hot_method h JOIN name n ON n.id = h.method_id
WHERE h.repeat_id = ?1 ORDER BY h.rank;

-- name: TestsOfRepeat
SELECT t.rank, n.text
FROM hot_method_test t JOIN name n ON n.id = t.test_id
WHERE t.repeat_id = ?1;

-- name: DroppedOfRepeat
SELECT reason, samples, weight FROM dropped WHERE repeat_id = ?1;

-- name: StacksOfRepeat
SELECT profile FROM stacks WHERE repeat_id = ?1;
