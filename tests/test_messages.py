"""Reads the source for texts that escape translation, so that the rarest error is covered too."""

import ast
import re
from functools import cache
from string import Formatter

import pytest

from tests.catalogues import ROOT, extract

PACKAGE = ROOT / "fluency_desktop"
# What these print is for researchers, and stays English.
ENGLISH = ("training/", "cli/training.py", "cli/study.py")
MESSAGE_ARGUMENTS = {"tr": [0], "tr_later": [0], "tr_in": [1], "tr_count": [1, 2]}
PROSE = re.compile(r"[A-Za-z’]{2}[,.:]? [a-z“]|^\W*[A-Z][a-z]+\b(?![-/_.]\w)|[a-z]…|(?:^|\{\}) [a-z]+\b")
SQL = re.compile(r"\b(SELECT|FROM|WHERE|SET|INTO|PRAGMA|BY|JOIN|AND|OR|IS|IN|NULLS?|AS|THEN)\b|^\w+\(")
KEY = re.compile(r"(Ctrl\+|Shift\+)?(\{\}|[A-Z]|Left|Right|Up|Down|Space|Return|Enter|Del|Backspace|Esc)")
# How English is read aloud, what other programs call their columns, and what the first release stored.
FULL_OF_DATA = (
    "analysis/stored.py", "analysis/text/contractions.py", "analysis/text/in_context.py",
    "analysis/text/optional.py", "analysis/text/spoken_forms.py", "analysis/text/word_lists.py",
    "library/storage/migrations/facts.py",
)  # fmt: skip
# How each of a module's other texts starts: names, words of file formats, and English to be spoken.
NOT_MESSAGES = {
    "analysis/acoustic/demo_voice.py": ("Hello.",),
    "analysis/analyse.py": ("Ready",),
    "doctor.py": ("Opus", "Ogg", "The yellow train"),
    "exchange/exporting/research.py": ("at punctuation",),
    "exchange/exporting/results.py": (
        "Attempts",
        "Grade",
        "Rules",
        "Results",
        "Student",
        "Assignment",
        "Read on",
        "Words ",
        "Fluency",
        "Full mark",
        "Note",
    ),
    "exchange/exporting/growth.py": ("Words ", "Fluency"),
    "exchange/formats/manifest.py": ("file name",),
    "exchange/homework/packs.py": ("This sounds like the model reading",),
    "exchange/importing/matching.py": ("a am assignment", "Cc", "Cs"),
    "library/anchors/anchor_sets.py": ("key, bucket,", "take_id, student_id,"),
    "library/anchors/corpus.py": (" made halting",),
    "paths.py": ("Fluency Desktop",),
    "problems.py": ("  {}:{} in {}", "in the worker process"),
    "scoring/anchor_file.py": ("fluency-desktop anchor set",),
    "ui/shell/sidebar.py": ("Fluency",),
    "ui/widgets/theme.py": ("Fusion", "Inter", "<svg"),
}


@cache
def modules():
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in sorted(PACKAGE.rglob("*.py"))}
    return {name: ast.parse(path.read_text("utf-8")) for name, path in paths.items()}


def callee(node):
    return getattr(node.func, "id", None) if isinstance(node, ast.Call) else None


def translations(tree):
    return [node for node in ast.walk(tree) if callee(node) in MESSAGE_ARGUMENTS]


def messages(call):
    return [call.args[place] for place in MESSAGE_ARGUMENTS[callee(call)]]


def places(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name is not None}


def built_messages(tree):
    """`tr` may be given a name, which stands for a `tr_later` constant, but no text made on the spot."""
    for call in translations(tree):
        for message in messages(call):
            is_name = callee(call) == "tr" and isinstance(message, ast.Name | ast.Attribute | ast.Subscript)
            if not (is_name or isinstance(message, ast.Constant)):
                yield call


def calls_on_import(node):
    if callee(node) in ("tr", "tr_in", "tr_count", "number", "listing"):
        yield node
    is_function = isinstance(node, ast.FunctionDef | ast.Lambda)
    for child in (
        [node.args, *getattr(node, "decorator_list", ())] if is_function else ast.iter_child_nodes(node)
    ):
        yield from calls_on_import(child)


def wrong_places(tree):
    for call in translations(tree):
        *singular, message = messages(call)
        given = {keyword.arg for keyword in call.keywords}
        if isinstance(message, ast.Constant) and callee(call) != "tr_later" and None not in given:
            count = {"count"} if singular else set()
            wanted = places(message.value) - count
            if wanted != given or any(places(form.value) - count - given for form in singular):
                yield call


def stray_prose(node, allowed=()):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    types = getattr(node, "annotation", None), getattr(node, "returns", None)
    children = [child for child in ast.iter_child_nodes(node) if child not in types]
    if callee(node) in MESSAGE_ARGUMENTS:
        children = [child for child in children if not isinstance(child, ast.Constant)]
    elif isinstance(node, ast.JoinedStr | ast.Constant):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
        children = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
        is_text = isinstance(getattr(node, "value", ""), str)
        if (
            is_text
            and PROSE.search(text)
            and not (SQL.search(text) or KEY.fullmatch(text) or text.startswith(allowed))
        ):
            yield node
    for child in children:
        yield from stray_prose(child, allowed)


def listed(found):
    return [f"{name}:{node.lineno} {ast.unparse(node)[:90]}" for name, node in found]


@pytest.mark.parametrize("faults", [built_messages, calls_on_import, wrong_places])
def test_every_message_is_well_made(faults):
    assert not listed((name, node) for name, tree in modules().items() for node in faults(tree))


def test_no_prose_stands_outside_a_message():
    assert not listed(
        (name, node)
        for name, tree in modules().items()
        if not name.startswith(ENGLISH + FULL_OF_DATA)
        for node in stray_prose(tree, NOT_MESSAGES.get(name, ()))
    )


def test_babel_finds_every_message(tmp_path):
    found = {message.id if message.pluralizable else (message.id,) for message in extract(tmp_path)}
    written = {
        tuple(form.value for form in forms)
        for tree in modules().values()
        for forms in map(messages, translations(tree))
        if isinstance(forms[0], ast.Constant)
    }
    assert not written - found
    assert {("Level 1 · Starter",), ("A halting reading",)} <= found


@pytest.mark.parametrize(
    ("faults", "source"),
    [
        (built_messages, "tr(f'Delete {name}')"),
        (built_messages, "tr('Delete ' + name)"),
        (built_messages, "tr_count(n, one, 'takes')"),
        (calls_on_import, "class Page:\n title = tr('Grades')"),
        (calls_on_import, "def ask(action=tr('OK')): pass"),
        (wrong_places, "tr('Delete {name}', who=name)"),
        (wrong_places, "tr_count(n, '{count} take by {who}', '{count} takes')"),
        (stray_prose, "raise Error('This file is empty.')"),
        (stray_prose, "Button('Save')"),
        (stray_prose, "text = f'{count} takes'"),
        (stray_prose, "tr('Held: {why}', why='no text')"),
    ],
)
def test_each_fault_is_noticed(faults, source):
    assert len(list(faults(ast.parse(source)))) == 1
