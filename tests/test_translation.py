from contextlib import closing
from datetime import datetime

import numpy as np
import pytest
from babel.localedata import locale_identifiers
from babel.messages import Catalog
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.analysis.worker import Worker
from fluency_desktop.audio.decode import decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.messages.dates import day, moment
from fluency_desktop.translation import (
    CATALOGUES,
    LOCALE_VARIABLE,
    current_locale,
    listing,
    number,
    tr,
    tr_count,
    tr_in,
)
from tests.catalogues import compile_into, use_catalogues

LONG_AGO = datetime(2019, 3, 5, 14, 7).timestamp()
NBSP, THIN, LRM = "\u00a0", "\u202f", "\u200e"


@pytest.fixture
def speak(monkeypatch):
    return lambda name: monkeypatch.setenv(LOCALE_VARIABLE, name)


@pytest.fixture
def polish(tmp_path, speak):
    catalogue = Catalog("pl")
    catalogue.add(("{count} take", "{count} takes"), [f"{{count}} nagra{end}" for end in ("nie", "nia", "ń")])
    catalogue.add("Label", "Oceń", context="verb")
    catalogue.add("Label", "Ocena")
    catalogue.add("{name} scored {score:.1f}", "{score:.1f} dla: {name}")
    catalogue.add("This file is empty. Save or send the recording again.", "Ten plik jest pusty.")
    compile_into(tmp_path, catalogue)
    use_catalogues(tmp_path)
    speak("pl_PL")
    yield tmp_path
    use_catalogues(CATALOGUES)


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        ("en_GB", ["1,234,567.5", "+0.50", "-0.50", "83%", "+50.0%"]),
        ("de_DE", ["1.234.567,5", "+0,50", "-0,50", f"83{NBSP}%", f"+50,0{NBSP}%"]),
        ("fr_FR", [f"1{THIN}234{THIN}567,5", "+0,50", "-0,50", f"83{NBSP}%", f"+50,0{NBSP}%"]),
        ("hi_IN", ["12,34,567.5", "+0.50", "-0.50", "83%", "+50.0%"]),
        ("ar_EG", ["1,234,567.5", f"{LRM}+0.50", f"{LRM}-0.50", "83%", f"{LRM}+50.0%"]),
        ("zh_CN", ["1,234,567.5", "+0.50", "-0.50", "83%", "+50.0%"]),
        ("tr_TR", ["1.234.567,5", "+0,50", "-0,50", "%83", "+%50,0"]),
    ],
)
def test_numbers_follow_the_locale(speak, locale, expected):
    speak(locale)
    cases = (1234567.5, ".1f"), (0.5, "+.2f"), (-0.5, "+.2f"), (5 / 6, ".0%"), (0.5, "+.1%")
    assert [number(*case) for case in cases] == expected
    assert [tr(f"{{value:{spec}}}", value=value) for value, spec in cases] == expected


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        ("en_GB", ["A, B and C", "A, B or C", "A, B, C"]),
        ("de_DE", ["A, B und C", "A, B oder C", "A, B, C"]),
        ("fr_FR", ["A, B et C", "A, B ou C", "A, B, C"]),
        ("hi_IN", ["A, B और C", "A, B या C", "A, B, C"]),
        ("ar_EG", ["A وB وC", "A أو B أو C", "A وB وC"]),
        ("zh_CN", ["A、B和C", "A、B或C", "A、B、C"]),
    ],
)
def test_lists_follow_the_locale(speak, locale, expected):
    speak(locale)
    assert [listing("ABC", style) for style in ("standard", "or", "unit-short")] == expected
    assert (listing([]), listing(["A"])) == ("", "A")


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        ("en_GB", "5 Mar 2019, 14:07"),
        ("en_US", f"Mar 5, 2019, 2:07{THIN}PM"),
        ("de_DE", "5. März 2019, 14:07"),
        ("fr_FR", "5 mars 2019, 14:07"),
        ("hi_IN", "5 मार्च 2019, 2:07 pm"),
        ("ar_EG", "5 مارس 2019, 2:07 م"),
        ("zh_CN", "2019年3月5日, 14:07"),
    ],
)
def test_dates_follow_the_locale_and_a_recent_one_has_no_year(speak, locale, expected):
    speak(locale)
    assert moment(LONG_AGO) == expected
    assert expected.startswith(day(LONG_AGO))
    now = datetime.now()
    assert str(now.day) in day(now.timestamp()) and str(now.year) not in day(now.timestamp())


def test_no_language_lacks_a_pattern(speak):
    for language in sorted({name.partition("_")[0] for name in locale_identifiers()}):
        speak(language)
        assert all("C" in listing("ABC", style) for style in ("standard", "or", "unit-short")), language
        assert "12" in number(-0.12, ".0%") and "7" in moment(LONG_AGO), language


@pytest.mark.parametrize("name", ["C", "C.UTF-8", "POSIX", "en_US_POSIX", "xx_YY", "123", "../de"])
def test_a_locale_that_is_unknown_or_says_nothing_is_british(speak, name):
    speak(name)
    assert (number(1234.5), listing("ABC"), day(LONG_AGO)) == ("1,234.5", "A, B and C", "5 Mar 2019")


@pytest.mark.parametrize("name", ["de", "de-AT", "de_DE.UTF-8", "de_DE@euro", "de_JP"])
def test_a_locale_is_understood_however_the_system_names_it(speak, name):
    speak(name)
    assert (current_locale().language, number(3.5)) == ("de", "3,5")


@given(
    st.floats(-1e9, 1e9) | st.integers(-(10**5), 10**5).map(lambda n: n / 200),
    st.sampled_from([".0f", ".1f", "+.1f", ".2f", ".0%", ".1%"]),
)
def test_rounding_is_pythons(value, spec):
    assert number(value, spec).replace(",", "") == format(value, spec)


def test_short_forms_and_numpy_numbers_are_localised_too(speak):
    speak("de_DE")
    assert [number(value, "g") for value in (2.0, 0.25, 1e-5, 2e6)] == ["2", "0,25", "0,00001", "2.000.000"]
    assert tr("{mean:.1f} of {total}", mean=np.float32(3.5), total=np.int64(1200)) == "3,5 of 1.200"
    assert number(float("nan"), ".1f") == "nan"


@pytest.mark.parametrize("name", ["{score}", "{0} {", "}}", "{name.__class__}", "%s %(name)d", "007"])
def test_a_name_stays_text(name):
    assert tr("{name} scored {score:.1f}", name=name, score=4) == f"{name} scored 4.0"
    assert tr_count(2, "{count} take by {name}", "{count} takes by {name}", name=name) == f"2 takes by {name}"
    assert listing([name] * 4) == f"{name}, {name}, {name} and {name}"


def test_a_catalogue_gives_its_own_plural_forms(polish):
    assert [tr_count(n, "{count} take", "{count} takes") for n in (0, 1, 2, 5, 12, 22, 12345)] == [
        "0 nagrań", "1 nagranie", "2 nagrania", "5 nagrań", "12 nagrań", "22 nagrania", f"12{NBSP}345 nagrań",
    ]  # fmt: skip


def test_a_catalogue_may_reorder_places_and_tell_meanings_apart(polish):
    assert tr("{name} scored {score:.1f}", name="Zoë", score=3.5) == "3,5 dla: Zoë"
    assert (tr_in("verb", "Label"), tr("Label")) == ("Oceń", "Ocena")


def test_what_a_catalogue_lacks_stays_english(polish):
    assert tr("Score {score:.1f}", score=3.5) == "Score 3,5"
    assert [tr_count(n, "{count} set", "{count} sets") for n in (1, 2)] == ["1 set", "2 sets"]


def test_an_error_in_a_worker_process_arrives_translated(polish):
    (empty := polish / "empty.wav").touch()
    with closing(Worker()) as worker:
        worker.call(use_catalogues, polish)
        with pytest.raises(FluencyError, match=r"^Ten plik jest pusty\.$"):
            worker.call(decode, empty)
