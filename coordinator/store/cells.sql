-- name: CurrentCells
SELECT id, name, unit, planned, skip_reason, recipe, forks, attribution, baseline
FROM cell WHERE standing = 'current' ORDER BY id;

-- name: CellByKey
SELECT id, name, unit, planned, skip_reason, recipe, forks, attribution, baseline
FROM cell WHERE id = ?1;

-- name: CellByFingerprint
SELECT id, name, unit, planned, skip_reason, recipe, forks, attribution, baseline
FROM cell WHERE name = ?1 AND fingerprint = ?2 AND standing IN ('current', 'superseded');

-- name: CurrentCellByName
SELECT id, name, unit, planned, skip_reason, recipe, forks, attribution, baseline
FROM cell WHERE name = ?1 AND standing = 'current';

-- name: AttributionOfCell
SELECT attribution FROM cell WHERE id = ?1;

-- name: RepeatNumbers
SELECT number FROM repeat WHERE cell_id = ?1 ORDER BY number;

-- name: AddCell
INSERT INTO cell (name, fingerprint, recipe, revision, forks) VALUES (?1, ?2, ?3, ?4, nullif(?5, 0));

-- name: CopyCell
INSERT INTO cell (name, planned, fingerprint, recipe, revision, forks, attribution, counting_id, baseline)
SELECT name, planned, fingerprint, recipe, revision, forks, attribution, counting_id, baseline
FROM cell WHERE id = ?1;

-- name: SetVersionStatus
UPDATE cell SET standing = ?2 WHERE id = ?1;

-- name: UnplanCells
UPDATE cell SET planned = 0, skip_reason = NULL WHERE planned > 0 OR skip_reason IS NOT NULL;

-- name: PlanCell
UPDATE cell SET standing = 'current', planned = ?2, skip_reason = nullif(?3, ''), attribution = ?4,
                baseline = nullif(?5, '')
WHERE id = ?1;

-- name: AddWarning
INSERT OR IGNORE INTO warning (cell_id, text) VALUES (?1, ?2);

-- name: CopyWarnings
INSERT INTO warning (cell_id, text) SELECT ?2, text FROM warning WHERE cell_id = ?1 ORDER BY rowid;

-- name: Warnings
SELECT text FROM warning WHERE cell_id = ?1 ORDER BY rowid;

-- name: AddImportedCell
INSERT INTO cell (name) VALUES (?1);
