"""Finds what a reader may leave unsaid: list marks, speaker labels, stage directions, glosses and blanks.

A student can skip an optional word for free, so each rule asks for a sign that ordinary prose does not give.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from fluency_desktop.analysis.text import word_lists
from fluency_desktop.analysis.text.spoken_forms import roman_value


class OptionalKind(StrEnum):
    LIST_MARK = "list_mark"
    SPEAKER = "speaker"
    DIRECTION = "direction"
    GLOSS = "gloss"
    BLANK = "blank"


class OptionalText(NamedTuple):
    """Characters of a text, with the brackets or the colon that set them apart."""

    start: int
    end: int
    kind: OptionalKind


_LOOK_BACK = 40  # characters, so that the time taken grows only with the length of the text
_LONGEST_DIRECTION_IN_PROSE = 2  # words, in the middle of a sentence
_MOST_LABEL_WORDS = 4
_BEFORE_A_ROLE = ("the", "a", "first", "second", "third")

_BLANK = re.compile(
    r"[_＿]{2,}\s?[(（]?\d{1,2}[)）]?\s?[_＿]{2,}|[_＿]{3,}(?: [_＿]+)*"
    r"|(?<![\w＿])[_＿]{1,2}(?: [_＿]+)*(?![\w＿])"
    r"|\.{5,}|…{3,}|(?<=\w )-{4,}|[(\[（][ \u3000\xa0]+[)\]）]"
)
# The letter that gives a missing word away, and the ending that is left of it.
_BLANK_OPENING, _BLANK_ENDING = (
    re.compile(r"(?<![\w'’])[b-z]\Z"),
    re.compile(r"(?:['’]?s|es|ed|ing|ly|er|est)\b"),
)
_BRACKETS = re.compile(
    r"[(（][^()（）]{1,200}[)）]|[\[【][^\[\]【】]{1,200}[\]】]|\*[A-Za-z][^*\n]{1,40}\*|(?<!\w)/[^/\n]{1,40}/(?!\w)"
)
_WORD_CLASS = r"(?:n|v|vt|vi|adj|adv|prep|conj|pron|int|interj|num|art|aux|pl|sing|phr|abbr|pt|pp|syn|opp)"
_GLOSS_OPENING = re.compile(
    rf"=|{_WORD_CLASS}(?:\.|$)|(?:noun|verb|adjective|adverb|preposition|plural)(?:[:,.]|$)|(?:s|es|sic)$"
)
_BARE_GLOSS = re.compile(rf"(?<![\w'’.])(?:{_WORD_CLASS}\.[ &/]{{0,3}}){{1,3}}(?=[^\W\d_a-zA-Z\xc0-\u024f])")
_COUNTER = r"\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5}"
_LIST_MARK = re.compile(
    rf"""(?<![^\s.!?。！？])(?:
        [(（\[](?P<bracketed>{_COUNTER})[)）\]]
        | (?:Q|No\.\ ?|\#)?(?P<closed>{_COUNTER})(?:\.?[)）]|、|．(?!\d))
        | (?:Q|No\.\ ?|\#)?(?P<dotted>{_COUNTER})\.(?![\d.]|[A-Za-z]\.|(?<!\d\.)[a-z])
        | (?P<sign>[①-⒛⓵-⓾❶-➓㉑-㉟Ⓐ-ⓩ])[.、]?
        | (?P<bare>\d{{1,3}})(?:[a-z][.)]|(?:\.\d{{1,2}}){{1,2}}\.?|\ ?[-–:])?(?=[ \t]+["“‘]?[A-Z])
    )""",
    re.VERBOSE,
)
_LINE_START = re.compile(r"(?:\A|\n)[\s\-–—*•◦▪·●○■□►>#]*\Z")
_SENTENCE_END = r"""[.!?…。！？]["'”’)）\]]*"""
_SENTENCE_START = re.compile(rf"{_SENTENCE_END}\s*\Z")
_LABEL_WORD = r"(?:(?:Mrs?|Ms|Dr|Prof|St|MRS?|MS|DR)\.|[^\W_][\w'’-]{0,24}|[&/])"
_LABEL = re.compile(
    rf"(?P<name>{_LABEL_WORD}(?:,? ?(?<![\w'’-]){_LABEL_WORD}){{0,{_MOST_LABEL_WORDS - 1}}})"
    r"\*{0,2} ?(?P<direction>[(（\[][^()（）\[\]\n]{1,100}[)）\]])?"
    r" ?(?P<mark>[:：](?!\d|//)|(?<= )[-–—](?= ))"
)
# The endings of abstract nouns and of adverbs.
_NO_NAME = re.compile("(?:tion|sion|ness|ology|...ment)s?$|(?:ate|..al|ous|ing|.[ae]nt|ful)ly$")
_LABEL_PLACE = re.compile(rf"(?:^|{_SENTENCE_END}|[_＿]{{3}}|[)\]] )[ \t\-–—*•◦▪·●○■□►>#]*", re.MULTILINE)


def optional_text(text: str) -> list[OptionalText]:
    """In order, and none inside another. A text of nothing else is there to be read, and has none."""
    blanks = list(_blanks(text))
    marks = list_marks(text)
    labels = list(_labels(text, marks))
    glosses = [OptionalText(*found.span(), OptionalKind.GLOSS) for found in _BARE_GLOSS.finditer(text)]
    found: list[OptionalText] = []
    for each in sorted(
        [*blanks, *marks, *labels, *_bracketed(text, blanks, marks, labels), *glosses],
        key=lambda each: (each.start, -each.end),
    ):
        if not found or each.start >= found[-1].end:
            found.append(each)
    edges = [0, *(edge for each in found for edge in each[:2]), len(text)]
    rest = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return found if any(re.search("[A-Za-z0-9]", piece) for piece in rest) else []


def list_marks(text: str) -> list[OptionalText]:
    """The numbers and letters before a list's items. A doubtful one needs a neighbour in the count."""
    candidates = [(mark, _places_in_list(mark)) for mark in _LIST_MARK.finditer(text)]
    candidates = [
        (m, places)
        for m, places in candidates
        if m.lastgroup == "bracketed" or opens_sentence(text, m.start())
    ]
    counted = {place for _, places in candidates for place in places}
    return [
        OptionalText(*mark.span(), OptionalKind.LIST_MARK)
        for mark, places in candidates
        if _is_list_mark(
            text, mark, any((style, n + step) in counted for style, n in places for step in (-1, 1))
        )
    ]


def _places_in_list(mark: re.Match[str]) -> list[tuple[str, int]]:
    """Each way to count it: "i" is the ninth letter, and the first Roman numeral."""
    counter = mark[mark.lastgroup or 0]
    style = f"{mark.lastgroup} {counter.isupper()}"
    if counter.isdecimal():
        return [(f"{style} number", int(counter))]
    letter = [(f"{style} letter", ord(counter))] if len(counter) == 1 else []
    return letter + ([(f"{style} roman", value)] if (value := roman_value(counter)) else [])


def _is_list_mark(text: str, mark: re.Match[str], is_counted: bool) -> bool:
    style, counter = mark.lastgroup, mark[mark.lastgroup or 0]
    before, after = _before(text, mark.start()), text[mark.end() : mark.end() + _LOOK_BACK]
    is_first = opens_line(text, mark.start())
    if style == "sign":
        return True
    if not re.match(r"\W*\w", after):
        return False
    if style in ("bracketed", "closed"):
        return is_counted or (is_first if style == "closed" else opens_sentence(text, mark.start()))
    first_word = re.match(r"\W*([A-Za-z]+)(\.?)", after)
    has_opener = bool(first_word and first_word[1].lower() in word_lists.SENTENCE_OPENERS)
    if style == "bare":  # "1 We walk", but not "1 May is a holiday"
        is_month = bool(first_word and first_word[1].lower() in word_lists.MONTHS)
        return is_first and not is_month and (is_counted or (has_opener and not before.strip()))
    if counter.isupper() and len(counter) == 1:  # or an initial: "A. A. Milne", "J. Smith"
        is_initial = bool(first_word and len(first_word[1]) == 1 and first_word[2])
        return not is_initial and (
            (is_counted and (is_first or has_opener)) or (is_first and has_opener and counter in "ABCDEFIV")
        )
    if is_counted:
        # Inside a line, the count must have opened one: "How old are they? 5. 6. And 7." is no list.
        return is_first or (_opens_with_mark(text, mark.start()) and not after.lstrip()[:1].isdigit())
    # A wrapped line may begin with the number that ends its sentence: "when he was\n12. Then he left."
    earlier = before.rstrip(" \t\r")[:-1].rsplit("\n", 1)[-1].rstrip()
    return is_first and not (earlier[-1:].islower() and " " in earlier) and counter not in ("p", "v")


def _opens_with_mark(text: str, place: int) -> bool:
    line_start = text.rfind("\n", 0, place) + 1
    return bool(_LIST_MARK.match(text[line_start : line_start + _LOOK_BACK].lstrip()))


def _before(text: str, place: int) -> str:
    """The characters just before a place. If they are cut short, they do not look like the text's start."""
    return text[:place] if place <= _LOOK_BACK else "x" + text[place - _LOOK_BACK : place]


def opens_line(text: str, place: int) -> bool:
    """Whether only spaces or a bullet come before it on its line."""
    return bool(_LINE_START.search(_before(text, place)))


def opens_sentence(text: str, place: int) -> bool:
    """Whether a line or a sentence starts here."""
    return opens_line(text, place) or bool(_SENTENCE_START.search(_before(text, place)))


def _blanks(text: str) -> Iterator[OptionalText]:
    for blank in _BLANK.finditer(text):
        start, end = blank.span()
        if blank[0][0] in "_＿":
            start -= bool(_BLANK_OPENING.search(_before(text, start)))
            end = ending.end() if (ending := _BLANK_ENDING.match(text, end)) else end
        yield OptionalText(start, end, OptionalKind.BLANK)


def _labels(text: str, marks: list[OptionalText]) -> Iterator[OptionalText]:
    places = {place.end() for place in _LABEL_PLACE.finditer(text)}
    places |= {mark.end + text.startswith((" ", "\t"), mark.end) for mark in marks}
    found: list[re.Match[str]] = []
    for place in sorted(places):
        is_free = not found or place >= found[-1].end()
        if is_free and (label := _LABEL.match(text, place)) and _names_a_speaker(label["name"]):
            found.append(label)
    on_own_lines = sum(opens_line(text, label.start()) for label in found)
    names = Counter(label["name"] for label in found)
    for label in found:
        speech = re.search(r"[\w…]", text[label.end() : label.end() + _LOOK_BACK])
        if not speech:
            continue
        # Prose goes on in lower case after a colon ("Pandas: they eat bamboo"), and is full of dashes.
        has_aside = label["direction"] or text[label.end() : label.end() + 2].strip()[:1] in ("(", "[")
        is_role = label["name"].lower().split()[-1] in word_lists.ROLES or len(label["name"]) == 1
        if label["mark"] in ":：":
            is_label = (
                not speech[0].islower()
                or has_aside
                or is_role
                or on_own_lines > 1
                or names[label["name"]] > 1
            )
        else:
            is_label = on_own_lines > 1 and speech[0].isupper()
        if is_label:
            yield OptionalText(*label.span(), OptionalKind.SPEAKER)


def _names_a_speaker(name: str) -> bool:
    """ "Tom", "Mrs. Lee", "Student 2", "Tom and Ann" or "Shop assistant", and not "Note" or "He said"."""
    words = re.findall(r"[^\s,./&]+", name)
    lowered = [word.lower() for word in words]
    if not words or not (
        words[0][0].isupper() or lowered[0] in word_lists.ROLES or words[0] in ("1st", "2nd")
    ):
        return False
    if len(name) == 1 or lowered[-1] in ("all", "both", "me", "you", "everyone"):
        return len(words) == 1 and name != "I"
    is_role = lowered[-1] in word_lists.ROLES
    for number, (word, plain) in enumerate(zip(words, lowered, strict=True)):
        if (plain == "and" and 0 < number < len(words) - 1) or (number and len(word) == 1 and word.isupper()):
            continue
        if is_role and (plain in ("big", "bad", "good") or (not number and plain in _BEFORE_A_ROLE)):
            continue
        if plain in word_lists.NOT_SPEAKERS or _NO_NAME.search(plain):
            return False
        if not (word[0].isupper() or word[0].isdigit() or is_role):
            return False
    return True


def _bracketed(
    text: str, blanks: list[OptionalText], marks: list[OptionalText], labels: list[OptionalText]
) -> Iterator[OptionalText]:
    blank_edges = {edge for blank in blanks for edge in blank[:2]}
    speech_starts = {each.end for each in (*marks, *labels)}
    label_starts = [label.start for label in labels]
    for found in _BRACKETS.finditer(text):
        start, end = found.span()
        opening, inside = found[0][0], found[0][1:-1].strip()
        previous = start - text.endswith(" ", 0, start)
        if not re.search(r"[^\W_]", inside):
            continue
        if opening == "/":
            is_gloss = bool(re.search("[\u0250-\u02ffæðŋθ]", inside))
        else:
            is_hint = previous in blank_edges and len(inside.split()) <= 3  # "She ___ (go) home"
            is_number = inside.isdecimal() and end + text.startswith(" ", end) in blank_edges
            is_gloss = opening != "*" and (is_hint or is_number or _is_gloss(inside))
        if is_gloss:
            yield OptionalText(start, end, OptionalKind.GLOSS)
        elif opening != "/":
            stands_alone = previous in speech_starts or opens_sentence(text, start)
            in_script = len(labels) > 1 or bisect_right(label_starts, start) > 0
            if _is_direction(opening, inside, stands_alone, in_script):
                yield OptionalText(start, end, OptionalKind.DIRECTION)
            elif opening in "[【":
                yield OptionalText(start, end, OptionalKind.GLOSS)


def _is_gloss(inside: str) -> bool:
    """A word class, a meaning in another script or language, or a pronunciation."""
    if _GLOSS_OPENING.match(inside):
        return True
    foreign = [c for c in inside if c.isalpha() and not c.isascii()]
    english = re.findall(r"(?<!\w)[A-Za-z]{2,}(?!\w)", inside)
    if any("LATIN" not in unicodedata.name(c, "") or "\u0250" <= c <= "\u02af" for c in foreign):
        return len(english) <= 2
    return bool(foreign) and inside.islower() and not english


def _is_direction(opening: str, inside: str, stands_alone: bool, in_script: bool) -> bool:
    """`stands_alone`: it is not inside a sentence. `in_script`: the text has speaker labels."""
    words = re.findall("[a-z]+", inside.lower())
    if not words:
        return False
    is_action, is_manner = words[0] in word_lists.ACTIONS, words[0] in word_lists.MANNERS
    is_expression = words[0] in word_lists.EXPRESSIONS
    if opening == "*":  # otherwise it is emphasis
        return is_expression or (is_action and stands_alone and words[0].endswith("s"))
    if in_script and (stands_alone or is_expression or is_manner):
        return True
    if in_script:
        return is_action and (words[0].endswith("s") or "and" not in words)
    if stands_alone:
        is_addressed = bool(re.fullmatch(r"[Tt]o (?:the \w+|[A-Z]\w+|\w+self)", inside))
        # "(Walking is good for you.)" is a sentence of the text.
        is_statement = bool({"is", "are", "was", "were", "can"} & set(words))
        is_cue = is_action or is_expression or (is_manner and len(words) <= 3) or is_addressed
        has_cue = len(words) <= 4 and words[-1] in word_lists.CUE_ENDINGS
        return (is_cue or has_cue) and not is_statement
    return is_expression and len(words) <= _LONGEST_DIRECTION_IN_PROSE
