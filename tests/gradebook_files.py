"""Moodle worksheets and Canvas gradebooks, laid out as those systems write them."""

import csv
import io
from types import SimpleNamespace

from fluency_desktop.library.takes.records import set_override
from tests.made_up_class import add_class_with_takes

AMARA, BAO, CARLOS, DARA = "Amara Okafor", "Bao Nguyen", "Carlos Ibáñez", "Dara Kim"


def _site(headings, participant, answers, mark, date):
    keys = "id name status team grade most scale lock submitted modified feedback"
    headings = dict(zip(keys.split(), headings.split("|"), strict=True))
    return SimpleNamespace(headings=headings, participant=participant, answers=answers, mark=mark, date=date)


SITES = {
    "English": _site(
        "Identifier|Full name|Status|Group|Grade|Maximum Grade|Scale|Grade can be changed|"
        "Last modified (submission)|Last modified (grade)|Feedback comments",
        "Participant ", ("Yes", "No"), ".", "Monday, 5 April 2027, 9:13 AM",
    ),
    "German": _site(
        "ID|Vollständiger Name|Status|Gruppe|Bewertung|Bestwertung|Skala|Bewertung kann geändert werden|"
        "Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)|Feedback als Kommentar",
        "Teilnehmer/in", ("Ja", "Nein"), ",", "Montag, 5. April 2027, 09:13",
    ),
    # The app knows none of these headings.
    "Estonian": _site(
        "Identifikaator|Täisnimi|Olek|Rühm|Hinne|Maksimumhinne|Skaala|Hinnet saab muuta|"
        "Viimati muudetud (töö)|Viimati muudetud (hinne)|Tagasiside",
        "Osaleja ", ("Jah", "Ei"), ",", "esmaspäev, 5. aprill 2027, 09.13",
    ),
}  # fmt: skip


def class_with_grades(library):
    """Amara has 100 out of 100, Bao 80, Carlos 70 and Dara 40."""
    made = add_class_with_takes(library, [3] * 4)
    for take, score in zip(made.takes, (5, 4, 3.5, 2), strict=True):
        set_override(library, take, score)
    return made


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def worksheet(site, *students, most="20.00", scale=None, teams=False, blind=False):
    """A student is a name, or a dict of what is special about the row. Ids count from 11."""
    absent = {"most" if scale else "scale", "" if teams else "team", "name" if blind else ""}
    keys, rows = [key for key in site.headings if key not in absent], []
    for number, student in enumerate(students, 11):
        given = {"name": student} if isinstance(student, str) else student
        cells = given | {
            "id": f"{site.participant}{number}",
            "status": "✓",
            "grade": given.get("grade", "").replace(".", site.mark),
            "most": most.replace(".", site.mark),
            "scale": scale,
            "lock": site.answers[given.get("is_locked", False)],
            "submitted": site.date,
            "modified": site.date if given.get("grade") else "-",
        }
        rows.append([cells.get(key, "") for key in keys])
    return as_csv([[site.headings[key] for key in keys], *rows])


def gradebook(locale, grades=("", "", "", ""), heading="Week 1 (77)", split=False):
    """With two custom columns, another assignment and totals. `grades` are those under `heading`."""
    read_only, mark, separator = {"en": ("(read only)", ".", ","), "de": ("(schreibgeschützt)", ",", ";")}[
        locale
    ]

    def first(*parts):
        return [*parts, ""][:2] if split else [", ".join(parts)]

    def numbers(*cells):
        return [cell.replace(".", mark) for cell in cells]

    about = ["ID", "SIS User ID", "SIS Login ID", "Section", "Advisor", "Notes"]
    names = ["LastName", "FirstName"] if split else ["Student"]
    rows = [
        [*names, *about, "Essay (5)", heading, "Current Score (2027)"],
        [*first(""), *[""] * 6, "Manual Posting", "", ""],
        [*first("    Points Possible"), *[""] * 4, read_only, "", *numbers("10.00", "5.00"), read_only],
    ]
    for number, (name, grade) in enumerate(zip((AMARA, BAO, CARLOS, DARA), grades, strict=False), 41):
        ids = [str(number), f"00{number}", f"s{number}", "7B"]
        rows.append([*first(*name.split()[::-1]), *ids, "Smith", "", *numbers("7.00", grade, "70.00")])
    return as_csv(rows, separator)


def uploaded(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
