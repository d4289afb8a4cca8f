-- The tables of a store. They are ours to change by a migration; users read the views.

-- name: Tables
-- One row. Jobs carry this id, so that a worker never hands results to another store.
-- It is the first table, so that its row lies within Database::StartOfFile.
CREATE TABLE experiment (
  id                 TEXT NOT NULL,
  -- The file that was last written. See identity.h.
  host               TEXT,
  path               TEXT,
  inode              INTEGER,
  last_inherited_job INTEGER,  -- up to this one, jobs were submitted under another id
  -- Random marks, which tie the file to its journal and to the process that writes it.
  last_commit        TEXT,
  base_commit        TEXT      -- the last that was in the file itself when that one was made
);

-- Each `hotgrid run`, with the matrix as it was then.
CREATE TABLE run (
  id         INTEGER PRIMARY KEY,
  started_at TEXT NOT NULL,
  version    TEXT NOT NULL,
  matrix     TEXT NOT NULL
);

-- What each ref meant when it was first run.
CREATE TABLE pinned_ref (
  project   TEXT NOT NULL,
  ref       TEXT NOT NULL,
  source    TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  PRIMARY KEY (project, ref, source)
) WITHOUT ROWID;

-- Names of methods and tests, and other text that recurs.
CREATE TABLE name (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);

-- One version of a cell. A superseded one comes back with its fingerprint; one that was started
-- anew is abandoned, and never does. A lot of a trial has a row here too, for its jobs and tests.
CREATE TABLE cell (
  id          INTEGER PRIMARY KEY,
  name        TEXT NOT NULL,
  standing    TEXT NOT NULL DEFAULT 'current'
              CHECK (standing IN ('current', 'superseded', 'abandoned', 'lot')),
  unit        TEXT,                        -- of its weights, once it has a repeat
  planned     INTEGER NOT NULL DEFAULT 0,  -- repeats that the latest matrix asks for
  skip_reason TEXT,
  -- The rest is null for an imported cell.
  fingerprint TEXT,
  recipe      BLOB,                        -- proto.Recipe
  revision    TEXT,                        -- the commit, or 'snapshot:' and a digest
  forks       INTEGER,                     -- null until a pilot has chosen
  attribution BLOB,                        -- proto.Attribution, which its lists follow
  tests       BLOB,                        -- proto.TestList
  counting_id INTEGER REFERENCES counting, -- null without `count_calls`
  baseline    TEXT                         -- the project that its own is a version of
);
CREATE UNIQUE INDEX current_cell ON cell (name) WHERE standing = 'current';
CREATE INDEX cell_by_fingerprint ON cell (name, fingerprint);

CREATE TABLE left_out_test (
  cell_id INTEGER NOT NULL REFERENCES cell,
  test    TEXT NOT NULL,
  reason  TEXT NOT NULL
);

CREATE TABLE warning (
  cell_id INTEGER NOT NULL REFERENCES cell,
  text    TEXT NOT NULL,
  UNIQUE (cell_id, text)
);

-- What `forks: auto` came to for one version of a project.
CREATE TABLE fork_choice (
  project     TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  forks       INTEGER NOT NULL,
  PRIMARY KEY (project, fingerprint)
) WITHOUT ROWID;

-- The single runs that it was chosen from. They are not repeats.
CREATE TABLE pilot_run (
  cell_id INTEGER NOT NULL REFERENCES cell,
  number  INTEGER NOT NULL,
  seconds REAL NOT NULL,
  profile BLOB NOT NULL,
  UNIQUE (cell_id, number)
);

-- The one counting run that a project's cells on one JDK share.
CREATE TABLE counting (
  id            INTEGER PRIMARY KEY,
  fingerprint   TEXT UNIQUE,              -- null once one of its cells has started anew
  seconds       REAL,                     -- null until it has its calls
  failure       TEXT,
  failed_in_run INTEGER REFERENCES run
);

CREATE TABLE counted_test (
  counting_id INTEGER NOT NULL REFERENCES counting,
  number      INTEGER NOT NULL,           -- from 0, in the order in which they ran
  test_id     INTEGER NOT NULL REFERENCES name,
  seconds     REAL,
  failed      INTEGER NOT NULL,
  PRIMARY KEY (counting_id, number)
) WITHOUT ROWID;

-- A row for each pair of a method and a test would be most of a store. So a method has two JSON
-- objects, whose values are lists of tests' numbers, with [first, last] for a range.
CREATE TABLE counted_method (
  counting_id   INTEGER NOT NULL REFERENCES counting,
  method_id     INTEGER NOT NULL REFERENCES name,
  calls         INTEGER NOT NULL,
  outside_tests INTEGER NOT NULL,         -- the part of `calls` that no test made
  tests         TEXT NOT NULL,            -- by the number of calls that each made
  assumed       TEXT NOT NULL,            -- by proto.Calls.Assumption.Reason
  UNIQUE (counting_id, method_id)
);

CREATE TABLE job (
  id         INTEGER PRIMARY KEY,
  token      TEXT NOT NULL UNIQUE,        -- proto.Job.id
  run_id     INTEGER NOT NULL REFERENCES run,
  cell_id    INTEGER NOT NULL REFERENCES cell,
  worker     TEXT NOT NULL,               -- follows a renaming
  ran_on     TEXT NOT NULL,               -- the worker's name at the time
  repeats    TEXT NOT NULL,               -- numbers, joined by commas
  is_pilot   INTEGER NOT NULL,
  terms      TEXT NOT NULL,               -- a digest of its timeouts and the like
  goes_alone INTEGER NOT NULL,            -- it does not stop with the coordinator
  last_event INTEGER NOT NULL DEFAULT 0,  -- an event up to this one is a duplicate
  is_over    INTEGER NOT NULL DEFAULT 0,
  counting_id INTEGER REFERENCES counting -- its cell's, when the job was added
);
CREATE INDEX open_job_of_cell ON job (cell_id) WHERE NOT is_over;
CREATE INDEX open_job_of_worker ON job (worker) WHERE NOT is_over;

-- The workers that runs have met, by which a new name for one of them is known.
CREATE TABLE worker (
  name     TEXT PRIMARY KEY,
  machine  TEXT NOT NULL,
  hostname TEXT NOT NULL
) WITHOUT ROWID;

-- What the latest run has to say of a worker, such as that it is away.
CREATE TABLE worker_note (worker TEXT PRIMARY KEY, note TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE attempt (
  id            INTEGER PRIMARY KEY,
  cell_id       INTEGER NOT NULL REFERENCES cell,
  number        INTEGER NOT NULL,        -- within the cell
  job_id        INTEGER NOT NULL REFERENCES job,
  number_in_job INTEGER NOT NULL,
  started_ms    INTEGER NOT NULL,
  setup_ms      INTEGER,                 -- until it began to profile
  phase         TEXT NOT NULL,
  outcome       TEXT NOT NULL DEFAULT 'running',
  cause         TEXT,
  UNIQUE (cell_id, number),
  UNIQUE (job_id, number_in_job)
);

CREATE TABLE attempt_log (
  attempt_id INTEGER PRIMARY KEY REFERENCES attempt,
  log        BLOB NOT NULL                -- zstd
);

CREATE TABLE repeat (
  id              INTEGER PRIMARY KEY,
  cell_id         INTEGER NOT NULL REFERENCES cell,
  number          INTEGER NOT NULL,
  -- What its list accounts for, and the part of that spent loading classes.
  samples         INTEGER NOT NULL DEFAULT 0,
  weight          INTEGER NOT NULL DEFAULT 0,
  loading_samples INTEGER,
  loading_weight  INTEGER,
  collections     INTEGER,                 -- null where the profiler does not see them
  UNIQUE (cell_id, number)
);

CREATE TABLE hot_method (
  repeat_id INTEGER NOT NULL REFERENCES repeat,
  rank      INTEGER NOT NULL,
  method_id INTEGER NOT NULL REFERENCES name,
  samples   INTEGER NOT NULL,
  weight    INTEGER NOT NULL,
  PRIMARY KEY (repeat_id, rank)
) WITHOUT ROWID;

CREATE TABLE hot_method_test (
  repeat_id INTEGER NOT NULL,
  rank      INTEGER NOT NULL,
  test_id   INTEGER NOT NULL REFERENCES name,
  PRIMARY KEY (repeat_id, rank, test_id)
) WITHOUT ROWID;

CREATE TABLE dropped (
  repeat_id INTEGER NOT NULL REFERENCES repeat,
  reason    TEXT NOT NULL,
  samples   INTEGER NOT NULL,
  weight    INTEGER NOT NULL,
  PRIMARY KEY (repeat_id, reason)
) WITHOUT ROWID;

-- The samples that were dropped for having no frame of the project, by whose work they are.
CREATE TABLE origin (
  repeat_id INTEGER NOT NULL REFERENCES repeat,
  origin    TEXT NOT NULL,
  samples   INTEGER NOT NULL,
  weight    INTEGER NOT NULL,
  PRIMARY KEY (repeat_id, origin)
) WITHOUT ROWID;

-- The remaining tables are of measured repeats only, but an imported recording has stacks too.

CREATE TABLE stacks (
  repeat_id INTEGER PRIMARY KEY REFERENCES repeat,
  profile   BLOB NOT NULL                 -- proto.Profile, in zstd
);

CREATE TABLE collection (
  repeat_id        INTEGER NOT NULL REFERENCES repeat,
  number           INTEGER NOT NULL,
  collector_id     INTEGER NOT NULL REFERENCES name,
  cause_id         INTEGER NOT NULL REFERENCES name,
  duration_ns      INTEGER NOT NULL,
  pause_ns         INTEGER NOT NULL,
  longest_pause_ns INTEGER NOT NULL,
  PRIMARY KEY (repeat_id, number)
) WITHOUT ROWID;

-- proto.Score.
CREATE TABLE score (
  repeat_id    INTEGER NOT NULL REFERENCES repeat,
  number       INTEGER NOT NULL,
  fork         INTEGER NOT NULL,
  benchmark_id INTEGER NOT NULL REFERENCES name,
  mode         TEXT,
  threads      INTEGER,
  value        REAL NOT NULL,
  error        REAL,
  unit         TEXT NOT NULL,
  PRIMARY KEY (repeat_id, number)
) WITHOUT ROWID;

CREATE TABLE setup (
  id           INTEGER PRIMARY KEY,
  message      BLOB NOT NULL UNIQUE,      -- proto.Setup, of which the rest is a readable copy
  machine      TEXT NOT NULL,
  hostname     TEXT NOT NULL,
  cpu          TEXT NOT NULL,
  cores        INTEGER NOT NULL,
  memory_bytes INTEGER NOT NULL,
  kernel       TEXT NOT NULL,
  os           TEXT NOT NULL,
  jdk_build    TEXT NOT NULL,
  build_jdk    TEXT NOT NULL,
  dependencies TEXT NOT NULL,
  node         TEXT,
  engine       TEXT
);

CREATE TABLE measurement (
  repeat_id   INTEGER PRIMARY KEY REFERENCES repeat,
  attempt_id  INTEGER NOT NULL REFERENCES attempt,
  setup_id    INTEGER NOT NULL REFERENCES setup,
  command_id  INTEGER NOT NULL REFERENCES name,
  boot_id     TEXT NOT NULL,
  started_at  TEXT NOT NULL,
  elapsed_ms  INTEGER NOT NULL,           -- with the work between its JVMs
  seconds     REAL NOT NULL,
  cpu_seconds REAL NOT NULL,
  jvms        INTEGER NOT NULL
);

-- proto.Conditions and proto.Disturbance. Null is unknown.
CREATE TABLE repeat_noise (
  repeat_id         INTEGER PRIMARY KEY REFERENCES repeat,
  governor          TEXT,
  turbo             INTEGER,
  smt               INTEGER,
  aslr              INTEGER,
  huge_pages        TEXT,
  swap_bytes        INTEGER,
  celsius           REAL,
  virtualisation    TEXT,
  steal_seconds     REAL,
  other_cpu_seconds REAL,
  throttles         INTEGER,
  disturbed_by      TEXT                  -- null where nothing was seen to disturb it
);

-- proto.ThreadTime.
CREATE TABLE thread_time (
  repeat_id           INTEGER PRIMARY KEY REFERENCES repeat,
  program_ns          INTEGER NOT NULL,
  beyond_five_ns      INTEGER NOT NULL,
  sampled_ns          INTEGER NOT NULL,
  has_virtual_threads INTEGER NOT NULL,
  remnants_ns         INTEGER NOT NULL
);

CREATE TABLE failed_test (
  repeat_id INTEGER NOT NULL REFERENCES repeat,
  test_id   INTEGER NOT NULL REFERENCES name,
  PRIMARY KEY (repeat_id, test_id)
) WITHOUT ROWID;

-- One row once `hotgrid judge` has run: its latest proto.Rule.
CREATE TABLE trial (rule BLOB NOT NULL);

-- A version in a lot. A lot is the versions that one machine judges against its own baseline.
CREATE TABLE candidate (
  id          INTEGER PRIMARY KEY,
  lot_id      INTEGER NOT NULL REFERENCES cell,
  number      INTEGER NOT NULL,           -- from 1, within the lot
  project     TEXT NOT NULL,              -- its baseline
  version     TEXT NOT NULL,
  fingerprint TEXT UNIQUE,                -- null once it is judged anew
  recipe      BLOB NOT NULL,              -- proto.Recipe
  position    INTEGER,                    -- in the latest trial; null if it is not in that
  screening   BLOB,                       -- proto.Screening
  code        TEXT,                       -- of the screening, if it passed
  failure     TEXT,                       -- why it broke while it was timed
  setup_id    INTEGER REFERENCES setup,   -- of its timings
  -- The rest follows from the above and the timings, and is here for the view `judgements`.
  verdict     TEXT,
  ratio       REAL,
  low         REAL,
  high        REAL,
  rounds      INTEGER,
  reason      TEXT,
  UNIQUE (lot_id, number)
);
CREATE INDEX candidate_by_code ON candidate (code);

-- proto.Timing.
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

-- The tests that fail on a lot's baseline, at least at times.
CREATE TABLE excused_test (
  lot_id INTEGER NOT NULL REFERENCES cell,
  test   TEXT NOT NULL,
  PRIMARY KEY (lot_id, test)
) WITHOUT ROWID;

-- One row for each other table. See checksums.h.
CREATE TABLE checksum (table_name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
