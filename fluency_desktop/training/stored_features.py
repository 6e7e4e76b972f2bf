"""The encoder's features are kept as bytes, so that twenty hours of them fit in memory."""

import numpy as np
from numpy.typing import NDArray

from fluency_desktop.analysis.acoustic.frames import Floats

SCALE = 24
LIMIT = 127 / SCALE


def as_bytes(features: Floats) -> NDArray[np.int8]:
    return (features * SCALE).round().clip(-127, 127).astype(np.int8)
