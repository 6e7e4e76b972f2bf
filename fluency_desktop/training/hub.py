"""Fetches the pretrained models that training starts from."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from fluency_desktop.errors import FluencyError


def download(repository: str, name: str) -> Path:
    try:
        return Path(hf_hub_download(repository, name))
    except OSError as error:
        raise FluencyError(f"{repository} could not be fetched from huggingface.co: {error}") from error


def voice_path(name: str) -> Path:
    """The voice's network; its settings lie beside it."""
    locale, speaker, quality = name.split("-")
    stem = f"en/{locale}/{speaker}/{quality}/{name}.onnx"
    download("rhasspy/piper-voices", f"{stem}.json")
    return download("rhasspy/piper-voices", stem)
