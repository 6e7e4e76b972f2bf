"""Changes a reading's tempo and keeps its pitch."""

import math
from contextlib import suppress

import av
import av.filter
import numpy as np

from fluency_desktop.audio.encode import to_frame
from fluency_desktop.audio.samples import RATE, Samples

SLOW_SPEED = 0.7
_LARGEST_STEP = 1.9


def at_tempo(samples: Samples, speed: float) -> Samples:
    """In several steps beyond double or half speed: there FFmpeg's filter aborts the process, or refuses."""
    if not 0 < speed < math.inf:
        raise ValueError(speed)
    if not len(samples):
        return samples
    steps = max(1, math.ceil(abs(math.log(speed, _LARGEST_STEP))))
    graph = av.filter.Graph()
    source = graph.add("abuffer", f"sample_rate={RATE}:sample_fmt=flt:channel_layout=mono")
    changes = [graph.add("atempo", str(speed ** (1 / steps))) for _ in range(steps)]
    graph.link_nodes(source, *changes, graph.add("abuffersink")).configure()
    graph.push(to_frame(samples))
    graph.push(None)
    pieces = [samples[:0]]
    with suppress(av.EOFError):
        while isinstance(frame := graph.pull(), av.AudioFrame):
            pieces.append(frame.to_ndarray()[0].astype(np.float32))
    return np.concatenate(pieces)


def slowed(samples: Samples) -> Samples:
    return at_tempo(samples, SLOW_SPEED)
