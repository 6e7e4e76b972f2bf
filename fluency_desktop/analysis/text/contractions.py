"""A contraction may be read in full, and two words may be read as their contraction."""

_ENDINGS = {
    "'m": ["am"], "'re": ["are"], "'ve": ["have"], "'ll": ["will", "shall"], "'d": ["would", "had"],
    "n't": ["not"],
}  # fmt: skip
_IRREGULAR = {
    "can't": ["cannot", "can not"], "cannot": ["can't", "can not"], "won't": ["will not"],
    "shan't": ["shall not"], "let's": ["let us"], "ain't": [],
}  # fmt: skip
_TAKE_IS = ("he", "she", "it", "that", "there", "here", "what", "who", "where", "when", "how", "why")
_USUAL = """i'm you're we're they're i've you've we've they've i'll you'll he'll she'll it'll we'll they'll
that'll i'd you'd he'd she'd we'd they'd would've could've should've let's isn't aren't wasn't weren't hasn't
haven't hadn't don't doesn't didn't won't wouldn't can't couldn't shouldn't mustn't needn't"""


def in_full(word: str) -> list[str]:
    """The other ways to say a lower-case word that is a contraction, or "cannot"."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("'s"):
        return [f"{word[:-2]} is", f"{word[:-2]} has"] if word[:-2] in _TAKE_IS else [f"{word[:-2]} is"]
    return [
        f"{word.removesuffix(ending)} {full}"
        for ending, fulls in _ENDINGS.items()
        if word.endswith(ending) and word != ending
        for full in fulls
    ]


# By its two words: "do not" gives "don't".
CONTRACTIONS = {
    full: short for short in (*_USUAL.split(), *(f"{word}'s" for word in _TAKE_IS)) for full in in_full(short)
}
