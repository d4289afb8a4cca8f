-- What users read from R, pandas or the sqlite3 shell; docs/store.md describes it. A view may gain
-- columns, and never loses one.

-- name: Views
CREATE VIEW repeats AS
SELECT c.name AS cell, r.number AS repeat, j.id AS job, j.ran_on AS worker, m.boot_id, m.started_at,
       m.seconds, r.samples, r.weight, c.unit, m.cpu_seconds, m.jvms,
       1.0 * r.loading_weight / r.weight AS class_loading, s.node, r.collections,
       t.program_ns / 1e9 AS program_cpu_seconds, nullif(t.sampled_ns, 0) / 1e9 AS sampled_cpu_seconds
FROM cell c
JOIN repeat r ON r.cell_id = c.id
LEFT JOIN measurement m ON m.repeat_id = r.id
LEFT JOIN thread_time t ON t.repeat_id = r.id
LEFT JOIN setup s ON s.id = m.setup_id
LEFT JOIN attempt a ON a.id = m.attempt_id
LEFT JOIN job j ON j.id = a.job_id
WHERE c.standing = 'current';

CREATE VIEW hot_methods AS
SELECT c.name AS cell, r.number AS repeat, h.rank, n.text AS method, h.samples, h.weight
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN hot_method h ON h.repeat_id = r.id
JOIN name n ON n.id = h.method_id
WHERE c.standing = 'current';

CREATE VIEW method_tests AS
SELECT c.name AS cell, r.number AS repeat, method.text AS method, test.text AS test
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN hot_method h ON h.repeat_id = r.id
JOIN hot_method_test t ON t.repeat_id = h.repeat_id AND t.rank = h.rank
JOIN name method ON method.id = h.method_id
JOIN name test ON test.id = t.test_id
WHERE c.standing = 'current';

CREATE VIEW method_calls AS
SELECT c.name AS cell, method.text AS method, test.text AS test, CAST(g.key AS INTEGER) AS calls
FROM cell c
JOIN counted_method m ON m.counting_id = c.counting_id
JOIN name method ON method.id = m.method_id
CROSS JOIN json_each(m.tests) g
CROSS JOIN json_each(g.value) r
CROSS JOIN counted_test t ON t.counting_id = m.counting_id
  AND t.number BETWEEN coalesce(r.atom, json_extract(r.value, '$[0]'))
                   AND coalesce(r.atom, json_extract(r.value, '$[1]'))
JOIN name test ON test.id = t.test_id
WHERE c.standing = 'current'
UNION ALL
SELECT c.name, method.text, NULL, m.outside_tests
FROM cell c
JOIN counted_method m ON m.counting_id = c.counting_id
JOIN name method ON method.id = m.method_id
WHERE c.standing = 'current' AND m.outside_tests > 0;

CREATE VIEW assumed_tests AS
SELECT c.name AS cell, method.text AS method, test.text AS test,
       CASE g.key WHEN '1' THEN 'set-up' WHEN '2' THEN 'static initialiser' WHEN '3' THEN 'thread'
                  WHEN '4' THEN 'same JVM' END AS reason
FROM cell c
JOIN counted_method m ON m.counting_id = c.counting_id
JOIN name method ON method.id = m.method_id
CROSS JOIN json_each(m.assumed) g
CROSS JOIN json_each(g.value) r
CROSS JOIN counted_test t ON t.counting_id = m.counting_id
  AND t.number BETWEEN coalesce(r.atom, json_extract(r.value, '$[0]'))
                   AND coalesce(r.atom, json_extract(r.value, '$[1]'))
JOIN name test ON test.id = t.test_id
WHERE c.standing = 'current';

CREATE VIEW test_times AS
SELECT c.name AS cell, test.text AS test, t.seconds, t.failed
FROM cell c
JOIN counted_test t ON t.counting_id = c.counting_id
JOIN name test ON test.id = t.test_id
WHERE c.standing = 'current';

CREATE VIEW attempts AS
SELECT c.name AS cell, a.number AS attempt, j.ran_on AS worker, a.phase, a.outcome, a.cause, j.id AS job,
       strftime('%Y-%m-%dT%H:%M:%fZ', a.started_ms / 1000.0, 'unixepoch') AS started_at,
       CASE j.is_pilot WHEN 0 THEN 'measure' WHEN 1 THEN 'pilot' WHEN 2 THEN 'count' END AS kind
FROM cell c
JOIN attempt a ON a.cell_id = c.id
JOIN job j ON j.id = a.job_id
WHERE c.standing = 'current';

CREATE VIEW provenance AS
SELECT c.name AS cell, r.number AS repeat, c.fingerprint, c.revision, c.forks, s.jdk_build,
       s.build_jdk, n.text AS command, s.dependencies, s.machine, s.hostname, s.cpu, s.cores,
       s.memory_bytes, s.kernel, s.os, run.version AS hotgrid_version, run.matrix, s.engine
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN measurement m ON m.repeat_id = r.id
JOIN setup s ON s.id = m.setup_id
JOIN name n ON n.id = m.command_id
JOIN attempt a ON a.id = m.attempt_id
JOIN job j ON j.id = a.job_id
JOIN run ON run.id = j.run_id
WHERE c.standing = 'current';

CREATE VIEW noise AS
SELECT c.name AS cell, r.number AS repeat, n.disturbed_by, n.steal_seconds, n.other_cpu_seconds,
       n.throttles, n.governor, n.turbo, n.smt, n.aslr, n.huge_pages, n.swap_bytes, n.celsius,
       n.virtualisation
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN repeat_noise n ON n.repeat_id = r.id
WHERE c.standing = 'current';

CREATE VIEW collections AS
SELECT c.name AS cell, r.number AS repeat, g.number AS collection, collector.text AS collector,
       cause.text AS cause, g.duration_ns / 1e9 AS seconds, g.pause_ns / 1e9 AS pause_seconds,
       g.longest_pause_ns / 1e9 AS longest_pause_seconds
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN collection g ON g.repeat_id = r.id
JOIN name collector ON collector.id = g.collector_id
JOIN name cause ON cause.id = g.cause_id
WHERE c.standing = 'current';

CREATE VIEW scores AS
SELECT c.name AS cell, r.number AS repeat, s.fork, n.text AS benchmark, s.mode, s.threads,
       s.value AS score, s.error, s.unit
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN score s ON s.repeat_id = r.id
JOIN name n ON n.id = s.benchmark_id
WHERE c.standing = 'current';

CREATE VIEW dropped_samples AS
SELECT c.name AS cell, r.number AS repeat, d.reason, d.samples, d.weight
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN dropped d ON d.repeat_id = r.id
WHERE c.standing = 'current';

CREATE VIEW sample_origins AS
SELECT c.name AS cell, r.number AS repeat, o.origin, o.samples, o.weight
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN origin o ON o.repeat_id = r.id
WHERE c.standing = 'current';

CREATE VIEW left_out_tests AS
SELECT c.name AS cell, t.test, t.reason
FROM cell c
JOIN left_out_test t ON t.cell_id = c.id
WHERE c.standing = 'current';

CREATE VIEW failed_tests AS
SELECT c.name AS cell, r.number AS repeat, n.text AS test
FROM cell c
JOIN repeat r ON r.cell_id = c.id
JOIN failed_test f ON f.repeat_id = r.id
JOIN name n ON n.id = f.test_id
WHERE c.standing = 'current';

CREATE VIEW judgements AS
SELECT project, version, verdict, ratio, low, high, rounds, reason
FROM candidate WHERE position IS NOT NULL ORDER BY position;

CREATE VIEW timings AS
SELECT c.project, c.version, t.round, t.baseline_cost, t.version_cost,
       nullif(t.baseline_covering, 0) AS baseline_covering_seconds,
       nullif(t.version_covering, 0) AS version_covering_seconds, j.ran_on AS worker, s.machine,
       s.jdk_build
FROM candidate c
JOIN timing t ON t.candidate_id = c.id
JOIN job j ON j.id = t.job_id
JOIN setup s ON s.id = c.setup_id
WHERE c.position IS NOT NULL;
