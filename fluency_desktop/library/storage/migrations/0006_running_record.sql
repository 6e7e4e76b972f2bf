-- When the teacher last changed her marks on the take's words; NULL while it has none.
ALTER TABLE takes ADD marked REAL;
-- The words that `word_marks` and `last_word` count in, as a JSON list. By them a mark finds its word in an edited text.
ALTER TABLE takes ADD marked_words TEXT;
-- Where she says that the reading ended; NULL leaves that to the app.
ALTER TABLE takes ADD last_word INTEGER;

ALTER TABLE kept_scores ADD marked REAL;
