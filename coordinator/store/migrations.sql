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

-- SQLite cannot alter a CHECK.
PRAGMA defer_foreign_keys = ON;
CREATE TEMP TABLE old_cell AS SELECT * FROM cell;
DROP TABLE cell;
CREATE TABLE cell (
  id          INTEGER PRIMARY KEY,
  name        TEXT NOT NULL,
  standing    TEXT NOT NULL DEFAULT 'current'
              CHECK (standing IN ('current', 'superseded', 'abandoned', 'lot')),
  unit        TEXT,
  planned     INTEGER NOT NULL DEFAULT 0,
  skip_reason TEXT,
  fingerprint TEXT,
  recipe      BLOB,
  revision    TEXT,
  forks       INTEGER,
  attribution BLOB,
  tests       BLOB,
  counting_id INTEGER REFERENCES counting,
  baseline    TEXT
);
CREATE UNIQUE INDEX current_cell ON cell (name) WHERE standing = 'current';
CREATE INDEX cell_by_fingerprint ON cell (name, fingerprint);
INSERT INTO cell (id, name, standing, unit, planned, skip_reason, fingerprint, recipe, revision,
                  forks, attribution, tests)
SELECT id, name, standing, unit, planned, skip_reason, fingerprint, recipe, revision,
       forks, attribution, tests
FROM old_cell;
DROP TABLE old_cell;

ALTER TABLE job ADD COLUMN counting_id INTEGER REFERENCES counting;

CREATE TABLE trial (rule BLOB NOT NULL);

CREATE TABLE candidate (
  id          INTEGER PRIMARY KEY,
  lot_id      INTEGER NOT NULL REFERENCES cell,
  number      INTEGER NOT NULL,
  project     TEXT NOT NULL,
  version     TEXT NOT NULL,
  fingerprint TEXT UNIQUE,
  recipe      BLOB NOT NULL,
  position    INTEGER,
  screening   BLOB,
  code        TEXT,
  failure     TEXT,
  setup_id    INTEGER REFERENCES setup,

  verdict     TEXT,
  ratio       REAL,
  low         REAL,
  high        REAL,
  rounds      INTEGER,
  reason      TEXT,
  UNIQUE (lot_id, number)
);
CREATE INDEX candidate_by_code ON candidate (code);

CREATE TABLE timing (
  candidate_id      INTEGER NOT NULL REFERENCES candidate,
  round             INTEGER NOT NULL,
  job_id            INTEGER NOT NULL REFERENCES job,
  baseline_cost     REAL NOT NULL,
  version_cost      REAL NOT NULL,
  baseline_covering REAL NOT NULL,
  version_covering  REAL NOT NULL,
  PRIMARY KEY (candidate_id, round)
) WITHOUT ROWID;

CREATE TABLE excused_test (
  lot_id INTEGER NOT NULL REFERENCES cell,
  test   TEXT NOT NULL,
  PRIMARY KEY (lot_id, test)
) WITHOUT ROWID;

CREATE TABLE checksum (table_name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
