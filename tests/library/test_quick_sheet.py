import random
from dataclasses import fields
from datetime import date

import pytest
from msgspec.structs import replace

from fluency_desktop.library.classes.assignments import set_due
from fluency_desktop.library.grading import quick_sheet as quick
from fluency_desktop.library.grading.grades import Grade, accept_changes, decide, grade_sheet, record_export
from fluency_desktop.library.grading.rules import DEFAULT_RULES, Sentences, save_rules
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import NewTake, add_takes, delete_takes, set_aside, set_override
from fluency_desktop.messages.grades import grade_note
from tests.builders import TEXT, WEAK_MATCH
from tests.made_up_class import add_class_with_takes, analysis_near, sound

SECOND = "We walk home after school."


def facts(grade):
    listed = {
        "takes": list(grade.takes),
        "counted": list(grade.counted),
        "today": grade.today and facts(grade.today),
    }
    listed["situation"] = replace(grade.situation, takes=sorted(grade.situation.takes))
    shown = grade.is_late, grade.takes_counted, grade.would_change, grade_note(grade)
    return {field.name: getattr(grade, field.name) for field in fields(Grade)} | listed | {"shown": shown}


@pytest.mark.parametrize("seed", range(2))
def test_it_is_the_grade_sheet_whatever_the_teacher_does(library, monkeypatch, seed):
    monkeypatch.setattr(quick, "MANY_TAKES", 0)
    chance = random.Random(seed)
    group = add_class_with_takes(library, [chance.uniform(1, 5) for _ in range(14)], texts=(TEXT, SECOND))

    def hand_in(student, **found):
        analysis = analysis_near(chance.uniform(1, 5), SECOND, misread=range(chance.randrange(2)), **found)
        ids = {"student_id": student.id, "assignment_id": group.week, "sentence_id": group.sentences[1].id}
        return add_takes(library, [NewTake(audio=sound(0), analysis=analysis, **ids)])[0]

    def sheet():
        return quick.quick_sheet(library, group.week)

    takes = group.takes + [hand_in(student) for student in group.students]
    rules = replace(DEFAULT_RULES, accuracy_weight=0.5, sentences=chance.choice(list(Sentences)))
    steps = [
        lambda: set_override(library, chance.choice(takes), 2.5),
        lambda: labels.set_label(library, chance.choice(takes), 1, 4),
        lambda: set_aside(library, [chance.choice(takes)]),
        lambda: delete_takes(library, [takes.pop(chance.randrange(len(takes)))]),
        lambda: hand_in(chance.choice(group.students), findings=WEAK_MATCH * chance.randrange(2)),
        lambda: decide(library, group.week, [chance.choice(sheet().grades)], Choice.OWN_SCORE, 3),
        lambda: save_rules(library, group.week, rules),
        lambda: set_due(library, group.week, date(2020, 1, 1)),
        lambda: record_export(library, sheet(), sheet().grades),
    ]
    chance.shuffle(steps)
    for step in [*steps, steps[0], lambda: accept_changes(library, group.week, sheet().moved)]:
        step()
        grades = sheet().grades
        assert [*map(facts, grades)] == [*map(facts, grade_sheet(library, group.week).grades)]
        assert any(type(grade) is not Grade for grade in grades)
