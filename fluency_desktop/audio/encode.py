"""Turns samples into the bytes of a file."""

import io

import av
import numpy as np
import soundfile

from fluency_desktop.audio.samples import RATE, Samples, to_16_bit


def to_flac(samples: Samples) -> bytes:
    """For takes: nothing that the analysis hears is lost."""
    file = io.BytesIO()
    soundfile.write(file, to_16_bit(samples), RATE, "PCM_16", format="FLAC")
    return file.getvalue()


def to_opus(samples: Samples, bit_rate: int = 24_000) -> bytes:
    """For demo readings, which only have to sound good and be small."""
    file = io.BytesIO()
    with av.open(file, "w", "ogg", options={"fflags": "bitexact"}) as container:
        stream = container.add_stream("libopus", RATE, layout="mono", bit_rate=bit_rate)
        container.mux([*stream.encode(to_frame(samples)), *stream.encode(None)])
    return file.getvalue()


def to_frame(samples: Samples) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None]), "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    return frame
