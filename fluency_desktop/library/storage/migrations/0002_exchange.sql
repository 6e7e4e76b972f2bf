-- What other systems call a student. Moodle's id holds for one assignment only.
CREATE TABLE student_aliases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    assignment_id INTEGER REFERENCES assignments ON DELETE CASCADE,
    kind TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX student_aliases_student ON student_aliases (student_id);
CREATE INDEX student_aliases_assignment ON student_aliases (assignment_id);

CREATE TABLE grade_rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL UNIQUE REFERENCES assignments ON DELETE CASCADE,
    rules TEXT NOT NULL
);

-- The teacher's answer about a held student. It lapses when `situation` no longer describes the work.
CREATE TABLE grade_decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    situation TEXT NOT NULL,
    choice TEXT NOT NULL,
    score REAL,
    UNIQUE (assignment_id, student_id)
);
CREATE INDEX grade_decisions_student ON grade_decisions (student_id);

-- Every grade that was ever exported; a student's last row is the one that stands.
CREATE TABLE exported_grades (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    score REAL NOT NULL,
    grade TEXT NOT NULL,
    exported REAL NOT NULL
);
CREATE INDEX exported_grades_assignment ON exported_grades (assignment_id);
CREATE INDEX exported_grades_student ON exported_grades (student_id);

-- The machine's word on a take when its grade was exported. Grades use it, whatever anchors or model follow.
CREATE TABLE kept_scores (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attempt_id INTEGER NOT NULL UNIQUE REFERENCES attempts ON DELETE CASCADE,
    text TEXT,
    status TEXT NOT NULL,
    score REAL,
    model TEXT NOT NULL,
    anchors TEXT NOT NULL
);
