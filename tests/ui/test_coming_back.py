from fluency_desktop.analysis.worker import Worker
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.takes.records import get_take
from tests.made_up_practice import practise

STARTER, STORIES = (found.texts for found in bundled_sets()[:2])


def test_stars_a_new_best_the_next_level_and_her_first_reading(
    window, context, open_page, settle, monkeypatch
):
    monkeypatch.setattr(Worker, "warm_up", lambda _: None)
    monkeypatch.setattr("fluency_desktop.ui.pages.practice.services.demo_sound", lambda *_: None)
    library, cheers = context.library, []
    context.notified.connect(lambda text, _: cheers.append(text))
    her = add_student(library, None, "Mina").id
    context.prefer(learner=her)
    first = practise(library, her, 2, STARTER[0], days_ago=3)
    page = open_page("practice")

    def read(texts):
        latest = [practise(library, her, 4.5, text) for text in texts][-1]
        page.refresh()
        settle()
        return latest

    latest = read(STARTER[:1])
    assert page.picker.today.label.text() == "1 of 5 today"
    read(STARTER[1:5])
    assert cheers == ["A new best for this text!", "You have all your stars for today!"]
    page.picker.for_me_button.click()
    settle()
    assert page.practice.lesson.exercise.text == STORIES[0]

    progress = open_page("progress")
    assert [side.play.path for side in (progress.pair.first, progress.pair.latest)] == [
        library.audio.path(get_take(library, take).audio) for take in (first, latest)
    ]
    assert (progress.pair.gain.text()[:2], progress.week.days[-1][0].share) == ("+2", 1)
    assert progress.sentences.select_first(lambda standing: standing.count == 1)
    assert progress.pair.again_button.isVisible() and progress.pair.latest.isHidden()
