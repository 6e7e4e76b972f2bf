"""The 1–5 mean opinion score and its words."""

from fluency_desktop.translation import tr_later

BUCKETS = (1, 2, 3, 4, 5)
# As JSON and lists have them. `messages.scale` has the user's language.
BUCKET_NAMES = {
    1: tr_later("Bad"),
    2: tr_later("Poor"),
    3: tr_later("Fair"),
    4: tr_later("Good"),
    5: tr_later("Excellent"),
}
BAND_EDGES = (1.75, 2.75, 3.75)
ENOUGH_ANCHORS = 8  # for one bucket


def nearest_bucket(score: float) -> int:
    """The bucket of the score as it is shown, to one decimal, so that number and word never disagree."""
    return min(BUCKETS[-1], max(BUCKETS[0], int(round(score, 1) + 0.5)))


def band(score: float) -> int:
    """Which of speechocean762's four rubric bands, from 0: its ratings 0–3, 4–5, 6–7 and 8–10."""
    return sum(score >= cut for cut in BAND_EDGES)
