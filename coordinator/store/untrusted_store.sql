-- name: SetUntrustedMode
PRAGMA trusted_schema = OFF;
PRAGMA cell_size_check = ON;

-- name: DefinitionsOfViews
SELECT name, sql FROM sqlite_schema WHERE type = 'view' ORDER BY name;

-- name: TriggersAndVirtualTables
-- SQLite goes by the statement alone, so the other columns may lie.
SELECT name FROM sqlite_schema
WHERE sql NOT GLOB 'CREATE TABLE *' AND sql NOT GLOB 'CREATE INDEX *'
  AND sql NOT GLOB 'CREATE UNIQUE INDEX *' AND sql NOT GLOB 'CREATE VIEW *';

-- name: NamesOfViews
SELECT name FROM pragma_table_list WHERE type = 'view';

-- name: ComputedColumns
SELECT t.name || '.' || c.name FROM pragma_table_list t, pragma_table_xinfo(t.name) c
WHERE t.type = 'table' AND c.hidden;

-- name: FirstInvalidRow
-- What the readers of a store take for granted. The file's own constraints may be gone.
SELECT 'its pages or indexes are damaged' FROM pragma_integrity_check WHERE integrity_check != 'ok'
UNION ALL
SELECT format('two cells are called %s', name) FROM cell WHERE standing = 'current'
GROUP BY name HAVING count(*) > 1
UNION ALL
SELECT format('repeat %d of %s %s', r.number, c.name, fault.text)
FROM (
  SELECT id, 'is there twice' AS text FROM repeat GROUP BY cell_id, number HAVING count(*) > 1
  UNION ALL
  SELECT r.id, 'lacks its stacks or its provenance' FROM repeat r
  JOIN cell c ON c.id = r.cell_id
  LEFT JOIN stacks s ON s.repeat_id = r.id
  LEFT JOIN measurement m ON m.repeat_id = r.id
  LEFT JOIN attempt a ON a.id = m.attempt_id
  WHERE c.recipe IS NOT NULL AND (s.repeat_id IS NULL OR a.id IS NULL)
  UNION ALL
  SELECT repeat_id, 'has a list that does not name one method at each rank' FROM hot_method h
  LEFT JOIN name n ON n.id = h.method_id
  GROUP BY repeat_id
  HAVING min(rank) != 1 OR max(rank) != count(*) OR count(DISTINCT rank) != count(*)
      OR count(DISTINCT n.text) != count(*)
  UNION ALL
  SELECT repeat_id, 'has a count that is no whole number' FROM hot_method
  WHERE typeof(samples) != 'integer' OR typeof(weight) != 'integer' OR min(samples, weight) < 0
  UNION ALL
  SELECT t.repeat_id, 'has a test without a name or a method' FROM hot_method_test t
  LEFT JOIN hot_method h ON h.repeat_id = t.repeat_id AND h.rank = t.rank
  LEFT JOIN name n ON n.id = t.test_id
  WHERE h.rank IS NULL OR n.text IS NULL
) fault
LEFT JOIN repeat r ON r.id = fault.id
LEFT JOIN cell c ON c.id = r.cell_id
LIMIT 1;
