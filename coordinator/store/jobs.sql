-- name: AddRun
INSERT INTO run (started_at, version, matrix) VALUES (?1, ?2, ?3);

-- name: ClearWorkerNotes
DELETE FROM worker_note;

-- name: ClearWorkerNote
DELETE FROM worker_note WHERE worker = ?1;

-- name: SetWorkerNote
INSERT OR REPLACE INTO worker_note (worker, note) VALUES (?1, ?2);

-- name: AddJob
-- The column is_pilot holds the number of the JobKind.
INSERT INTO job (token, run_id, cell_id, worker, ran_on, repeats, is_pilot, terms, goes_alone,
                 counting_id)
VALUES (?1, (SELECT max(id) FROM run), ?2, ?3, ?3, ?4, ?5, ?6, ?7,
        (SELECT counting_id FROM cell WHERE id = ?2));

-- name: OpenJobs
SELECT token, cell_id, worker, repeats, is_pilot, terms, last_event > 0
FROM job INDEXED BY open_job_of_cell WHERE NOT is_over ORDER BY id;

-- name: OpenJobsOfWorker
SELECT token FROM job WHERE worker = ?1 AND NOT is_over;

-- name: JobByToken
SELECT token, cell_id, worker, repeats, is_pilot, terms, last_event > 0 FROM job WHERE token = ?1;

-- name: IsInheritedJob
SELECT job.id <= last_inherited_job FROM job, experiment WHERE token = ?1;

-- name: RenameWorkerOfJob
UPDATE job SET worker = ?2, ran_on = ?2 WHERE token = ?1;

-- name: IsUncommittedEvent
SELECT NOT EXISTS (SELECT 1 FROM job WHERE token = ?1 AND last_event >= ?2);

-- name: EndJob
UPDATE job SET is_over = 1 WHERE token = ?1;

-- name: InterruptAttempts
UPDATE attempt SET outcome = 'interrupted', cause = 'the run was stopped'
WHERE outcome = 'running' AND job_id IN (SELECT id FROM job WHERE NOT is_over AND NOT goes_alone);

-- name: FailReboots
UPDATE attempt SET outcome = 'failed', cause = ?2
WHERE outcome = 'running' AND phase = 'reboot'
  AND job_id IN (SELECT id FROM job WHERE worker = ?1 AND NOT is_over);

-- name: InterruptAttemptsOfJob
UPDATE attempt SET outcome = 'interrupted', cause = 'the worker no longer has the job'
WHERE outcome = 'running' AND job_id = (SELECT id FROM job WHERE token = ?1);

-- name: AdvanceJob
UPDATE job SET last_event = ?2 WHERE token = ?1 AND last_event < ?2 AND NOT is_over
RETURNING id, cell_id, is_pilot;

-- name: FindAttempt
SELECT id FROM attempt WHERE job_id = ?1 AND number_in_job = ?2;

-- name: AddAttempt
INSERT INTO attempt (cell_id, number, job_id, number_in_job, started_ms, phase)
VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM attempt WHERE cell_id = ?1), ?2, ?3, ?4, '');

-- name: EnterPhase
-- It may have been given up for lost while its worker was away.
UPDATE attempt SET phase = ?2, setup_ms = iif(?2 = 'profile', ?3 - started_ms, NULL),
                   outcome = 'running', cause = NULL
WHERE id = ?1;

-- name: EndAttempt
UPDATE attempt SET outcome = ?2, cause = nullif(?3, '') WHERE id = ?1;

-- name: SetLog
INSERT OR REPLACE INTO attempt_log (attempt_id, log) VALUES (?1, ?2);

-- name: IsCurrent
SELECT standing = 'current' FROM cell WHERE id = ?1;
