-- A student who was away when the class read an assignment to the teacher.
CREATE TABLE absences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    marked REAL NOT NULL,
    UNIQUE (assignment_id, student_id)
);
CREATE INDEX absences_student ON absences (student_id);
