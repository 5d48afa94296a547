-- What version 3 adds to version 2.

CREATE TABLE budgets (
  policy TEXT NOT NULL,
  name TEXT NOT NULL,
  used INTEGER NOT NULL, -- in millionths
  PRIMARY KEY (policy, name)
) STRICT, WITHOUT ROWID;
