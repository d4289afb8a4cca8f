-- checksums.cc defines row_checksum, and fills in the braces.

-- name: ChecksumArguments
-- For a row ?2 of the table ?1. A compressed value is large and has a checksum of its own, so its
-- length will do.
SELECT format(iif(?1 || '.' || name IN ('stacks.profile', 'pilot_run.profile', 'attempt_log.log'),
                  'length(%s."%w")', '%s."%w"'), ?2, name)
FROM pragma_table_info(?1) ORDER BY name;

-- name: CreateChecksumTriggers
-- They are temporary, so they are not in the file. Without the pragma, a row that REPLACE deletes
-- would fire none.
PRAGMA recursive_triggers = ON;
CREATE TEMP TRIGGER {table}_inserted AFTER INSERT ON main.{table} BEGIN
  UPDATE checksum SET value = value + {new} WHERE table_name = '{table}';
END;
CREATE TEMP TRIGGER {table}_updated AFTER UPDATE ON main.{table} BEGIN
  UPDATE checksum SET value = value + {new} - {old} WHERE table_name = '{table}';
END;
CREATE TEMP TRIGGER {table}_deleted AFTER DELETE ON main.{table} BEGIN
  UPDATE checksum SET value = value - {old} WHERE table_name = '{table}';
END;

-- name: DropChecksumTriggers
DROP TRIGGER temp.{0}_inserted;
DROP TRIGGER temp.{0}_updated;
DROP TRIGGER temp.{0}_deleted;

-- name: ComputeChecksum
SELECT coalesce(sum({row}), 0) FROM {table} NOT INDEXED;

-- name: StoredChecksum
SELECT value FROM checksum WHERE table_name = ?1;

-- name: ClearChecksums
DELETE FROM checksum;

-- name: AddChecksum
INSERT INTO checksum (table_name, value) VALUES (?1, ?2);

-- name: HasIndex
SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'index' AND tbl_name = ?1);

-- name: FirstIntegrityErrorOfTable
-- Or "ok".
PRAGMA integrity_check({});
