"""Copies among corpus recordings: how many are found, how many wrongly, and what finding them costs."""

import time
from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from fluency_desktop.analysis import measuring
from fluency_desktop.analysis.acoustic.fingerprint import fingerprint
from fluency_desktop.analysis.records import Span
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE
from fluency_desktop.exchange.importing import run
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.plan import Answer, plan_import
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.copies import find_copies
from fluency_desktop.library.takes.records import NewTake, add_takes
from fluency_desktop.training import rooms, sounds
from fluency_desktop.training.corpora import accent_archive, common_voice, speechocean
from tests.classroom import download, encoded, moodle
from tests.made_up_class import NAMES, add_class_with_takes, analysis_near, sound
from tests.packaging.scripts import import_module

fitting = import_module("fit_own_voices")
loudspeaker, recoded = fitting.loudspeaker, fitting.recoded


def noisy(samples, random):
    return rooms.mixed(samples, sounds.noise(len(samples), random), 15)


# Each with the share that must be found. All are trimmed by up to 0.3 s besides.
DISGUISES = {
    "A tenth of the level": (0.99, lambda samples, _: samples / 10),
    "Five times too loud": (0.99, lambda samples, _: (5 * samples / np.abs(samples).max()).clip(-1, 1)),
    "Padded": (0.99, lambda samples, random: rooms.padded(samples, 2.3, 1, random)),
    "The last third cut": (0.97, lambda samples, _: samples[: len(samples) * 2 // 3]),
    "MP3, 24 kbit/s": (0.99, lambda samples, _: recoded(samples, "mp3", "libmp3lame", 22_050, 24_000)),
    "AAC, 24 kbit/s": (0.99, lambda samples, _: recoded(samples, "adts", "aac", 22_050, 24_000)),
    "Opus, 12 kbit/s": (0.97, lambda samples, _: recoded(samples, "ogg", "libopus", RATE, 12_000)),
    "Opus, 6 kbit/s": (0.8, lambda samples, _: recoded(samples, "ogg", "libopus", 8_000, 6_000)),
    "Noise 15 dB under the voice": (0.97, noisy),
    "Played into another microphone": (0.6, loudspeaker),
}


def whole(samples):
    return fingerprint(samples, Span(0, len(samples) / RATE))


class Shelf:
    """A class that is handed fingerprints, without the time that analysis takes."""

    def __init__(self, library):
        self.library, self.group, self.seconds = library, add_class_with_takes(library, [3]), []

    def add(self, prints):
        take = NewTake(audio=sound(0), analysis=analysis_near(3), assignment_id=self.group.week)
        ids = add_takes(self.library, [take] * len(prints))
        for start in range(0, len(ids), 12):
            began = time.process_time()
            find_copies(self.library, dict(zip(ids[start : start + 12], prints[start:], strict=False)))
            self.seconds.append((time.process_time() - began) / 12)
        return ids

    def pairs(self):
        return set(self.library.query("SELECT take_id, other_id FROM copies WHERE take_id < other_id"))


@pytest.fixture
def shelf(home):
    with Library(home) as library:
        yield Shelf(library)


def test_disguised_copies_are_found(corpora, shelf):
    originals = [decode(take.path) for take in speechocean(corpora, "test")[::12]]
    random, ids, missed = np.random.default_rng(0), shelf.add([*map(whole, originals)]), []
    for name, (target, disguise) in DISGUISES.items():
        copies = shelf.add([whole(disguise(x[random.integers(4_800) :], random)) for x in originals])
        found = len(shelf.pairs() & set(zip(ids, copies, strict=True))) / len(ids)
        print(f"\n{name}: {found:.0%} of {len(ids)} found", end="")
        missed += [name] * (found < target)
        with shelf.library.operation() as operation:
            operation.execute("DELETE FROM takes WHERE id >= ?", copies[:1])
    assert not missed


def test_no_two_readers_of_one_paragraph_are_copies(corpora, shelf):
    ids = shelf.add([whole(decode(take.path)) for take, _ in accent_archive(corpora)])
    print(f"\n{len(shelf.pairs())} copies among {len(ids)} readers")
    assert not shelf.pairs()


def test_a_take_costs_little_more_in_a_large_class_and_none_is_a_copy(corpora, shelf):
    takes = [*speechocean(corpora, "test"), *speechocean(corpora, "train")]
    shelf.add([whole(decode(takes[n].path)) for n in np.random.default_rng(0).permutation(len(takes))])
    early, late = np.median(shelf.seconds[5:25]), np.median(shelf.seconds[-20:])
    print(f"\n{len(shelf.pairs())} copies among {len(takes)} takes")
    print(f"A take among 180: {early * 1e3:.2f} ms; among {len(takes)}: {late / early:.1f} times that")
    assert not shelf.pairs()
    assert late / early < 3  # comparing with every take would make it 20


@pytest.mark.parametrize("is_copied", [False, True], ids=["honest", "one file for all"])
def test_it_adds_under_a_tenth_to_an_import(corpora, home, tmp_path, monkeypatch, is_copied):
    """Five sentences from each of 30 students, or the same five from all, onto a class of 1,000 takes."""
    chosen = speechocean(corpora, "test")[::8][:150]
    files, texts, spent = {}, {}, Counter()
    for n, take in enumerate(chosen[:5] * 30 if is_copied else chosen):
        files[moodle(NAMES[n // 5], n // 5, f"{n % 5}.wav")] = data = encoded(
            decode(take.path) * (1 - n / 500)
        )
        texts[data] = [measuring.Expected(None, Prompt.from_text(take.text))]

    def measure(data, _):
        """WAV files, each with its one text, are the quickest import to add to."""
        return measuring.measure(data, texts[data])

    def timed(module, name):
        work = getattr(module, name)

        def call(*given, **named):
            began = time.process_time()
            result = work(*given, **named)
            spent[name] += time.process_time() - began
            return result

        monkeypatch.setattr(module, name, call)

    with Library(home) as library, closing(Delivery([download(tmp_path / "d.zip", files)])) as delivery:
        shelf = Shelf(library)
        shelf.add([whole(decode(take.path)) for take in common_voice(corpora, "train")[:1_000]])
        measure(data, [])
        for module, name in ((measuring, "fingerprint"), (run, "find_copies"), (run, "catch_up")):
            timed(module, name)
        timed(run, "run_import")
        plan = plan_import(library, delivery, library.value("SELECT name FROM classes"), "Week 2")
        for sender in plan.questions():
            sender.answer = Answer.NEW_STUDENT
        assert run.run_import(library, plan, measure=measure).added == 150
        assert bool(shelf.pairs()) == is_copied
    total = spent.pop("run_import")
    added = spent.total() / (total - spent.total())
    print(f"\nThe import: {total:.1f} s of processor time, to which copies add {added:.1%}: {dict(spent)}")
    assert added <= 0.1
