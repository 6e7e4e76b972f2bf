"""The “Grade like me” page: labelling takes by ear, using the scale that they give, and raters’ agreement."""
