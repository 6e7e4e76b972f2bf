"""The encoder's shape. Whatever makes or reads its frames takes their size from here."""

from fluency_desktop.audio.samples import RATE

FRAME_SAMPLES = 320
FRAME_SECONDS = FRAME_SAMPLES / RATE
# It reads two spectra a frame, each of a window of this many samples.
SPECTRA_A_FRAME, WINDOW_SAMPLES = 2, 400
SPELLING_STEP = 2  # the speller answers once for this many frames
WIDTH, LAYERS, HEADS, MELS = 384, 4, 6, 80
# A frame holds every layer's output, then its own spectra, which keep the edges of sounds sharp.
LAYER_FEATURES = LAYERS * WIDTH
VOICE_FEATURES = 2 * WIDTH  # the first layers know most about who speaks
FEATURES = LAYER_FEATURES + SPECTRA_A_FRAME * MELS
