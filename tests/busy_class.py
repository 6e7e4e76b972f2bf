"""A made-up class to which a teacher has done a bit of everything, and all that she would see of a class."""

from datetime import date

from msgspec.structs import asdict, replace

from fluency_desktop.analysis.records import Span
from fluency_desktop.analysis.running_record import WordMark
from fluency_desktop.library.classes import assignments, students
from fluency_desktop.library.classes.aliases import Alias, AliasKind, add_alias
from fluency_desktop.library.classes.sentences import sentences_of_assignment
from fluency_desktop.library.grading.grades import decide, grade_sheet, record_export
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.growth.goals import Goal, Goals, set_goal
from fluency_desktop.library.takes import labels, records, word_marks
from fluency_desktop.library.takes.roll import load_roll, set_absent
from tests.made_up_class import add_class_with_takes, analysis_near, sound

JUNE = 1_624_000_000.0


def add_busy_class(library):
    group = add_class_with_takes(library, [2, 3, 4, 5])
    (amara, bao, carlos, dara), takes = group.students, group.takes
    students.update_student(library, replace(amara, number="4217", email="amara@example.org"))
    add_alias(library, bao.id, Alias(AliasKind.MOODLE, "1042"), group.week)
    records.set_override(library, takes[1], 4.5)
    records.set_comment(library, takes[1], "Well read")
    labels.set_label(library, takes[2], 1, 4)
    word_marks.mark_words(library, takes[2], [2], WordMark.TOLD)
    records.note_copy(library, takes[3], Span(0, 1), takes[1], Span(0, 1))
    decide(library, group.week, grade_sheet(library, group.week).grades[3:], Choice.OWN_SCORE, 3)
    record_export(library, sheet := grade_sheet(library, group.week), sheet.grades)

    timed = assignments.assign_sentences(library, group.id, "One minute", group.sentences)
    assignments.set_time_limit(library, timed.id, 60)
    assignments.set_due(library, timed.id, date(2021, 3, 15))
    assignments.choose_students(library, timed.id, [student.id for student in group.students[:3]])
    [sentence] = sentences_of_assignment(library, timed.id)
    where = {"assignment_id": timed.id, "sentence_id": sentence.id}
    later = [
        records.NewTake(audio=sound(90 + s.id), analysis=analysis_near(3), student_id=s.id, **where)
        for s in (amara, bao)
    ]
    group.later_takes = records.add_takes(library, later)
    decide(library, timed.id, grade_sheet(library, timed.id).grades[:1], Choice.OWN_SCORE, 4)
    set_absent(library, timed.id, carlos.id, True)
    set_goal(library, Goal(group.id, None, JUNE, words_a_minute=100, us_grade=3))
    set_goal(library, Goal(group.id, bao.id, JUNE, words_a_minute=80))
    students.leave_class(library, [dara.id], group.id)
    return group


def _without_ids(record):
    fields = {name: value for name, value in asdict(record).items() if name != "id" and name[-3:] != "_id"}
    return {name: round(value, 3) if isinstance(value, float) else value for name, value in fields.items()}


def as_shown(library, class_id):
    """It is the same in any library that holds the class."""
    listed = assignments.list_assignments(library, class_id)
    grades = [grade for found in listed for grade in grade_sheet(library, found.id).grades]
    takes = records.list_takes(library, class_id=class_id)
    goals = [Goals(library).in_force(class_id, s.id) for s in students.list_students(library, class_id)]
    return {
        "students": [(s.name, s.number, s.email) for s in students.list_students(library, class_id)],
        "left": [(s.name, s.number) for s in students.former_students(library, class_id)],
        "assignments": [*map(_without_ids, listed)],
        "texts": [s.text for found in listed for s in sentences_of_assignment(library, found.id)],
        "takes": [*map(_without_ids, takes)],
        "marks": [word_marks.running_record(library, take.id).marks for take in takes],
        "grades": [(g.student.name, g.score, g.text, g.is_held, g.would_change, g.is_late) for g in grades],
        "absent": [t.student.name for a in listed for t in load_roll(library, a.id).turns if t.is_absent],
        "goals": [goal and _without_ids(goal) for goal in goals],
        "exported": {grade.student.name: grade.text for grade in grades if grade.exported},
    }
