"""A learner's own takes, made up."""

import time

from fluency_desktop.library.takes.records import NewTake, add_takes
from tests.builders import TEXT
from tests.made_up_class import analysis_near, sound


def practise(library, learner, score, text=TEXT, days_ago=0, **fields):
    seed = library.value("SELECT count(*) FROM takes") + 1000
    take = NewTake(
        audio=sound(seed),
        analysis=analysis_near(score, text),
        student_id=learner,
        recorded=time.time() - days_ago * 86_400,
        **fields,
    )
    return add_takes(library, [take])[0]
