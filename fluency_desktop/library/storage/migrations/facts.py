"""The part of migration 3 that turns the English in analyses and decisions into codes."""

import json
import re
import sqlite3
from typing import Any

from fluency_desktop.analysis.stored import analysis_version, decode_analysis, encode_analysis
from fluency_desktop.analysis.stumbles import stumbled_words
from fluency_desktop.concerns import bits_of

_CODE_REVISION = 1  # that of the release which wrote schema 2
_SITUATION = re.compile(r"(?s)(.*) (\[[\d, ]*\])")
_GAP = re.compile(r"(?:(\d+) of (\d+) sentences|the sentence) (missing|could not be scored)")
_POINTS = re.compile(r"\d+(\.\d+)?")
_GAPS = {
    "Nothing handed in": "nothing_handed_in",
    "a take of no known sentence": "stray_takes",
    "takes of no known sentence": "stray_takes",
    "the latest take could not be scored": "latest_unscored",
}
_CONCERNS = {
    "the raters disagree": "raters_differ",
    "scored without its text": "no_text",
    "this sounds like the model reading played back": "played_back",
    "the same recording was handed in for another student": "copy",
}


def store_facts(connection: sqlite3.Connection) -> None:
    execute = connection.execute
    for (take_id,) in execute("SELECT take_id FROM analyses").fetchall():
        model, content = execute(
            "SELECT model, analysis FROM analyses WHERE take_id = ?", [take_id]
        ).fetchone()
        analysis = decode_analysis(content)
        execute(
            "UPDATE analyses SET version = ?, analysis = ? WHERE take_id = ?",
            [analysis_version(model, _CODE_REVISION), encode_analysis(analysis), take_id],
        )
        execute(
            "UPDATE takes SET reason = ?, stumbles = ?, found = ? WHERE id = ?",
            [analysis.reason, json.dumps(stumbled_words(analysis)), bits_of(analysis.concerns), take_id],
        )
    for (model,) in execute("SELECT DISTINCT model FROM anchors").fetchall():
        execute(
            "UPDATE anchors SET version = ? WHERE model = ?", [analysis_version(model, _CODE_REVISION), model]
        )
    for row, situation in execute("SELECT id, situation FROM grade_decisions").fetchall():
        execute("UPDATE grade_decisions SET situation = ? WHERE id = ?", [_as_facts(situation), row])
    _let_exported_grades_stand(connection)


def _let_exported_grades_stand(connection: sqlite3.Connection) -> None:
    """Schema 2 did not say whether an own score or a decision came after the export, so all of them count."""
    latest = "SELECT max(id) FROM exported_grades GROUP BY assignment_id, student_id"
    for assignment, student, score, grade, stored in connection.execute(
        "SELECT assignment_id, student_id, score, grade, rules FROM exported_grades "
        f"JOIN grade_rules USING (assignment_id) WHERE exported_grades.id IN ({latest})"
    ).fetchall():
        steps = json.loads(stored)["steps"]
        named = [step for step in steps if step["name"] == grade]
        if not named and _POINTS.fullmatch(grade):
            points, name = float(grade), ""
        else:  # the table may have been edited since
            points, name = (named or [s for s in steps if score >= s["score"]] or steps)[0]["points"], grade
        connection.execute(
            "INSERT INTO standing_grades (assignment_id, student_id, score, points, name, rules) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            [assignment, student, score, points, name, stored],
        )


def _as_facts(situation: str) -> str:
    """From “1 of 2 sentences missing; the raters disagree [4, 7]”."""
    reasons, takes = _SITUATION.findall(situation)[0]
    gaps: list[dict[str, Any]] = []
    concerns = set()
    for reason in filter(None, reasons.split("; ")):
        if gap := _GAP.fullmatch(reason):
            kind = "missing" if gap[3] == "missing" else "unscored"
            gaps.append({"kind": kind, "count": int(gap[1] or 1), "out_of": int(gap[2] or 1)})
        elif reason in _GAPS:
            gaps.append({"kind": _GAPS[reason]})
        else:
            concerns.add(_CONCERNS.get(reason, "flagged_at_home"))
    return json.dumps({"takes": json.loads(takes), "gaps": gaps, "concerns": sorted(concerns)})
