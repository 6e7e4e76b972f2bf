from itertools import product

import pytest

from fluency_desktop.analysis.measuring import BETWEEN_SENTENCES
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.library.classes.assignments import add_assignment, choose_students
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.grading.grades import grade_sheet, record_export
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.overview import HardWord, MissingWork, class_overview, student_progress
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    delete_takes,
    get_takes,
    list_takes,
    set_aside,
    set_comment,
    set_override,
)
from fluency_desktop.library.takes.review import Order, Selection, Show, SortBy, held_still, ordered_ids
from fluency_desktop.messages.takes import first_concern
from fluency_desktop.reasons import Reason
from tests.builders import TEXT, WEAK_MATCH
from tests.made_up_class import add_class_with_takes, analysis_near, set_analysis


def refused():
    return Analysis(Status.NO_SPEECH, current_model(), Reason.NO_SPEECH, text=TEXT)


@pytest.fixture
def group(library):
    """Amara, Bao, Carlos, Dara, Émile and Farah; Carlos is unscored and Émile doubtful."""
    group = add_class_with_takes(library, [4, 2, 3, 5, 3, 1.3])
    set_analysis(library, group.takes[2], refused(), None)
    set_analysis(library, group.takes[4], analysis_near(3, findings=WEAK_MATCH), None)
    return group


def initials(library, order=None, **choices):
    ids = ordered_ids(library, Selection(**choices), order or Order())
    return "".join(take.student_name[0] for take in get_takes(library, ids))


def test_sorting(library, group):
    assert initials(library) == "ABCDÉF"
    assert initials(library, Order(SortBy.SCORE)) == "FBÉADC"
    assert initials(library, Order(SortBy.SCORE, descending=True)) == "DAÉBFC"
    assert initials(library, Order(SortBy.RECORDED)) == "FÉDCBA"
    assert initials(library, Order(doubtful_first=True)) == "CÉABDF"


def test_filtering(library, group):
    add_class_with_takes(library, [3], "7C")
    set_comment(library, group.takes[1], "100% better")
    assert initials(library, class_id=group.id, search="amara") == "A"
    assert initials(library, search="ROUX emile") == "É"
    assert initials(library, search="%") == "B"
    assert initials(library, search="' OR 1 --") == ""
    assert initials(library, show=Show.UNSCORED) == "C"
    assert initials(library, student_id=group.students[3].id) == "D"
    assert initials(library, practice=True) == ""


def test_the_list_and_the_row_agree_on_what_needs_a_look(library):
    group, other = add_class_with_takes(library, []), labels.add_rater(library, "Sam").id
    student = add_student(library, group.id, "Ana").id
    analyses = [analysis_near(3), analysis_near(3, findings=WEAK_MATCH), refused()]
    analyses.append(Analysis(Status.SCORED, current_model(), vector=analyses[0].vector))
    with library.operation("Every kind of take"):
        for analysis, owner, flag, given, override in product(
            analyses, (student, None), (None, Flag.PLAYED_BACK), ([], [3], [1, 5]), (None, 4)
        ):
            take = NewTake(
                audio=b"x", analysis=analysis, student_id=owner, assignment_id=group.week, flag=flag
            )
            [row] = add_takes(library, [take])
            set_override(library, row, override)
            for rater, value in zip((1, other), given, strict=False):
                labels.set_label(library, row, rater, value)
    listed = set(ordered_ids(library, Selection(show=Show.TO_CHECK), Order()))
    assert listed == {take.id for take in list_takes(library) if first_concern(take)}
    assert 0 < len(listed) < 96


def test_the_overview_and_the_grades_agree_on_a_take_that_reads_several_sentences(library):
    texts = TEXT, "Then we left.", "It was late."
    group = add_class_with_takes(library, [4, 4], texts=texts)
    for take, read in zip(group.takes, (texts, texts[:2]), strict=True):
        set_analysis(library, take, analysis_near(4, BETWEEN_SENTENCES.join(read)), None)
    assert [grade.gaps for grade in grade_sheet(library, group.week).grades] == [0, 1]
    assert [(w.student, w.missing) for w in class_overview(library, group.id).missing] == [("Bao Nguyen", 1)]


def test_the_overview_counts_the_teachers_scores_missing_work_and_stumbles(library):
    group = add_class_with_takes(library, [4, 4, 4], texts=(TEXT, "Then we left."))
    add_student(library, group.id, "Zoe")
    trouble = ({"pauses": {3: 0.6}}, {"repeated": (4,), "skipped": (9,)})
    for take, fault in zip(group.takes, trouble, strict=False):
        set_analysis(library, take, analysis_near(4, **fault), group.sentences[0].id)
    second = NewTake(
        audio=b"x",
        analysis=refused(),
        student_id=group.students[0].id,
        assignment_id=group.week,
        sentence_id=group.sentences[1].id,
    )
    add_takes(library, [second])
    set_override(library, group.takes[2], 1)
    overview = class_overview(library, group.id)
    assert (overview.takes, overview.to_check, overview.handed_in, overview.students) == (4, 1, 3, 4)
    assert overview.distribution == {1: 1, 2: 0, 3: 0, 4: 2, 5: 0}
    assert overview.mean == pytest.approx(3, abs=0.2)
    assert overview.stumbles == [HardWord("small", 2)]
    assert overview.missing == [
        MissingWork("Bao Nguyen", "Week 1", 1),
        MissingWork("Carlos Ibáñez", "Week 1", 1),
        MissingWork("Zoe", "Week 1", 0),
    ]


def test_progress_follows_the_assignments_and_leaves_practice_out(library):
    group = add_class_with_takes(library, [2, 4])
    week, student = add_assignment(library, group.id, "Week 2").id, group.students[0].id
    takes = [
        NewTake(audio=b"x", analysis=analysis_near(score), student_id=student, assignment_id=assignment)
        for score, assignment in ((3, week), (5, None))
    ]
    add_takes(library, takes)
    first, second = student_progress(library, group.id)
    assert (first.takes, first.practice_takes, second.change) == (2, 1, None)
    assert first.change == pytest.approx(1, abs=0.3)
    assert first.results[0].class_mean == pytest.approx(3, abs=0.3)


def test_a_take_that_was_set_aside_is_in_no_figure_of_its_class(library):
    group = add_class_with_takes(library, [4, 2])
    for take, score in zip(group.takes, [4, 2], strict=True):
        set_analysis(library, take, analysis_near(score, misread=[1]), group.sentences[0].id)
        set_override(library, take, score)
    set_aside(library, group.takes[1:])
    overview, (amara, bao) = class_overview(library, group.id), student_progress(library, group.id)
    assert (overview.mean, overview.takes, overview.handed_in, overview.distribution[2]) == (4, 1, 1, 0)
    assert (overview.stumbles, overview.missing) == ([], [MissingWork("Bao Nguyen", "Week 1", 0)])
    assert (amara.results[0].class_mean, bao.results) == (4, [])


def test_work_is_expected_from_an_assignments_own_students_and_stays_with_one_who_left(library):
    group = add_class_with_takes(library, [4, 2, 3])
    amara, bao, _ = group.students
    extra = add_assignment(library, group.id, "Extra").id
    choose_students(library, extra, [amara.id, bao.id])
    sheet = grade_sheet(library, group.week)
    record_export(library, sheet, sheet.grades)
    with library.operation() as operation:
        operation.execute("UPDATE enrolments SET has_left = 1 WHERE student_id = ?", [bao.id])
    assert [grade.text for grade in grade_sheet(library, group.week).grades] == ["80", "40", "60"]
    assert [grade.student for grade in grade_sheet(library, extra).grades] == [amara]
    assert class_overview(library, group.id).missing == [MissingWork(amara.name, "Extra", 0)]
    assert [class_overview(library, group.id, each).students for each in (extra, group.week)] == [1, 3]
    assert [progress.student for progress in student_progress(library, group.id)] == group.students


def test_a_list_holds_still_but_for_what_is_deleted_or_new(library):
    a, b, c, d, e = add_class_with_takes(library, [3] * 5).takes
    delete_takes(library, [b])
    assert held_still(library, [a, b, c], [e, c, d]) == [e, a, c, d]
    assert held_still(library, [a, c], [c, a]) == [a, c]
