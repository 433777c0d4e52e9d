-- +goose Up

-- The vault key, wrapped once by the passphrase and once by the recovery key.
CREATE TABLE slots (
    kind TEXT PRIMARY KEY,
    slot BLOB NOT NULL
) STRICT;

-- Entries and policy. The id is a keyed hash of the item's kind and name.
CREATE TABLE items (
    id     BLOB PRIMARY KEY,
    sealed BLOB NOT NULL
) STRICT;

-- What can be too many for memory. The shelf is a keyed hash of the kind, and the id of the kind and name.
CREATE TABLE archive (
    seq    INTEGER PRIMARY KEY,
    shelf  BLOB NOT NULL,
    id     BLOB NOT NULL,
    sealed BLOB NOT NULL,
    UNIQUE (shelf, id)
) STRICT;

CREATE INDEX archive_in_order ON archive (shelf, seq);

-- The audit log. An action's outcome names its intent; every other row has intent 0.
CREATE TABLE records (
    seq       INTEGER PRIMARY KEY,
    time      INTEGER NOT NULL, -- microseconds since 1970, UTC
    intent    INTEGER NOT NULL,
    count     INTEGER NOT NULL,
    micros    INTEGER NOT NULL,
    profile   TEXT NOT NULL,
    caller    TEXT NOT NULL,
    server    TEXT NOT NULL,
    tool      TEXT NOT NULL,
    outcome   TEXT NOT NULL,
    code      TEXT NOT NULL,
    factor    TEXT NOT NULL,
    body_hash BLOB NOT NULL,
    link      BLOB NOT NULL,
    body      BLOB
) STRICT;

-- The names and times of each full block of 256 records, for lists and the chart.
CREATE TABLE marks (
    block  INTEGER PRIMARY KEY,
    sealed BLOB NOT NULL
) STRICT;

-- The end of the chain, with a MAC that also covers every slot and item.
CREATE TABLE head (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    seq  INTEGER NOT NULL,
    link BLOB NOT NULL,
    mac  BLOB NOT NULL
) STRICT;

-- What a locked host lists. It is not authenticated, and authorizes nothing.
CREATE TABLE cache (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;
