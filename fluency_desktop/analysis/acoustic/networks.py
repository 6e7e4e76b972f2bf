"""The trained networks, run with ONNX Runtime."""

from copy import copy
from functools import cache, cached_property, partial
from math import log
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import onnxruntime
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.frames import (
    SCAN_WINDOW,
    SENTENCE_WINDOW,
    Floats,
    levelled_spectrum,
    overlapping_windows,
)
from fluency_desktop.analysis.acoustic.memory import Memory
from fluency_desktop.analysis.acoustic.shape import SPELLING_STEP
from fluency_desktop.audio.samples import Samples
from fluency_desktop.errors import FluencyError
from fluency_desktop.paths import MODELS
from fluency_desktop.processes import network_threads
from fluency_desktop.translation import tr

SETTINGS_FILE = "settings.json"

_LARGE_NETWORKS = ("encoder", "phones", "speller")


class ModelSettings(msgspec.Struct, frozen=True):
    """What training found besides the weights."""

    version: str
    refuse_below: float  # log odds that a take says its text
    doubt_below: float
    mark_from: float  # the chance of a fault from which a word is called misread or skipped
    range_below: float  # how many of a take's own deviations its 80% range reaches down
    range_above: float


class Heard(NamedTuple):
    features: Floats  # the encoder's, a row a frame
    log_posteriors: Floats  # of each phone, a row a frame


class Networks:
    """The files of one models folder, each loaded when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.memory = Memory()
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    @cached_property
    def settings(self) -> ModelSettings:
        return msgspec.json.decode(self.read(SETTINGS_FILE), type=ModelSettings)

    def choosing_among(self, count: int) -> Networks:
        """The best of many texts fits by chance that many times as often, so it must fit that much better."""
        strict, usual = copy(self), self.settings
        strict.settings = replace(usual, refuse_below=min(usual.refuse_below + log(count), usual.doubt_below))
        return strict

    def read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise FluencyError(
                tr("The model file {name} cannot be read. Install the app again.", name=name)
            ) from error

    def run(self, network: str, **inputs: np.ndarray) -> Floats:
        if network not in self._sessions:
            threads = network_threads() if network in _LARGE_NETWORKS else 1
            self._sessions[network] = open_network(self.read(f"{network}.onnx"), threads)
        return np.asarray(self._sessions[network].run(None, inputs)[0])

    def encode(self, samples: Samples) -> Floats:
        return np.concatenate(
            [self._encode(window)[keep] for window, keep in overlapping_windows(samples, SENTENCE_WINDOW)]
        )

    def hear(self, samples: Samples) -> Heard:
        features = self.encode(samples)
        return Heard(features, self.run("phones", features=features))

    def recognise(self, samples: Samples) -> Floats:
        """The log posteriors alone, in memory that does not grow with the encoder's width."""
        return self.scan(samples, "phones")[0]

    def scan(self, samples: Samples, *networks: str) -> list[Floats]:
        """What each of these networks makes of every frame."""

        def answers(window: Samples) -> list[Floats]:
            features = self._encode(window)
            return [self.run(network, features=features) for network in networks]

        found = [
            [rows[keep] for rows in self.memory.recall(window, networks, partial(answers, window))]
            for window, keep in overlapping_windows(samples, SCAN_WINDOW)
        ]
        return [np.concatenate(pieces) for pieces in zip(*found, strict=True)]

    def spell(self, features: Floats) -> Floats:
        """The speller's log posteriors, a row for each SPELLING_STEP frames."""
        return self.run("speller", features=features)

    def spell_long(self, samples: Samples) -> Floats:
        """As `spell`, in memory that does not grow with the encoder's width."""
        by_frame = [
            self.spell(self._encode(window)).repeat(SPELLING_STEP, axis=0)[keep]
            for window, keep in overlapping_windows(samples, SENTENCE_WINDOW)
        ]
        return np.concatenate(by_frame)[::SPELLING_STEP]

    def _encode(self, samples: Samples) -> Floats:
        return self.run("encoder", spectrum=levelled_spectrum(samples))


def open_network(content: bytes, threads: int) -> onnxruntime.InferenceSession:
    """From bytes, since native code trips over accents in a path."""
    onnxruntime.disable_telemetry_events()  # its Windows build ignores ORT_DISABLE_TELEMETRY
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = False  # it would keep for good whatever the longest take needed
    # Otherwise a finished network's threads spin on the core that the next one needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    session._model_bytes = None  # a second copy, held only to start again on another provider
    return session


@cache
def shipped() -> Networks:
    return Networks(MODELS)


def model_version() -> str:
    return shipped().settings.version
