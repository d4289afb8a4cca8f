-- name: SetFormatVersion
-- The application id spells "hotg".
PRAGMA application_id = 1752134759;
PRAGMA user_version = {};

-- name: StatementsThatDropViews
SELECT format('DROP VIEW IF EXISTS "%w"', name) FROM sqlite_schema WHERE type = 'view';

-- name: NamesOfTables
SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name;

-- name: ColumnsOfTables
SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
WHERE t.type = 'table' AND t.rootpage > 0 ORDER BY 1;
