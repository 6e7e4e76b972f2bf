-- What the class was scored with before its present anchors, to go back to. NULL: the bundled set.
ALTER TABLE classes ADD earlier_anchor_set_id INTEGER REFERENCES anchor_sets ON DELETE SET NULL;
