import msgspec
import pytest

from fluency_desktop.analysis.analyse import analyse_file
from fluency_desktop.library.classes.assignments import add_assignment, delete_assignment
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.sentences import StoredSentence, save_assignment_sentences
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.storage.names import new_uid
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import practice
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.drafts import Draft, Drafts
from fluency_desktop.library.takes.practice import Exercise
from fluency_desktop.library.takes.records import NewTake, add_takes

EXERCISE = Exercise(StoredSentence(bucket_example(5).text))


@pytest.fixture
def library():
    with Library() as library:
        yield library


def save(library, learner, bucket, recorded=0.0, exercise=EXERCISE, **more):
    path = bucket_example(bucket).path
    analysis = analyse_file(path, exercise.prompt())
    return practice.save_practice(
        library, learner, exercise, path, analysis, uid=new_uid(), recorded=recorded, **more
    )


def test_the_first_take_makes_a_profile_and_later_ones_join_it(library):
    assert save(library, None, 5) == save(library, None, 4)
    assert [learner.name for learner in practice.list_learners(library)] == ["Me"]


def test_best_and_latest_leave_out_the_demo_played_back(library):
    learner = save(library, None, 3, recorded=1)
    save(library, learner, 1, recorded=2)
    save(library, learner, 5, recorded=3, flag=Flag.PLAYED_BACK)
    first, second, copied = takes = practice.history(library, learner)
    standings = practice.standings(takes)
    assert standings[EXERCISE.text] == practice.Standing(second, first.score, 2)
    assert copied.score is None
    assert practice.take_before(library, learner, EXERCISE.text, 9)[0] == second.score
    weakest = practice.exercises_of(library, practice.Collection(practice.WEAKEST, ""), standings)
    assert [exercise.text for exercise in weakest] == [EXERCISE.text]


def test_a_learners_history_leaves_out_work_handed_in_to_a_class(library):
    school_class, path = add_class(library, "7B"), bucket_example(5).path
    student, work = (
        add_student(library, school_class.id, "Ana"),
        add_assignment(library, school_class.id, "Week 1"),
    )
    analysis = analyse_file(path, EXERCISE.prompt())
    add_takes(library, [NewTake(audio=path, analysis=analysis, student_id=student.id, assignment_id=work.id)])
    save(library, student.id, 4)
    assert len(practice.history(library, student.id)) == 1


def test_a_take_is_kept_when_its_homework_was_deleted_meanwhile(library):
    homework = add_assignment(library, None, "Week 1")
    [sentence] = save_assignment_sentences(library, homework.id, [EXERCISE.sentence])
    delete_assignment(library, homework.id)
    learner = save(library, None, 5, exercise=Exercise(sentence, homework.id))
    assert [found.text for found in practice.history(library, learner)] == [EXERCISE.text]


def test_only_drafts_with_sound_and_a_living_learner_are_offered_back(library):
    drafts = Drafts(library.home)
    kept, torn, empty, orphan = (Draft(EXERCISE, learner) for learner in (None, None, None, 99))
    for draft in (kept, torn, empty, orphan):
        drafts.begin(draft)
        drafts.audio(draft).write_bytes(bytes(24 if draft is empty else 64_000))
    drafts.audio(torn).with_suffix(".json").write_text('{"exer')
    found = {draft.uid: draft.exercise for draft in drafts.interrupted(library)}
    assert found == {kept.uid: EXERCISE, torn.uid: Exercise(None)}
    assert len(list(drafts.folder.iterdir())) == 4


def test_a_draft_of_the_first_release_keeps_the_teachers_demo(library):
    text = 'Say "model_audio": twice.'
    demo = {"status": "scored", "model": "first", "message": "", "duration": 2.5, "text": text}
    sentence = {"text": text, "said_as": {"0": "sei"}, "model_audio": "a.flac", "model_analysis": demo}
    stored = {"exercise": {"sentence": sentence}, "learner": None, "uid": "old", "recorded": 5, "version": 1}
    drafts = Drafts(library.home)
    drafts.folder.mkdir()
    (drafts.folder / "old.json").write_bytes(msgspec.json.encode(stored))
    (drafts.folder / "old.au").write_bytes(bytes(64_000))
    [found] = (draft.exercise.sentence for draft in drafts.interrupted(library))
    assert (found.text, found.said_as, found.demo_audio) == (text, {0: "sei"}, "a.flac")
    assert found.demo_analysis.duration == 2.5
