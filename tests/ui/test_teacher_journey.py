"""From a roster and a zip to exported scores that follow the teacher, through the window alone."""

from itertools import cycle

import numpy as np

from fluency_desktop.audio.decode import decode
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.training.corpora import speechocean
from tests.classroom import FORMATS, csv_rows, download, encoded, moodle
from tests.made_up_class import NAMES
from tests.ui.desk_helpers import note_what_plays, press
from tests.ui.teacher import answer_dialogs, choose_path, pick, preview_import

STUDENTS = [*NAMES, *(f"{NAMES[n].split()[0]} {NAMES[-1 - n].split()[1]}" for n in range(14))]


def class_recordings(corpora):
    """A take for each student, by different speakers, spread over four of the experts' whole ranks."""
    takes, chosen = speechocean(corpora, "train"), []
    for rating in (4, 6, 8, 10):
        for _ in range(len(STUDENTS) // 4):
            speakers, texts = {take.speaker for take in chosen}, {take.text for take in chosen}
            chosen.append(
                next(
                    t
                    for t in takes
                    if t.rating == rating and t.speaker not in speakers and t.text not in texts
                )
            )
    return dict(zip(STUDENTS, chosen, strict=True))


def test_roster_zip_review_label_anchors_export(
    window, context, open_page, settle, qtbot, monkeypatch, tmp_path, corpora
):
    recordings = class_recordings(corpora)
    # The simulated teacher is one point stricter than the corpus's experts.
    teacher = {name: int(take.mos) - 1 for name, take in recordings.items()}
    note_what_plays(context, monkeypatch)
    answer_dialogs(qtbot, monkeypatch)

    (tmp_path / "7B.csv").write_text("\n".join(["Name", *STUDENTS]), encoding="utf-8")
    window.open_files([tmp_path / "7B.csv"])
    settle()
    files = {
        moodle(name, number, f"reading.{kind}"): encoded(decode(take.path), kind)
        for number, ((name, take), kind) in enumerate(zip(recordings.items(), cycle(FORMATS)), 100)
    }
    texts = [take.text for take in recordings.values()]
    view = preview_import(window, settle, [download(tmp_path / "Week 1.zip", files)], "7B", "Week 1", texts)
    view.import_button.click()
    settle()
    before = {take.student_name: take.score for take in list_takes(context.library) if take.score}
    assert len(before) >= len(STUDENTS) - 4

    review = open_page("review")
    assert len(review.take_list.takes.ids) == len(STUDENTS)
    commented = review.detail.take.student_name
    qtbot.keyClicks(review.detail.comment, "Keep going")

    guide = open_page("label")
    guide.welcome.start.click()
    settle()
    queue = guide.desk.queue
    for _ in range(30):
        qtbot.waitUntil(lambda: queue.current is not None, timeout=60_000)
        press(qtbot, str(teacher[queue.current.take.student_name]))
    settle()
    labelled = {take.student_name for take in list_takes(context.library) if take.label}
    assert len(labelled) == 30

    guide.strip.next.click()
    settle()
    assert guide.preview.panel.verdict.text().startswith("Recommended")
    guide.preview.use.click()
    settle()

    choose_path(monkeypatch, save_file=tmp_path / "scores.csv")
    pick(open_page("grades").export_button, "CSV, a row a take")
    settle()
    rows = {row["student"]: row for row in csv_rows(tmp_path / "scores.csv")}
    assert rows[commented]["comment"] == "Keep going"
    assert {name: float(rows[name]["score"]) for name in labelled} == {
        name: teacher[name] for name in labelled
    }
    others = before.keys() - labelled
    gap_before = np.mean([abs(before[name] - teacher[name]) for name in others])
    gap_after = np.mean([abs(float(rows[name]["score"]) - teacher[name]) for name in others])
    print(
        f"\nGap to the teacher on {len(others)} unlabelled speakers: {gap_before:.2f}, then {gap_after:.2f}"
    )
    assert gap_after < 0.7 * gap_before
