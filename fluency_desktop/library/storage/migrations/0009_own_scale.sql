-- What a set has learned from labels that it does not hold, as JSON: it was imported, or their speakers deleted.
ALTER TABLE anchor_sets ADD scale BLOB;
-- `rating` is the teacher's, in a set learned from labels. `settled` anchors have already moved `scale`,
-- or place their buckets themselves in a set without one, as all did before.
ALTER TABLE anchors ADD rating REAL;
ALTER TABLE anchors ADD settled INTEGER NOT NULL DEFAULT 0;
UPDATE anchors SET settled = 1;

-- The labels that a set learned from besides its anchors, as they stood then. Like an anchor, each outlives its
-- take, but not its speaker. It keeps no audio and no text.
CREATE TABLE set_labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    set_id INTEGER NOT NULL REFERENCES anchor_sets ON DELETE CASCADE,
    take_id INTEGER REFERENCES takes ON DELETE SET NULL,
    student_id INTEGER REFERENCES students ON DELETE CASCADE,
    rating REAL NOT NULL CHECK (rating BETWEEN 1 AND 5),
    default_score REAL NOT NULL,
    model TEXT NOT NULL,
    version TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX set_labels_set ON set_labels (set_id);
CREATE INDEX set_labels_take ON set_labels (take_id);
CREATE INDEX set_labels_student ON set_labels (student_id);
