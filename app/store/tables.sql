-- An owner is the SHA-256 of a key. A reissued or adopted key leads to its owner through here.
CREATE TABLE aliases (key_hash TEXT PRIMARY KEY, owner TEXT NOT NULL);

CREATE TABLE models (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    changed TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    bytes INTEGER NOT NULL DEFAULT 0,
    step INTEGER NOT NULL,
    card TEXT NOT NULL,
    origin TEXT NOT NULL,
    plan TEXT NOT NULL,
    -- Set on the frozen copy that a share holds.
    share TEXT REFERENCES shares ON DELETE CASCADE
);
CREATE INDEX models_by_owner ON models (owner, bytes);

-- The first step, the latest, and a thinned choice of those between, as safetensors.
CREATE TABLE checkpoints (
    model TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
    step INTEGER NOT NULL,
    arrays BLOB NOT NULL,
    PRIMARY KEY (model, step)
);

-- How the steps from `step` on were taken, until the next row. Any step can be replayed from these.
CREATE TABLE stretches (
    model TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
    step INTEGER NOT NULL,
    method TEXT NOT NULL,
    taught BLOB,
    PRIMARY KEY (model, step)
);

CREATE TABLE points (
    model TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
    curve TEXT NOT NULL,
    step INTEGER NOT NULL,
    report TEXT NOT NULL,
    PRIMARY KEY (model, curve, step)
) WITHOUT ROWID;

-- The examples themselves are in datasets/ID.npz, where workers can read them.
CREATE TABLE datasets (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    changed TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    bytes INTEGER NOT NULL,
    card TEXT NOT NULL
);
CREATE INDEX datasets_by_owner ON datasets (owner, bytes);

-- What a shared link opens: a page's address, or a scene on a built-in or a frozen model.
CREATE TABLE shares (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    changed TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    bytes INTEGER NOT NULL,
    name TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX shares_by_owner ON shares (owner, bytes);
