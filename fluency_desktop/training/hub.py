"""Fetches the pretrained models that training starts from."""

from pathlib import Path

from huggingface_hub import constants, hf_hub_download

from fluency_desktop.audio import voices
from fluency_desktop.errors import FluencyError

# Commits, so that training starts from the same weights whenever it is run.
REVISIONS = {
    "openai/whisper-tiny.en": "87c7102498dcde7456f24cfd30239ca606ed9063",
    voices.REPOSITORY: voices.REVISION,
}
# The environment may ask for a longer wait than a socket can count.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 600)


def download(repository: str, name: str) -> Path:
    try:
        return Path(hf_hub_download(repository, name, revision=REVISIONS[repository]))
    except OSError as error:
        raise FluencyError(f"{repository} could not be fetched from huggingface.co: {error}") from error


def voice_path(name: str) -> Path:
    """The voice's network; its settings lie beside it."""
    locale, speaker, quality = name.split("-")
    stem = f"en/{locale}/{speaker}/{quality}/{name}.onnx"
    download(voices.REPOSITORY, f"{stem}.json")
    return download(voices.REPOSITORY, stem)
