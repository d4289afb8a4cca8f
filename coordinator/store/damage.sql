-- name: BytesOfPages
SELECT page_count * page_size FROM pragma_page_count, pragma_page_size;

-- name: FirstIntegrityError
-- Or "ok".
PRAGMA integrity_check(1);

-- name: FirstDanglingReference
-- Of the table ?1.
SELECT format('a row of %s refers to a %s that is not there', "table", parent)
FROM pragma_foreign_key_check(?1) LIMIT 1;

-- name: CompressedValues
SELECT format('the stacks of repeat %d of %s', r.number, c.name), s.profile
FROM stacks s LEFT JOIN repeat r ON r.id = s.repeat_id LEFT JOIN cell c ON c.id = r.cell_id
UNION ALL
SELECT format('pilot run %d of %s', p.number, c.name), p.profile
FROM pilot_run p LEFT JOIN cell c ON c.id = p.cell_id
UNION ALL
SELECT format('the log of attempt %d of %s', a.number, c.name), l.log
FROM attempt_log l LEFT JOIN attempt a ON a.id = l.attempt_id LEFT JOIN cell c ON c.id = a.cell_id;
