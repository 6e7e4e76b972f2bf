-- The seconds that a timed reading lasts, from its first word; NULL where the whole text is to be read.
ALTER TABLE assignments ADD time_limit REAL;
