-- Times are seconds since 1970. A `uid` names a row in every library; an `id` only in this one.
-- AUTOINCREMENT keeps a deleted row's id free, so that undo can put the row back.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Every column that names a file of the audio store refers to this table, or its file is swept away.
CREATE TABLE audio_files (name TEXT PRIMARY KEY);

CREATE TABLE anchor_sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    draft INTEGER NOT NULL DEFAULT 0,
    approximate INTEGER NOT NULL DEFAULT 0,
    created REAL NOT NULL,
    UNIQUE (name, version)
);

-- A NULL anchor_set_id means the bundled set, here and below.
CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    anchor_set_id INTEGER REFERENCES anchor_sets
);

-- A student without a class is a learner's own profile.
CREATE TABLE students (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    class_id INTEGER REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL,
    number TEXT NOT NULL DEFAULT '',
    email TEXT NOT NULL DEFAULT ''
);
CREATE INDEX students_class ON students (class_id);

-- An assignment without a class is homework from another library, and brings its own anchors.
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    class_id INTEGER REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL,
    anchor_set_id INTEGER REFERENCES anchor_sets,
    created REAL NOT NULL
);
CREATE INDEX assignments_class ON assignments (class_id);

CREATE TABLE sentence_sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL
);

-- An assignment has copies of its sentences, so editing a set never changes work that was handed out.
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    set_id INTEGER REFERENCES sentence_sets ON DELETE CASCADE,
    assignment_id INTEGER REFERENCES assignments ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    said_as TEXT NOT NULL DEFAULT '{}',
    pauses_after TEXT NOT NULL DEFAULT '[]',
    model_audio TEXT REFERENCES audio_files,
    model_analysis BLOB,
    CHECK ((set_id IS NULL) != (assignment_id IS NULL))
);
CREATE INDEX sentences_set ON sentences (set_id);
CREATE INDEX sentences_assignment ON sentences (assignment_id);
CREATE INDEX sentences_audio ON sentences (model_audio);

-- Without an assignment it is practice; without a student it is a hand-in that nobody has claimed.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    student_id INTEGER REFERENCES students ON DELETE CASCADE,
    assignment_id INTEGER REFERENCES assignments ON DELETE CASCADE,
    sentence_id INTEGER REFERENCES sentences ON DELETE SET NULL,
    recorded REAL NOT NULL,
    status TEXT NOT NULL,
    doubtful INTEGER NOT NULL,
    duration REAL NOT NULL,
    speech_rate REAL,
    label REAL,
    disputed INTEGER NOT NULL DEFAULT 0,
    override REAL,
    flag TEXT NOT NULL DEFAULT '',
    comment TEXT NOT NULL DEFAULT '',
    audio TEXT NOT NULL REFERENCES audio_files,
    file_name TEXT NOT NULL DEFAULT '',
    source_key TEXT,
    message TEXT NOT NULL DEFAULT '',
    stumbles TEXT NOT NULL DEFAULT '[]', -- a JSON list of words
    text TEXT,
    UNIQUE (assignment_id, source_key)
);
CREATE INDEX attempts_student ON attempts (student_id, recorded);
CREATE INDEX attempts_sentence ON attempts (sentence_id);
CREATE INDEX attempts_audio ON attempts (audio);

-- Apart from attempts, so that listing them reads little.
CREATE TABLE analyses (
    attempt_id INTEGER PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB,
    analysis BLOB NOT NULL
);
CREATE INDEX analyses_model ON analyses (model);

-- Follows from analyses and anchors. It is never edited or undone, only computed again.
CREATE TABLE scores (
    attempt_id INTEGER PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
    value REAL NOT NULL,
    model TEXT NOT NULL,
    anchor_set_id INTEGER REFERENCES anchor_sets ON DELETE CASCADE
);
CREATE INDEX scores_anchor_set ON scores (anchor_set_id) WHERE anchor_set_id IS NOT NULL;

CREATE TABLE raters (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);

CREATE TABLE labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
    rater_id INTEGER NOT NULL REFERENCES raters ON DELETE CASCADE,
    value INTEGER NOT NULL CHECK (value BETWEEN 1 AND 5),
    created REAL NOT NULL,
    UNIQUE (attempt_id, rater_id)
);
CREATE INDEX labels_rater ON labels (rater_id);

-- An anchor outlives its attempt, but not its speaker.
CREATE TABLE anchors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    set_id INTEGER NOT NULL REFERENCES anchor_sets ON DELETE CASCADE,
    key TEXT NOT NULL,
    bucket INTEGER NOT NULL CHECK (bucket BETWEEN 1 AND 5),
    attempt_id INTEGER REFERENCES attempts ON DELETE SET NULL,
    student_id INTEGER REFERENCES students ON DELETE CASCADE,
    audio TEXT REFERENCES audio_files,
    text TEXT,
    default_score REAL NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (set_id, key)
);
CREATE INDEX anchors_attempt ON anchors (attempt_id);
CREATE INDEX anchors_student ON anchors (student_id);
CREATE INDEX anchors_audio ON anchors (audio);

-- An attempt as pages and exports see it. `result` is what counts: the teacher's word, else the machine's.
CREATE VIEW attempt_details AS
SELECT
    attempts.*,
    coalesce(assignments.class_id, students.class_id) AS class_id,
    students.name AS student_name,
    assignments.name AS assignment_name,
    scores.value AS score,
    scores.model AS score_model,
    scores.anchor_set_id AS score_anchor_set_id,
    coalesce(attempts.override, attempts.label, scores.value) AS result
FROM attempts
LEFT JOIN students ON students.id = attempts.student_id
LEFT JOIN assignments ON assignments.id = attempts.assignment_id
LEFT JOIN scores ON scores.attempt_id = attempts.id;

INSERT INTO raters (name) VALUES ('Teacher');
