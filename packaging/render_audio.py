"""Make the synthetic audio in resources/ that is missing, and delete what no text uses any more.

python packaging/render_audio.py      (needs the `train` extra, and fetches two Piper voices)
"""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from fluency_desktop.analysis.acoustic.demo_voice import say, silence, speak
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.encode import to_opus
from fluency_desktop.audio.samples import Samples
from fluency_desktop.audio.voices import BUNDLED_ACCENT, EXAMPLE_VOICE, VOICES
from fluency_desktop.library.classes.bundled import SENTENCES, Example, bundled_audio, bundled_sets, examples
from fluency_desktop.training.hub import voice_path


def act_out(example: Example, voice: Path) -> Samples:
    steps = (0.4, *example.script, 0.4)
    joined = np.concatenate(
        [say(s, voice, example.slowness) if isinstance(s, str) else silence(s) for s in steps]
    )
    room_tone = np.random.default_rng(0).normal(0, 0.0006, len(joined))
    return np.asarray(0.7 * joined / np.abs(joined).max() + room_tone, np.float32)


def main() -> None:
    learner, demo = voice_path(EXAMPLE_VOICE), voice_path(VOICES[BUNDLED_ACCENT].name)
    for example in examples():
        if not example.path.exists():
            example.path.write_bytes(to_opus(act_out(example, learner)))
    texts = [examples()[0].text, *(text for bundled in bundled_sets() for text in bundled.texts)]
    wanted = {bundled_audio(text): text for text in texts}
    (SENTENCES / "audio").mkdir(exist_ok=True)
    for path in set((SENTENCES / "audio").iterdir()) - set(wanted):
        path.unlink()
    for path in tqdm([path for path in wanted if not path.exists()]):
        path.write_bytes(to_opus(speak(Prompt.from_text(wanted[path]), demo)))


if __name__ == "__main__":
    main()
