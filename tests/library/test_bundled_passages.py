from functools import cache

import pytest

from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.classes.passages import bundled_passages, word_count

# Well over the US median for the spring of the grade of that number.
LEAST_WORDS = {1: 150, 2: 180, 3: 205, 4: 225, 5: 245, 6: 265}


@cache
def prompts(level):
    return [Prompt.from_text(passage.text) for passage in bundled_passages() if passage.level == level]


@pytest.mark.parametrize("level", LEAST_WORDS)
def test_each_level_has_three_that_outlast_a_minute_and_can_be_scored(level):
    assert len(prompts(level)) >= 3
    for prompt in prompts(level):
        assert len(prompt.words) == word_count(prompt.text) >= LEAST_WORDS[level]
        assert all(word.pronunciations and all(word.pronunciations) for word in prompt.words)
        assert not prompt.has_optional


@pytest.mark.parametrize("level", range(1, 6))
@pytest.mark.parametrize(
    "difficulty",
    [
        lambda prompt: len(prompt.words) / len(prompt.sentences()),
        lambda prompt: sum(word.syllables for word in prompt.words) / len(prompt.words),
    ],
)
def test_every_passage_is_harder_than_all_of_the_level_below(level, difficulty):
    assert max(map(difficulty, prompts(level))) < min(map(difficulty, prompts(level + 1)))
