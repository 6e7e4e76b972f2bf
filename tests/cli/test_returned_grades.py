from fluency_desktop.library.grading.rules import Preset, save_rules
from fluency_desktop.library.storage.store import Library
from tests.classroom import csv_rows
from tests.cli.test_classroom import fluency
from tests.gradebook_files import AMARA, class_with_grades


def test_an_exported_grade_changes_only_with_update(home, tmp_path):
    def export(*options):
        output = fluency("export", tmp_path / "out.csv", "--class", "7B", "--grades", *options).output
        return csv_rows(tmp_path / "out.csv")[0]["grade"], output

    with Library(home) as library:
        group = class_with_grades(library)
    export()
    with Library(home) as library:
        save_rules(library, group.week, Preset.LETTERS.rules())
    grade, output = export()
    assert grade == "100" and "add --update" in output and AMARA in output
    grade, output = export("--update")
    assert grade == "A" and "were updated" in output and AMARA in output
    assert AMARA not in export()[1]
