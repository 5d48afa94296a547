CREATE TABLE journal (salt TEXT NOT NULL) STRICT;
INSERT INTO journal VALUES (lower(hex(randomblob(16))));

CREATE TABLE flows (
  name TEXT PRIMARY KEY,
  key_column TEXT,
  shard_count INTEGER NOT NULL,
  shards TEXT NOT NULL -- a JSON list of the shards that have run with this journal
) STRICT;

CREATE TABLE rows (
  flow TEXT NOT NULL,
  id TEXT NOT NULL, -- a salted digest of the row's key or content
  state TEXT NOT NULL CHECK (state IN ('waiting', 'attempted', 'rejected', 'done')),
  number INTEGER NOT NULL, -- where the row last stood in the data
  line INTEGER NOT NULL,
  changed TEXT, -- when it got its state, in UTC
  PRIMARY KEY (flow, id)
) STRICT, WITHOUT ROWID;
