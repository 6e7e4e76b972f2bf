"""Copies, the app's own voices and files that are cut off, from the import to the exported grade."""

from contextlib import closing

import numpy as np
import pytest

from fluency_desktop.analysis.measuring import measure
from fluency_desktop.analysis.records import Span
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE, excerpt
from fluency_desktop.audio.stretch import slowed
from fluency_desktop.concerns import Concern
from fluency_desktop.exchange.exporting.results import export_results
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import Answer, plan_import
from fluency_desktop.exchange.importing.run import run_import
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.takes.measuring import choose_stretch
from fluency_desktop.library.takes.places import places_of
from fluency_desktop.library.takes.records import delete_takes, get_analysis, list_takes, set_student
from fluency_desktop.library.upkeep.erasure import erase, plan_student_erasure
from fluency_desktop.training import rooms, sounds
from fluency_desktop.training.corpora import accent_archive
from tests.classroom import TEXTS, csv_rows, demo, download, encoded, reading, spoken
from tests.made_up_class import NAMES
from tests.speech import TEXT, example, heard, silence


@pytest.fixture
def bring(library, tmp_path):
    def run(files, texts=TEXTS[:1], assignment="Week 1", group="7B"):
        with closing(Delivery([download(tmp_path / "d.zip", files)])) as delivery:
            plan = plan_import(library, delivery, group, assignment)
            for sender in plan.questions():
                sender.answer = Answer.NEW_STUDENT
            return run_import(library, plan, [*map(StoredSentence, texts)]).assignment.id

    return run


@pytest.fixture
def exported(library, tmp_path):
    def run(assignment_id):
        """The concerns of each student whose grade is blank."""
        export_results(library, [grade_sheet(library, assignment_id)], tmp_path / "g.csv", by_student=True)
        rows = csv_rows(tmp_path / "g.csv")
        assert all(bool(row["grade"]) != bool(row["note"].startswith("Held")) for row in rows)
        return {row["student"]: row["concerns"].split() for row in rows if not row["grade"]}

    return run


def copied(library):
    return [take.student_name for take in list_takes(library) if Concern.COPY in take.found]


def places(library, take, concern):
    return places_of(library, take, get_analysis(library, take.id), [concern])


def in_a_room(samples):
    random = np.random.default_rng(0)
    played = rooms.reverberant(rooms.telephone(samples), 0.3, 6, random)
    return rooms.mixed(played, sounds.noise(len(played), random), 25)


BOTH = {"Ann Lee": ["copy"], "Bo Ek": ["copy"]}
DISGUISES = {
    "the same file": lambda _: reading(),
    "retagged": lambda _: reading() + b"LIST\x0e\0\0\0INFOIART\x02\0\0\0B\0",
    "MP3": lambda samples: encoded(samples, "mp3"),
    "Opus, then AAC": lambda samples: encoded(rooms.opus(samples, 12_000), "m4a"),
    "trimmed by 0.1 s": lambda samples: encoded(samples[RATE // 10 : -RATE // 10]),
    "padded and quieter": lambda samples: encoded(np.concatenate([silence(1.234), samples / 20]), "webm"),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_classmates_file_holds_both_grades(bring, exported, disguise):
    copy = DISGUISES[disguise](decode(reading()))
    week = bring({"Ann Lee/a.wav": reading(), "Bo Ek/b.wav": copy, "Cy Fox/c.wav": reading(seed=1)})
    assert exported(week) == BOTH


def test_among_real_readers_of_one_paragraph_only_the_copy_is_found(corpora, library, bring, exported):
    readers = [take for take, _ in accent_archive(corpora)[:3]]
    files = {f"{name}/a.opus": take.path.read_bytes() for name, take in zip(NAMES, readers, strict=False)}
    files["Zed Zorn/a.mp3"] = encoded(decode(readers[0].path)[RATE // 10 :] / 2, "mp3")
    held = exported(bring(files, [readers[0].text]))
    assert {name for name in held if "copy" in held[name]} == set(copied(library)) == {NAMES[0], "Zed Zorn"}


def test_one_child_twice_is_no_copy_until_a_take_turns_out_to_be_anothers(library, bring):
    files = {
        "Ann Lee/a.wav": reading(),
        "Ann Lee/b.mp3": reading(kind="mp3"),
        "Ann Lee/c.wav": reading(seed=1),
    }
    bring(files | {"Bo Ek/a.wav": reading(seed=2)})
    assert copied(library) == []
    takes = {(take.student_name, take.file_name): take for take in list_takes(library)}
    set_student(library, takes["Ann Lee", "b.mp3"].id, takes["Bo Ek", "a.wav"].student_id)
    assert sorted(copied(library)) == ["Ann Lee", "Bo Ek"]


def test_every_take_is_held_where_many_hand_in_one_recording(library, bring):
    names = [*["Ann Lee"] * 5, *NAMES[10:14]]
    bring({f"{name}/{n}.wav": encoded(spoken(0) * (1 - n / 20)) for n, name in enumerate(names)})
    assert sorted(copied(library)) == sorted(names)


@pytest.mark.parametrize(
    "has_fingerprint", [True, False], ids=["as stored now", "as release 0.1.0 stored it"]
)
def test_a_copy_from_an_earlier_assignment_is_held_and_the_returned_grade_stays(
    library, bring, exported, has_fingerprint
):
    first = bring({"Ann Lee/a.wav": reading()})
    assert exported(first) == {}
    if not has_fingerprint:
        with library.operation() as operation:
            operation.execute("DELETE FROM fingerprints")
    second = bring(
        {"Ann Lee/a.wav": reading(seed=1), "Bo Ek/b.mp3": reading(kind="mp3")}, assignment="Week 2"
    )
    assert exported(second) == {"Bo Ek": ["copy"]}
    assert grade_sheet(library, first).grades[0].step


def test_other_classes_are_not_searched(library, bring):
    bring({"Ann Lee/a.wav": reading()})
    bring({"Bo Ek/a.wav": reading()}, group="8C")
    assert copied(library) == []


def test_a_copied_part_of_a_passage_is_placed_in_both_takes(library, bring):
    own, borrowed = spoken(0), spoken(1, 2)
    files = {
        "Ann Lee/a.wav": encoded(np.concatenate([spoken(0, seed=5), borrowed])),
        "Bo Ek/a.wav": encoded(np.concatenate([silence(1), own, borrowed])),
    }
    bring(files, [" ".join(TEXTS)])
    ann, bo = sorted(list_takes(library), key=lambda take: take.student_name)
    [place] = places(library, bo, Concern.COPY)
    assert place.twin == ann
    assert place.span.start == pytest.approx(1 + len(own) / RATE, abs=0.6)
    assert place.span.end == pytest.approx(bo.duration, abs=0.9)
    assert place.twins_span.start == pytest.approx(place.span.start - 1, abs=0.05)


def test_two_who_play_the_demo_first_are_neither_copies_nor_synthetic(library, bring):
    files = {
        f"{name}/a.wav": encoded(np.concatenate([demo(0), silence(0.5), slowed(spoken(0, seed=seed))]))
        for seed, name in enumerate(BOTH)
    }
    bring(files, texts=[])
    bring(files)
    assert not {Concern.COPY, Concern.SYNTHETIC_VOICE} & {
        c for take in list_takes(library) for c in take.found
    }


def test_a_stretch_that_is_the_learners_own_is_no_copy(library, bring):
    own = spoken(0, seed=3)
    bring({"Ann Lee/a.wav": reading(), "Bo Ek/b.wav": encoded(np.concatenate([own, decode(reading())]))})
    bo = next(take for take in list_takes(library) if take.student_name == "Bo Ek")
    choose_stretch(library, bo.id, Span(len(own) / RATE, bo.duration), measure)
    assert len(copied(library)) == 2
    choose_stretch(library, bo.id, Span(0, len(own) / RATE), measure)
    assert copied(library) == []


def test_the_index_follows_undo_and_forgets_a_deleted_student(library, bring):
    def indexed():
        return library.column("SELECT DISTINCT take_id FROM sound_keys ORDER BY 1")

    bring({"Ann Lee/a.wav": reading(), "Bo Ek/b.mp3": reading(kind="mp3")})
    library.undo()
    assert indexed() == []
    library.redo()
    ann, bo = sorted(list_takes(library), key=lambda take: take.student_name)
    delete_takes(library, [ann.id])
    assert indexed() == [bo.id]
    library.undo()
    assert (indexed(), len(copied(library))) == (sorted([ann.id, bo.id]), 2)
    words = library.value("SELECT words FROM fingerprints WHERE take_id = ?", [ann.id]).strip(b"\0")[:64]
    erase(library, plan_student_erasure(library, ann.student_id))
    assert indexed() == library.column("SELECT take_id FROM fingerprints") == [bo.id]
    assert [place.twin for place in places(library, bo, Concern.COPY)] == [None]
    assert not any(words in path.read_bytes() for path in library.home.rglob("*.sqlite*"))


@pytest.mark.parametrize(
    "change", [lambda samples: samples, slowed, in_a_room], ids=["file", "slow", "played"]
)
@pytest.mark.parametrize(
    ("voice", "text"), [(lambda: demo(0), TEXTS[0]), (example, TEXT)], ids=["demo", "example"]
)
def test_the_apps_own_voice_is_held(bring, exported, voice, text, change):
    assert (
        "synthetic_voice"
        in exported(bring({"Ann Lee/a.mp3": encoded(change(voice()), "mp3")}, [text]))["Ann Lee"]
    )


def test_the_apps_own_voice_is_held_when_the_text_comes_later(bring, exported):
    files = {"Ann Lee/a.wav": encoded(demo(1)), "Bo Ek/b.wav": reading(1)}
    bring(files, texts=[])
    assert exported(bring(files, TEXTS[1:2])) == {"Ann Lee": ["synthetic_voice"]}


def test_one_synthetic_sentence_in_a_passage_is_placed(library, bring):
    first, middle = spoken(0), demo(1)
    bring({"Ann Lee/a.wav": encoded(np.concatenate([first, middle, spoken(2)]))}, [" ".join(TEXTS)])
    [take] = list_takes(library)
    [place] = places(library, take, Concern.SYNTHETIC_VOICE)
    assert Concern.SYNTHETIC_VOICE in take.found
    assert place.span.start == pytest.approx(len(first) / RATE, abs=0.4)
    assert place.span.duration == pytest.approx(len(middle) / RATE - 0.8, abs=0.4)


@pytest.mark.parametrize("kind", ["wav", "flac", "mp3", "webm"])
def test_a_truncated_file_is_held_even_with_all_its_words(library, bring, exported, kind):
    whole = encoded(np.concatenate([spoken(0), spoken(1)]), kind)
    assert "cut_off" in exported(bring({f"Ann Lee/a.{kind}": whole[: len(whole) * 6 // 10]}))["Ann Lee"]
    [take] = list_takes(library)
    assert places(library, take, Concern.CUT_OFF)[0].span.end == pytest.approx(take.duration, abs=0.01)


@pytest.mark.parametrize("kind", ["wav", "m4a"])
def test_a_recording_stopped_in_its_last_word_is_held_but_not_one_stopped_after_it(bring, exported, kind):
    ann, bo = spoken(0, seed=0), spoken(0, seed=1)
    last, end = heard(ann, TEXTS[0]).words[-1], heard(bo, TEXTS[0]).reading.end
    files = {
        f"Ann Lee/a.{kind}": encoded(excerpt(ann, 0, last.start + 0.15), kind),
        f"Bo Ek/b.{kind}": encoded(excerpt(bo, 0, end + 0.03), kind),
    }
    assert exported(bring(files)) == {"Ann Lee": ["cut_off"]}
