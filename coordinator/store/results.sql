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

-- name: AddHotMethodTests
-- ?2 is a JSON list with rank * 2^32 + test_id for each row. These rows are most of a store, and
-- a statement for each would double the time of an import.
INSERT OR IGNORE INTO hot_method_test (repeat_id, rank, test_id)
SELECT ?1, value >> 32, value & 0xFFFFFFFF FROM json_each(?2);

-- name: AddDropped
INSERT INTO dropped (repeat_id, reason, samples, weight) VALUES (?1, ?2, ?3, ?4);

-- name: AddOrigin
INSERT INTO origin (repeat_id, origin, samples, weight) VALUES (?1, ?2, ?3, ?4);

-- name: ClearOrigins
DELETE FROM origin WHERE repeat_id = ?1;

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
                   build_jdk, dependencies, node, engine)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, nullif(?12, ''), nullif(?13, ''))
ON CONFLICT (message) DO UPDATE SET message = message
RETURNING id;

-- name: AddMeasurement
INSERT INTO measurement (repeat_id, attempt_id, setup_id, command_id, boot_id, started_at,
                         elapsed_ms, seconds, cpu_seconds, jvms)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10);

-- name: AddThreadTime
INSERT INTO thread_time (repeat_id, program_ns, beyond_five_ns, sampled_ns, has_virtual_threads,
                         remnants_ns)
VALUES (?1, ?2, ?3, ?4, ?5, ?6);

-- name: ThreadTimesOfCell
SELECT program_ns, beyond_five_ns, sampled_ns, has_virtual_threads, remnants_ns
FROM repeat r JOIN thread_time ON repeat_id = r.id WHERE r.cell_id = ?1;

-- name: AddFailedTest
INSERT OR IGNORE INTO failed_test (repeat_id, test_id) VALUES (?1, ?2);

-- name: RepeatKeys
SELECT id FROM repeat WHERE cell_id = ?1 ORDER BY number;

-- name: RepeatsOfCell
SELECT r.id, r.number, r.samples, r.weight, r.loading_samples, r.loading_weight,
       a.id, m.started_at, m.seconds, m.cpu_seconds, s.machine, s.hostname, s.jdk_build
FROM repeat r
LEFT JOIN measurement m ON m.repeat_id = r.id
LEFT JOIN attempt a ON a.id = m.attempt_id
LEFT JOIN setup s ON s.id = m.setup_id
WHERE r.cell_id = ?1 ORDER BY r.number;

-- name: HotMethodsOfRepeat
SELECT method_id, samples, weight FROM hot_method WHERE repeat_id = ?1 ORDER BY rank;

-- name: TestsOfRepeat
SELECT rank, test_id FROM hot_method_test WHERE repeat_id = ?1;

-- name: DroppedOfRepeat
SELECT reason, samples, weight FROM dropped WHERE repeat_id = ?1;

-- name: SamplesOfCellAndThoseDropped
SELECT (SELECT total(samples) FROM repeat WHERE cell_id = ?1) + total(d.samples),
       total(d.samples) FILTER (WHERE d.reason = ?2)
FROM repeat r JOIN dropped d ON d.repeat_id = r.id WHERE r.cell_id = ?1;

-- name: OriginsOfRepeat
SELECT origin, samples, weight FROM origin WHERE repeat_id = ?1;

-- name: StacksOfRepeat
SELECT profile FROM stacks WHERE repeat_id = ?1;

-- name: FailedTestsOfCell
SELECT DISTINCT n.text FROM repeat r JOIN failed_test f ON f.repeat_id = r.id
JOIN name n ON n.id = f.test_id WHERE r.cell_id = ?1;
