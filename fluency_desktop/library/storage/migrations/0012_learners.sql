-- The pictures that open a learner's practice on a locked computer, salted and hashed.
CREATE TABLE secrets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student_id INTEGER NOT NULL UNIQUE REFERENCES students ON DELETE CASCADE,
    salt BLOB NOT NULL,
    digest BLOB NOT NULL,
    misses INTEGER NOT NULL DEFAULT 0, -- wrong guesses since the last right one
    last_miss REAL NOT NULL DEFAULT 0
);

-- What a learner typed to read.
CREATE TABLE own_texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    text TEXT NOT NULL,
    UNIQUE (student_id, text)
);
