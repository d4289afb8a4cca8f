-- The rows of a published copy. publishing.cc defines the functions whose names start with public_.

-- name: MatricesOfRuns
SELECT matrix FROM run ORDER BY id;

-- name: MachineNames
SELECT worker FROM job UNION SELECT ran_on FROM job
UNION SELECT name FROM worker UNION SELECT hostname FROM worker
UNION SELECT hostname FROM setup UNION SELECT node FROM setup WHERE node IS NOT NULL
EXCEPT SELECT 'local';

-- name: StartPublicCopy
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
BEGIN;
DELETE FROM experiment;

-- name: WritePublicCopyTo
VACUUM INTO ?1;

-- name: AllRowsOf
SELECT * FROM {};

-- name: AddRowTo
INSERT INTO {} ("{}") VALUES ({});

-- name: PublicExperiment
-- With the id itself, anyone whom a worker admits could take this store's results.
SELECT substr(public_digest(id), 1, 16) AS id FROM experiment;

-- name: PublicRuns
SELECT id, started_at, version, public_matrix(matrix) AS matrix FROM run;

-- name: PublicRefs
SELECT project, public_name(ref) AS ref, public_source(source) AS source, min(commit_id) AS commit_id
FROM pinned_ref GROUP BY 1, 2, 3;

-- name: PublicNames
-- A name is public by what refers to it. Commands that have become equal share the lowest of their
-- ids. Benchmarks must stay apart, since their scores would otherwise be pooled.
SELECT min(id) AS id, text FROM (
  SELECT id, CASE
    WHEN id IN (SELECT command_id FROM measurement) THEN public_commands(text)
    WHEN id IN (SELECT benchmark_id FROM score)
      THEN iif(public_name(text) = text, text, public_name(text) || ' #' || id)
    WHEN id IN (SELECT method_id FROM hot_method UNION SELECT test_id FROM hot_method_test
                UNION SELECT test_id FROM failed_test UNION SELECT collector_id FROM collection
                UNION SELECT cause_id FROM collection UNION SELECT test_id FROM counted_test
                UNION SELECT method_id FROM counted_method) THEN text
    END AS text
  FROM name)
WHERE text IS NOT NULL GROUP BY 2 ORDER BY 1;

-- name: PublicCells
-- The fingerprint of the real recipe would let anyone test a guess at a secret in it.
SELECT id, name, standing, unit, planned, public_remark(skip_reason) AS skip_reason,
       public_digest(public_recipe(recipe)) AS fingerprint, public_recipe(recipe) AS recipe,
       revision, forks, public_attribution(attribution) AS attribution, public_tests(tests) AS tests,
       counting_id, baseline
FROM cell ORDER BY id;

-- name: PublicCountings
SELECT id, seconds, public_remark(failure) AS failure, failed_in_run FROM counting ORDER BY id;

-- name: PublicStacks
SELECT repeat_id, public_stacks(profile) AS profile FROM stacks ORDER BY repeat_id;

-- name: PublicLeftOutTests
SELECT cell_id, test, public_remark(reason) AS reason FROM left_out_test ORDER BY rowid;

-- name: PublicWarnings
-- Those of an imported cell are all in our own words.
SELECT cell_id, iif(c.recipe IS NULL, w.text, public_remark(w.text)) AS text
FROM warning w JOIN cell c ON c.id = w.cell_id GROUP BY 1, 2 ORDER BY min(w.rowid);

-- name: PublicJobs
-- A worker is often called as its host is.
WITH alias AS MATERIALIZED (
  SELECT name, iif(name = 'local', name, 'worker-' || row_number() OVER (ORDER BY min(id), name)) AS alias
  FROM (SELECT id, worker AS name FROM job UNION SELECT id, ran_on FROM job) GROUP BY name)
SELECT id, 'job-' || id AS token, run_id, cell_id, now.alias AS worker, was.alias AS ran_on, repeats,
       is_pilot, '' AS terms, goes_alone, last_event, 1 AS is_over, counting_id
FROM job JOIN alias now ON now.name = job.worker JOIN alias was ON was.name = job.ran_on ORDER BY id;

-- name: PublicAttempts
SELECT id, cell_id, number, job_id, number_in_job, started_ms, setup_ms, phase,
       iif(outcome = 'running', 'interrupted', outcome) AS outcome,
       public_remark(cause) AS cause
FROM attempt ORDER BY id;

-- name: PublicSetups
SELECT min(id) AS id, public_setup(message) AS message, machine, public_host(machine) AS hostname,
       cpu, cores, memory_bytes, kernel, os, jdk_build, build_jdk, dependencies,
       iif(node IS NULL, NULL, public_host(machine)) AS node, engine
FROM setup GROUP BY 2 ORDER BY 1;

-- name: PublicMeasurements
WITH commands AS MATERIALIZED (
  SELECT id, min(id) OVER (PARTITION BY public_commands(text)) AS public_id
  FROM name WHERE id IN (SELECT command_id FROM measurement)),
setups AS MATERIALIZED (
  SELECT id, min(id) OVER (PARTITION BY public_setup(message)) AS public_id FROM setup)
SELECT repeat_id, attempt_id, s.public_id AS setup_id, c.public_id AS command_id, boot_id,
       started_at, elapsed_ms, seconds, cpu_seconds, jvms
FROM measurement LEFT JOIN commands c ON c.id = command_id LEFT JOIN setups s ON s.id = setup_id
ORDER BY repeat_id;

-- name: PublicTrial
SELECT public_rule(rule) AS rule FROM trial;

-- name: PublicCandidates
-- The verdicts are computed again in the copy, so that they quote only what it has.
WITH setups AS MATERIALIZED (
  SELECT id, min(id) OVER (PARTITION BY public_setup(message)) AS public_id FROM setup)
SELECT c.id, lot_id, number, project, version, public_recipe(recipe) AS recipe, position,
       public_screening(screening) AS screening, code, public_remark(failure) AS failure,
       s.public_id AS setup_id
FROM candidate c LEFT JOIN setups s ON s.id = setup_id ORDER BY c.id;

-- name: PublicWorkerNotes
-- In place of the real notes, these say that a run may still have been at work.
WITH alias AS MATERIALIZED (
  SELECT name, iif(name = 'local', name, 'worker-' || row_number() OVER (ORDER BY min(id), name)) AS alias
  FROM (SELECT id, worker AS name FROM job UNION SELECT id, ran_on FROM job) GROUP BY name)
SELECT alias AS worker, 'the run had not ended' AS note FROM alias
WHERE name IN (SELECT worker FROM job j JOIN attempt a ON a.job_id = j.id WHERE outcome = 'running')
ORDER BY 1;
