-- Of each take that a class handed in. `words` is the whole fingerprint, as little-endian 64-bit integers,
-- and `keys` is the part of it by which it is found, as a JSON object of words by frame.
CREATE TABLE fingerprints (
    take_id INTEGER PRIMARY KEY REFERENCES takes ON DELETE CASCADE,
    class_id INTEGER NOT NULL,
    words BLOB NOT NULL,
    keys TEXT NOT NULL
);

-- An index of `keys`. The triggers keep it through deletions, undo and repair; a row is never updated.
CREATE TABLE sound_keys (
    class_id INTEGER NOT NULL,
    word INTEGER NOT NULL,
    take_id INTEGER NOT NULL,
    frame INTEGER NOT NULL,
    PRIMARY KEY (class_id, word, take_id)
) WITHOUT ROWID;

CREATE TRIGGER add_sound_keys AFTER INSERT ON fingerprints BEGIN
    INSERT OR IGNORE INTO sound_keys SELECT new.class_id, value, new.take_id, key FROM json_each(new.keys);
END;

CREATE TRIGGER drop_sound_keys AFTER DELETE ON fingerprints BEGIN
    DELETE FROM sound_keys
    WHERE class_id = old.class_id AND word IN (SELECT value FROM json_each(old.keys)) AND take_id = old.take_id;
END;
