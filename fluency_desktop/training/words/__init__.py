"""Trains what tells a right word from a wrong one: the speller, and the judge that weighs its evidence."""
