DROP VIEW attempt_details;

-- One word for one thing.
ALTER TABLE attempts RENAME TO takes;
ALTER TABLE analyses RENAME attempt_id TO take_id;
ALTER TABLE scores RENAME attempt_id TO take_id;
ALTER TABLE labels RENAME attempt_id TO take_id;
ALTER TABLE anchors RENAME attempt_id TO take_id;
ALTER TABLE kept_scores RENAME attempt_id TO take_id;
ALTER TABLE sentences RENAME model_audio TO demo_audio;
ALTER TABLE sentences RENAME model_analysis TO demo_analysis;
DROP INDEX attempts_student;
DROP INDEX attempts_sentence;
DROP INDEX attempts_audio;
DROP INDEX anchors_attempt;
CREATE INDEX takes_student ON takes (student_id, recorded);
CREATE INDEX takes_sentence ON takes (sentence_id);
CREATE INDEX takes_audio ON takes (audio);
CREATE INDEX anchors_take ON anchors (take_id);

-- A student is a person, in any number of classes. One who is in none is a learner's own profile.
CREATE TABLE enrolments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    UNIQUE (student_id, class_id)
);
CREATE INDEX enrolments_class ON enrolments (class_id);
INSERT INTO enrolments (student_id, class_id) SELECT id, class_id FROM students WHERE class_id ORDER BY id;
DROP INDEX students_class;
ALTER TABLE students DROP class_id;

-- A teacher's finding about a word, apart from the app's, so that measuring again leaves it alone.
-- `word` counts from 0, and `text` is that word, by which the mark finds it again in an edited text.
CREATE TABLE word_marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    take_id INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE,
    word INTEGER NOT NULL,
    text TEXT NOT NULL,
    mark TEXT NOT NULL,
    created REAL NOT NULL,
    UNIQUE (take_id, word)
);

-- The seconds between which the teacher chose to score a take; NULL leaves that to the app.
ALTER TABLE takes ADD stretch_start REAL;
ALTER TABLE takes ADD stretch_end REAL;

-- `model` says which vectors can be compared; `version` whether measuring again could find anything else.
ALTER TABLE analyses ADD version TEXT NOT NULL DEFAULT '';
ALTER TABLE anchors ADD version TEXT NOT NULL DEFAULT '';
DROP INDEX analyses_model;
CREATE INDEX analyses_version ON analyses (version);

-- Codes take the place of sentences. facts.py does the same for analyses and decisions.
ALTER TABLE takes DROP message;
ALTER TABLE takes ADD reason TEXT;
ALTER TABLE takes RENAME flag TO flag_sentence;
ALTER TABLE takes ADD flag TEXT;
UPDATE takes SET flag = CASE flag_sentence
    WHEN 'This sounds like the model reading played back.' THEN 'played_back'
    WHEN 'The same recording was handed in for another student.' THEN 'copy'
    ELSE 'flagged_at_home'
END WHERE flag_sentence != '';
ALTER TABLE takes DROP flag_sentence;

-- Sets of concerns, as bits: those of the analysis, and those that the teacher has let pass.
ALTER TABLE takes DROP doubtful;
ALTER TABLE takes ADD found INTEGER NOT NULL DEFAULT 0;
ALTER TABLE takes ADD accepted INTEGER NOT NULL DEFAULT 0;
-- The teacher asked for another take in its place.
ALTER TABLE takes ADD set_aside INTEGER NOT NULL DEFAULT 0;
ALTER TABLE takes ADD words_correct INTEGER;
ALTER TABLE takes ADD words_correct_per_minute REAL;
ALTER TABLE takes ADD accuracy REAL;

-- Between these seconds a take has the sound of another. Each of the two has a row, which outlives the other.
CREATE TABLE copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    take_id INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE,
    other_id INTEGER REFERENCES takes ON DELETE SET NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    UNIQUE (take_id, other_id)
);
CREATE INDEX copies_other ON copies (other_id);

-- The set's name and version as they were at the export; NULL for the bundled anchors.
ALTER TABLE kept_scores ADD anchor_set TEXT;
ALTER TABLE kept_scores ADD anchor_set_version INTEGER;
UPDATE kept_scores SET
    anchor_set = substr(anchors, 1, length(rtrim(anchors, '0123456789')) - length(', version ')),
    anchor_set_version = substr(anchors, 1 + length(rtrim(anchors, '0123456789')))
WHERE anchors GLOB '*, version [0-9]*';
ALTER TABLE kept_scores DROP anchors;

-- With these, all that a take brought to an exported grade is kept.
ALTER TABLE kept_scores DROP text;
ALTER TABLE kept_scores ADD student_id INTEGER;
ALTER TABLE kept_scores ADD accuracy REAL;
ALTER TABLE kept_scores ADD label REAL;
ALTER TABLE kept_scores ADD override REAL;
ALTER TABLE kept_scores ADD set_aside INTEGER NOT NULL DEFAULT 0;
UPDATE kept_scores SET (student_id, label) = (SELECT student_id, label FROM takes WHERE id = take_id);

-- A grade as it was exported, with the rules and the decision of that day, or as the teacher has since updated it.
CREATE TABLE standing_grades (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    score REAL NOT NULL,
    points REAL NOT NULL,
    name TEXT NOT NULL,
    rules TEXT NOT NULL,
    decision_id INTEGER,
    UNIQUE (assignment_id, student_id)
);
CREATE INDEX standing_grades_student ON standing_grades (student_id);

-- A take as pages and exports see it. `result` is what counts: the teacher's score, else the app's.
-- Practice belongs to the class that its student joined last.
CREATE VIEW take_details AS
SELECT
    takes.*,
    coalesce(
        assignments.class_id,
        (SELECT class_id FROM enrolments WHERE student_id = takes.student_id ORDER BY id DESC LIMIT 1)
    ) AS class_id,
    students.name AS student_name,
    assignments.name AS assignment_name,
    scores.value AS score,
    scores.model AS score_model,
    scores.anchor_set_id AS score_anchor_set_id,
    coalesce(takes.override, takes.label, scores.value) AS result
FROM takes
LEFT JOIN students ON students.id = takes.student_id
LEFT JOIN assignments ON assignments.id = takes.assignment_id
LEFT JOIN scores ON scores.take_id = takes.id;
