"""Changes a reading's tempo and keeps its pitch."""

from contextlib import suppress

import av
import av.filter
import numpy as np

from fluency_desktop.audio.encode import to_frame
from fluency_desktop.audio.samples import RATE, Samples

SLOW_SPEED = 0.7


def at_tempo(samples: Samples, speed: float) -> Samples:
    graph = av.filter.Graph()
    source = graph.add("abuffer", f"sample_rate={RATE}:sample_fmt=flt:channel_layout=mono")
    graph.link_nodes(source, graph.add("atempo", str(speed)), graph.add("abuffersink")).configure()
    graph.push(to_frame(samples))
    graph.push(None)
    pieces = [samples[:0]]
    with suppress(av.EOFError):
        while isinstance(frame := graph.pull(), av.AudioFrame):
            pieces.append(frame.to_ndarray()[0].astype(np.float32))
    return np.concatenate(pieces)


def slowed(samples: Samples) -> Samples:
    return at_tempo(samples, SLOW_SPEED)
