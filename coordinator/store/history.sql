-- name: AttemptsOfCell
SELECT a.id, a.number, j.worker, a.started_ms, a.phase, a.outcome, a.cause, j.is_over, j.is_pilot
FROM attempt a JOIN job j ON j.id = a.job_id
WHERE a.cell_id = ?1 ORDER BY a.number;

-- name: JobHolderOfCell
SELECT worker, goes_alone FROM job WHERE cell_id = ?1 AND NOT is_over LIMIT 1;

-- name: WorkerNote
SELECT note FROM worker_note WHERE worker = ?1;

-- name: LogOfAttempt
SELECT log FROM attempt_log WHERE attempt_id = ?1;

-- name: TimingOfCell
SELECT (SELECT avg(setup_ms) FROM attempt WHERE cell_id = ?1),
       (SELECT avg(m.elapsed_ms) FROM repeat r JOIN measurement m ON m.repeat_id = r.id
        WHERE r.cell_id = ?1);

-- name: TotalsOfCell
SELECT sum(samples), sum(weight), sum(loading_samples), sum(loading_weight)
FROM repeat WHERE cell_id = ?1;
