"""From a text to its words, their spoken forms and their phones."""
