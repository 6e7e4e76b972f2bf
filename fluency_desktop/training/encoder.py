"""Whisper's tiny encoder, frozen, run on a take's own length, and exported for the app."""

import json
import warnings
from collections.abc import Iterable
from pathlib import Path

import librosa
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from fluency_desktop.analysis.acoustic.frames import levelled_spectrum
from fluency_desktop.analysis.acoustic.shape import (
    FEATURES,
    HEADS,
    LAYERS,
    MELS,
    SPECTRA_A_FRAME,
    WIDTH,
    WINDOW_SAMPLES,
)
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.training.hub import download

WHISPER = "openai/whisper-tiny.en"

_FLOOR = 1e-6


class _Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.self_attn = nn.ModuleDict(
            {f"{name}_proj": nn.Linear(WIDTH, WIDTH, bias=name != "k") for name in ("q", "k", "v", "out")}
        )
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        normal = self.self_attn_layer_norm(frames)
        query, key, value = (
            self.self_attn[f"{name}_proj"](normal).reshape(-1, HEADS, WIDTH // HEADS).transpose(0, 1)
            for name in "qkv"
        )
        attention = torch.softmax(query * (WIDTH // HEADS) ** -0.5 @ key.transpose(1, 2), -1)
        frames = frames + self.self_attn["out_proj"]((attention @ value).transpose(0, 1).reshape(-1, WIDTH))
        result: Tensor = frames + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(frames))))
        return result


class Encoder(nn.Module):
    """Power spectra (2 × frames, bins) in; standardised features (frames, FEATURES) out."""

    mel_filters: Tensor
    centre: Tensor
    spread: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.conv2 = (
            nn.Conv1d(MELS, WIDTH, 3, padding=1),
            nn.Conv1d(WIDTH, WIDTH, 3, SPECTRA_A_FRAME, padding=1),
        )
        self.embed_positions = nn.Embedding(1500, WIDTH)
        self.layers = nn.ModuleList(_Block() for _ in range(LAYERS))
        weights = load_file(download(WHISPER, "model.safetensors"))
        self.load_state_dict({name: weights[f"model.encoder.{name}"] for name in self.state_dict()})
        filters = librosa.filters.mel(sr=RATE, n_fft=WINDOW_SAMPLES, n_mels=MELS)
        self.register_buffer("mel_filters", torch.from_numpy(filters.T.copy()))
        self.register_buffer("centre", torch.zeros(FEATURES))
        self.register_buffer("spread", torch.ones(FEATURES))

    def forward(self, spectrum: Tensor) -> Tensor:
        # A fixed floor, where Whisper follows the loudest moment, which a click would move.
        mel = (torch.log10((spectrum @ self.mel_filters).clamp(min=_FLOOR)) + 4) / 4
        frames = functional.gelu(self.conv2(functional.gelu(self.conv1(mel.T[None]))))[0].T
        frames = frames + self.embed_positions.weight[: frames.shape[0]]
        outputs = []
        for layer in self.layers:
            frames = layer(frames)
            outputs.append(functional.layer_norm(frames, (WIDTH,)))
        return (torch.cat([*outputs, mel.reshape(-1, SPECTRA_A_FRAME * MELS)], 1) - self.centre) / self.spread


def export_encoder(examples: Iterable[Samples], path: Path) -> None:
    encoder = Encoder().eval()
    spectra = [torch.from_numpy(levelled_spectrum(samples)) for samples in examples]
    with torch.no_grad():
        features = torch.cat([encoder(spectrum) for spectrum in spectra])
    encoder.centre, encoder.spread = features.mean(0), features.std(0)
    export_onnx(encoder, {"spectrum": spectra[0]}, ["features"], path, quantize=True)


def export_onnx(
    network: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    path: Path,
    *,
    quantize: bool = False,
    fixed: tuple[str, ...] = (),
) -> None:
    """The first axis of each input may vary, unless it is named in `fixed`."""
    axes = {name: {0: f"{name}_count"} for name in inputs if name not in fixed}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )
    if quantize:
        # Seven-bit weights: with eight, processors without VNNI overflow and give other results.
        quantize_dynamic(
            path,
            path,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            nodes_to_exclude=["/MatMul"],  # the mel filters: power spans too wide a range for eight bits
        )


def whisper_words() -> list[str]:
    """The whole words of Whisper's vocabulary: a wide word list that needs no further download."""
    tokens = json.loads(download(WHISPER, "vocab.json").read_bytes())
    return [
        t[1:]
        for t in tokens
        if t[0] == "Ġ" and len(t) > 3 and t[1:].isascii() and t[1:].isalpha() and t[1:].islower()
    ]
