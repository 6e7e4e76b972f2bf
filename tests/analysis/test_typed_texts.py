"""Texts as teachers type them: what is optional, and how the rest is said."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fluency_desktop.analysis.acoustic.demo_voice import spoken_text
from fluency_desktop.analysis.text.optional import optional_text
from fluency_desktop.analysis.text.phones import pronounce
from fluency_desktop.analysis.text.prompt import Break, Prompt, TextError

# What is optional stands between « and ».
OPTIONAL = [
    "«Tom:» Where are you going?\n«Mary:» To the library.",
    "«Tom:» Where are you going? «Mary:» To the library.",
    "«Mrs. Lee:» Hello! «Shop assistant:» Can I help?",
    "«A:» hi\n«B:» hello",
    "«TOM:» COME HERE",
    "«Sally:» Who is it? «The Big Bad Wolf:» Let me in.",
    "«Li Ming：»Good morning.",
    "«Tom and Ann:» Yes! «Student 2:» No. «All:» Why?",
    "«Tom:»\nHello.\n«Ann:»\nHi.",
    "«Tom -» Hello.\n«Ann -» Hi.",
    "- «Tom:» Hello.",
    "«Grandmother (smiling kindly):» Come in, dear.",
    "«Tom:» «(to the class)» Look! «(He opens the box.)» It is empty.",
    "«Tom:» Come in «(opens the door)» and sit down.",
    "«(Whispering)» Come here. «[The bell rings]» Run «*laughs*» now «(pause)» please.",
    "«1.» We walk. «2.» It is cold.",
    "«1、»We walk.\n«2．»It is cold.\n«（3）»I like tea.\n«4.»I like milk.\n«a)» I like jam.",
    "«①» We walk. «②»We run.",
    "«I.» We walk.\n«II.» It is cold.",
    "«A.» We walk.",
    "«b.» Dogs bark.",
    "«(iv)» We walk.",
    "«1» Dogs bark.\n«2» Cats purr.",
    "«3.» «Tom:» Hello.",
    "Bring «(a)» a pen and «(b)» a book.",
    "The giraffe «(n. 长颈鹿)» eats fresh«（新鲜的）» leaves «(листья)».",
    "The giraffe «/dʒəˈrɑːf/» «n. »长颈鹿 is tall «(adj.)» and huge «(= very big)» «[1]».",
    "My name is «______» and I like «_ _ _».",
    "She «___» «(go)» to school by «b____» and is «......» years old «( )».",
    "He is «__1__» and «(2)» «____ing».",
]
ORDINARY = [
    "Note: We walk to school.",
    "Remember: Always look left. Warning: It is hot. Step 1: Cut it.",
    "He said: Come in. Tom asked: Why? Mother said: No.",
    "HE SAID: COME IN",
    "Fortunately: We won. Attention: The train is late.",
    "Dear Tom: I am well.",
    "Pandas: they eat bamboo.",
    "I need three things: Eggs, milk and tea.",
    "Ask the teacher: She knows.",
    "We meet at 8:30 in Room 4.",
    "Paris - A city of light.",
    "My brother (who is six) likes sports (swimming and running).",
    "He left (quickly). (He was only six.) (Walking is good.)",
    "Tom (12) and his friend (José) were *really* late.",
    "I was born in 1990. Then I left.",
    "1990. That was the year.",
    "How old are they? 5. 6. And 7.",
    "He left when he was\n12. Then he came back.",
    "1 May is a holiday. 3.5 million people travel.",
    "A. A. Milne met J. K. Rowling. So did I. Then we left.",
    "I think so... and/or not.",
    "Tom:",
    "(smiling)",
]


def said(text):
    return " ".join(word.spoken for word in Prompt.from_text(text).words if not word.optional)


def can_be_said(text, phrase):
    ways = {()}
    for word in Prompt.from_text(text).words:
        ways = {way + phones for way in ways for phones in word.pronunciations}
    return pronounce([phrase])[phrase][0] in ways


@pytest.mark.parametrize("marked", [*OPTIONAL, *ORDINARY])
def test_what_is_optional(marked):
    found = text = marked.replace("«", "").replace("»", "")
    for start, end, _ in reversed(optional_text(text)):
        found = f"{found[:start]}«{found[start:end]}»{found[end:]}"
    assert found == marked
    assert Prompt.from_text(text).has_optional == (marked in OPTIONAL)


def test_a_speaker_has_ordinary_asides_too():
    assert said("Tom: I have two pets (a cat and a dog).") == "i have two pets a cat and a dog"


def test_words_keep_their_numbers():
    prompt = Prompt.from_text("1. Tom: I am ____ Siobhan.\n2.We go", said_as={4: "shiv on"})
    assert [word.text for word in prompt.words] == ["1", "Tom", "I", "am", "Siobhan", "2.We", "go"]
    assert [word.optional for word in prompt.words] == [True, True, *[False] * 5]
    assert [word.spoken for word in prompt.words[4:6]] == ["shiv on", "we"]
    assert [blank.next_word for blank in prompt.blanks] == [4, 5]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Tom: Hello\nAnn: Hi there", ["Tom: Hello", "Ann: Hi there"]),
        ("1. Are you well?\n2. I am.", ["1. Are you well?", "2. I am."]),
        ("A giraffe (n. 鹿) Tom saw.", ["A giraffe (n. 鹿) Tom saw."]),
        ("Tom: Go.\n(He goes.)\nAnn: Stay.", ["Tom: Go.\n(He goes.)", "Ann: Stay."]),
        ("We went by train to\nLondon.", ["We went by train to\nLondon."]),
    ],
)
def test_sentences_are_those_of_what_must_be_read(text, sentences):
    prompt = Prompt.from_text(text)
    assert [prompt.text_of(words) for words in prompt.sentences()] == sentences


def test_a_last_blank_is_known_so_that_the_recorder_waits_for_it():
    ends = [
        Prompt.from_text(text).ends_in_blank for text in ("I like ___ (n.).", "I ___ tea.", "1.I like tea.")
    ]
    assert ends == [True, False, False]


def test_a_gloss_makes_no_break_and_a_direction_does():
    words = Prompt.from_text("The giraffe (n. 鹿) eats (laughs) leaves").words
    assert [word.text for word in words if word.break_after is not Break.NONE] == ["laughs"]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("20 m² and 3 m", "twenty square meters and three meters"),
        (
            "1 km, 2 L, 5 cm3, 20km²",
            "one kilometer two liters five cubic centimeters twenty square kilometers",
        ),
        ("5 m/s at 25℃", "five meters per second at twenty five degrees celsius"),
        ("$5 million", "five million dollars"),
        ("2½ or 1 1/2", "two and a half or one and a half"),
        ("3 in a row", "three in a row"),
        ("on 1/9/2025 at 8.30", "on the first of september twenty twenty five at eight thirty"),
        ("2025-09-01", "the first of september twenty twenty five"),
        ("12/25/1999", "the twenty fifth of december nineteen ninety nine"),
        ("3 Sept. or May 4", "the third of september or may fourth"),
        ("at 2.50 m", "at two point five zero meters"),
        ("Elizabeth I is in Chapter IV", "elizabeth the first is in chapter four"),
        ("Henry VIII’s wife", "henry the eighth's wife"),
        ("Act V, World War I, Pope John XXIII", "act five world war one pope john the twenty third"),
        ("Tell James I read the book I like", "tell james i read the book i like"),
        ("Malcolm X has a CD", "malcolm x has a cd"),
        ("a giraffe¹", "a giraffe"),
        ("a nega-\ntive, well-\nknown man", "a negative well known man"),
    ],
)
def test_the_usual_way_to_say_it(text, spoken):
    assert said(text) == spoken


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("1/9/2025", "january ninth two thousand and twenty five"),
        ("1.9.25", "september the first twenty twenty five"),
        ("8.30am", "half past eight eigh m"),
        ("a 5 km run", "a five kilometer run"),
        ("4 m2", "four meters squared"),
        ("Chapter IV", "chapter the fourth"),
        ("I’m sure they'll say we can't", "i am sure they will say we cannot"),
        ("She'd said it's Tom's", "she had said it is tom's"),
        ("Let's go, we won't wait", "let us go we will not wait"),
    ],
)
def test_other_ways_are_right_too(text, phrase):
    assert can_be_said(text, phrase)


def test_two_words_may_be_read_as_their_contraction():
    for pair, contraction in [("I am", "i'm"), ("do not", "don't"), ("it is", "it's"), ("we have", "we've")]:
        assert (
            list(Prompt.from_text(f"{pair} here").words[0].contracted)
            == pronounce([contraction])[contraction]
        )
    assert Prompt.from_text("Yes, I am.").is_fixed


WRITTEN = """Tom: A: Note: (smiling) (n. 长) 1. 2. a) ① ⑴ ٣. ⅳ Ⅻ I IV Chapter Henry May 1/9/2025 31/31/0000
8.30 0 ___ _ ( ) [ ] * / - . m² km/h ℃ $5 million ½ 's n't I'm do not peo- ple é"""
PIECES = [
    *WRITTEN.split(),
    *[" "] * 20,
    *["\n"] * 4,
    "\r\n",
    "9" * 50,
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_has_something_to_read_or_gives_a_message(text):
    try:
        prompt = Prompt.from_text(text)
    except TextError:
        return
    assert [word for part in prompt.parts() for word in part] == list(range(len(prompt.words)))
    assert all(text[word.start : word.end] == word.text and all(word.pronunciations) for word in prompt.words)
    assert all(0 <= blank.next_word <= len(prompt.words) for blank in prompt.blanks)
    assert spoken_text(prompt, range(len(prompt.words)))
    edges = [edge for each in optional_text(text) for edge in each[:2]]
    assert edges == sorted(edges)
