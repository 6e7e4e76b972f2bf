-- What a class aims at, or with `student_id` one of its students instead. NULL sets no goal for that figure.
CREATE TABLE goals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    student_id INTEGER REFERENCES students ON DELETE CASCADE,
    due REAL NOT NULL,
    words_a_minute REAL,
    accuracy REAL,
    fluency REAL,
    us_grade INTEGER, -- whose medians are shown
    first_month INTEGER NOT NULL, -- of the school year, from 1
    UNIQUE (class_id, student_id)
);
CREATE INDEX goals_student ON goals (student_id);

-- A student's takes for an assignment are summed up without being sorted first.
CREATE INDEX takes_work ON takes (assignment_id, student_id);
