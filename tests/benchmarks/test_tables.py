"""Reading a class list and filling a worksheet take time in proportion to the students."""

import timeit
from itertools import islice, product
from string import ascii_lowercase

from msgspec.structs import replace

from fluency_desktop.exchange.exporting.gradebooks import fill, open_gradebook
from fluency_desktop.exchange.formats.rosters import parse_roster
from fluency_desktop.library.classes.students import update_student
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.storage.store import Library
from tests.gradebook_files import SITES, worksheet
from tests.made_up_class import add_class_with_takes

SIZES = 30, 2_000


def names(count):
    return [f"Ann L{''.join(letters)}" for letters in islice(product(ascii_lowercase, repeat=3), count)]


def assert_in_proportion(what, actions):
    small, large = (min(timeit.repeat(action, number=1, repeat=3)) for action in actions)
    print(f"\n{what}: {small * 1000:.0f} ms for {SIZES[0]} students, {large * 1000:.0f} ms for {SIZES[1]}")
    assert large / small <= 2 * SIZES[1] / SIZES[0]


def test_a_class_list():
    texts = ("\n".join(f"{name},{1000 + n},F" for n, name in enumerate(names(size))) for size in SIZES)
    assert_in_proportion("A class list", [lambda text=text: parse_roster(text) for text in texts])


def test_a_worksheet(home, tmp_path):
    def filling(size):
        group, path = add_class_with_takes(library, [3] * size, str(size)), tmp_path / f"{size}.csv"
        with library.operation():
            for student, name in zip(group.students, names(size), strict=True):
                update_student(library, replace(student, name=name))
        path.write_text(worksheet(SITES["German"], *names(size)), "utf-8")
        sheet = grade_sheet(library, group.week)
        assert len(fill(library, open_gradebook(path), sheet).written) == size
        return lambda: fill(library, open_gradebook(path), sheet)

    with Library(home) as library:
        assert_in_proportion("A worksheet", [*map(filling, SIZES)])
