-- Each takes a store from one format to the next. One that has been released never changes.

-- name: ToFormat2
ALTER TABLE experiment ADD COLUMN host TEXT;
ALTER TABLE experiment ADD COLUMN path TEXT;
ALTER TABLE experiment ADD COLUMN inode INTEGER;
ALTER TABLE experiment ADD COLUMN last_inherited_job INTEGER;
ALTER TABLE experiment ADD COLUMN last_commit TEXT;
ALTER TABLE experiment ADD COLUMN base_commit TEXT;

CREATE TABLE origin (
  repeat_id INTEGER NOT NULL REFERENCES repeat,
  origin    TEXT NOT NULL,
  samples   INTEGER NOT NULL,
  weight    INTEGER NOT NULL,
  PRIMARY KEY (repeat_id, origin)
) WITHOUT ROWID;

CREATE TABLE thread_time (
  repeat_id           INTEGER PRIMARY KEY REFERENCES repeat,
  program_ns          INTEGER NOT NULL,
  beyond_five_ns      INTEGER NOT NULL,
  sampled_ns          INTEGER NOT NULL,
  has_virtual_threads INTEGER NOT NULL,
  remnants_ns         INTEGER NOT NULL
);

CREATE TABLE counting (
  id            INTEGER PRIMARY KEY,
  fingerprint   TEXT UNIQUE,
  seconds       REAL,
  failure       TEXT,
  failed_in_run INTEGER REFERENCES run
);

CREATE TABLE counted_test (
  counting_id INTEGER NOT NULL REFERENCES counting,
  number      INTEGER NOT NULL,
  test_id     INTEGER NOT NULL REFERENCES name,
  seconds     REAL,
  failed      INTEGER NOT NULL,
  PRIMARY KEY (counting_id, number)
) WITHOUT ROWID;

CREATE TABLE counted_method (
  counting_id   INTEGER NOT NULL REFERENCES counting,
  method_id     INTEGER NOT NULL REFERENCES name,
  calls         INTEGER NOT NULL,
  outside_tests INTEGER NOT NULL,
  tests         TEXT NOT NULL,
  assumed       TEXT NOT NULL,
  UNIQUE (counting_id, method_id)
);

ALTER TABLE cell ADD COLUMN counting_id INTEGER REFERENCES counting;
ALTER TABLE job ADD COLUMN counting_id INTEGER REFERENCES counting;
