ALTER TABLE classes ADD archived INTEGER NOT NULL DEFAULT 0;

-- One who has left a class is set no more work there, and what they did stays theirs.
ALTER TABLE enrolments ADD has_left INTEGER NOT NULL DEFAULT 0;

-- The last moment at which a take is on time.
ALTER TABLE assignments ADD due REAL;

-- It is for `chosen_students` alone, even once all of those have been deleted.
ALTER TABLE assignments ADD is_for_some INTEGER NOT NULL DEFAULT 0;
CREATE TABLE chosen_students (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    UNIQUE (assignment_id, student_id)
);
CREATE INDEX chosen_students_student ON chosen_students (student_id);

-- NULL where `recorded` says whether a take was in time. A loose file's time may be that of its download.
ALTER TABLE takes ADD timing TEXT;
UPDATE takes SET timing = 'unknown' WHERE file_name != '' AND file_name NOT LIKE '%.fluency-handin';

-- The assignment that a take first came in for, where importing its file again must not add it.
ALTER TABLE takes ADD moved_from INTEGER REFERENCES assignments ON DELETE SET NULL;
CREATE INDEX takes_moved_from ON takes (moved_from) WHERE moved_from IS NOT NULL;
