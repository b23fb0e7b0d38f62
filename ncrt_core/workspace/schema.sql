CREATE TABLE workspace (id TEXT NOT NULL, deletions INTEGER NOT NULL DEFAULT 0);

CREATE TABLE datasets (
    id TEXT PRIMARY KEY,
    definition TEXT NOT NULL,  -- JSON: files, label column, injected noise
    opened TEXT NOT NULL
);

-- The column roles, held-out rows and grouping last chosen for some files.
CREATE TABLE choices (
    files TEXT NOT NULL,
    label TEXT NOT NULL,
    choices TEXT NOT NULL,
    chosen TEXT NOT NULL,
    PRIMARY KEY (files, label)
);

-- A row is added only once the scan's folder is whole.
CREATE TABLE scans (
    id TEXT PRIMARY KEY,
    dataset TEXT NOT NULL REFERENCES datasets,
    settings TEXT NOT NULL,
    thresholds TEXT NOT NULL,  -- where the sliders stand
    finished TEXT NOT NULL
);

CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,  -- the dataset, scan or experiment worked on
    settings TEXT NOT NULL,
    pid INTEGER NOT NULL,
    born REAL NOT NULL,  -- tells the process from a later one with its pid
    state TEXT NOT NULL DEFAULT 'running',
    stage TEXT NOT NULL DEFAULT 'Starting',
    share REAL NOT NULL DEFAULT 0,
    error TEXT
);

-- What people who do not sign in have called themselves.
CREATE TABLE names (analyst TEXT PRIMARY KEY, name TEXT NOT NULL);

-- Append-only, until a dataset is deleted. An undo or a redo is an entry that names its target.
CREATE TABLE actions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,  -- chosen by the sender, so that a resend is harmless
    who TEXT NOT NULL,
    analyst TEXT NOT NULL,  -- a signed-in address or a browser's id. Empty for the command line
    at TEXT NOT NULL,
    how TEXT NOT NULL,
    about TEXT NOT NULL,
    scan TEXT,
    thresholds TEXT,
    target INTEGER REFERENCES actions
);

CREATE INDEX actions_by_target ON actions (target);

CREATE TABLE decisions (
    action INTEGER NOT NULL REFERENCES actions,
    scope TEXT NOT NULL,  -- one file, under one label column and one injected noise
    kind TEXT NOT NULL,
    label TEXT,  -- NULL: the file's own
    note TEXT NOT NULL,
    rows BLOB NOT NULL  -- places among that file's data rows, as little-endian int64
);

CREATE INDEX decisions_by_scope ON decisions (scope, action);

CREATE TABLE spot_checks (
    id TEXT PRIMARY KEY,
    dataset TEXT NOT NULL REFERENCES datasets,
    sample TEXT NOT NULL,
    after_action INTEGER NOT NULL,
    drawn TEXT NOT NULL
);

CREATE TABLE experiments (
    id TEXT PRIMARY KEY,
    dataset TEXT NOT NULL,
    definition TEXT NOT NULL,  -- JSON: files, how they are read, and the grid
    started TEXT NOT NULL
);

-- Filed under the table and not the experiment, so that grids share the cells they have in common.
CREATE TABLE outcomes (
    dataset TEXT NOT NULL,
    subject TEXT NOT NULL,  -- the files, how they are read, and the size of the training set
    cell TEXT NOT NULL,  -- JSON: noise, rate, seed and method
    outcome TEXT NOT NULL,
    PRIMARY KEY (subject, cell)
);
