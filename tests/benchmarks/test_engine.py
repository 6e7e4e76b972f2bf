"""The engine's speed and memory, on test-split recordings."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from fluency_desktop.analysis.analyse import analyse_file, warm_up
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import RATE
from fluency_desktop.scoring.scorer import default_scorer
from fluency_desktop.training.corpora import speechocean
from tests.benchmarks.inputs import write_passage
from tests.scripted_app import FLUENCY


@pytest.fixture(scope="module")
def takes(corpora):
    return [(take, soundfile.info(take.path).duration) for take in speechocean(corpora, "test")]


def median_ms(work, items):
    times = []
    for item in items * 5:
        start = time.perf_counter()
        work(*item)
        times.append(time.perf_counter() - start)
    return 1000 * np.median(times[len(items) :])


def whole_process(*arguments):
    """Seconds, peak megabytes and output."""
    start = time.perf_counter()
    with subprocess.Popen(
        [FLUENCY, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        output, peak = [], 0
        os.set_blocking(process.stdout.fileno(), False)
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().split()
            peak = int(status[status.index("VmHWM:") + 1]) if "VmHWM:" in status else peak
            output.append(process.stdout.buffer.read() or b"")
            time.sleep(0.01)
        output.append(process.stdout.buffer.read() or b"")
    return time.perf_counter() - start, peak / 1024, b"".join(output).decode()


def test_a_sentence_beside_wav2vec2(takes, tmp_path):
    import torch
    from transformers import Wav2Vec2ForCTC

    chosen = [take for take, seconds in takes if 3.9 <= seconds <= 4.1][:12]
    for take in chosen:
        soundfile.write(tmp_path / f"{take.id}.wav", decode(take.path), RATE)
    warm_up()

    def ours(path, text):
        assert default_scorer().score(analyse_file(path, Prompt.from_text(text)).vector).value >= 1

    wav = median_ms(ours, [(tmp_path / f"{take.id}.wav", take.text) for take in chosen])
    opus = median_ms(ours, [(take.path, take.text) for take in chosen])
    torch.set_num_threads(2)  # as many as a take gets
    model = Wav2Vec2ForCTC.from_pretrained("facebook/wav2vec2-base-960h").eval()
    with torch.inference_mode():
        bare = median_ms(model, [(torch.from_numpy(decode(take.path))[None],) for take in chosen[:3]])
    print(f"\n4 s, file to score: WAV {wav:.1f} ms, Opus {opus:.1f} ms")
    print(
        f"wav2vec2, {torch.get_num_threads()} threads: {bare:.0f} ms, {bare / wav:.1f}×, {bare / opus:.1f}×"
    )
    assert bare / max(wav, opus) >= 12


def test_one_file_and_a_batch_through_the_command_line(takes, tmp_path, loops):
    one = np.median(
        [whole_process("score", takes[0][0].path, "--text", takes[0][0].text)[0] for _ in range(5)]
    )
    (tmp_path / "list.csv").write_text(
        "file,text\n" + "".join(f"{take.path},{take.text}\n" for take, _ in takes)
    )
    seconds, peak, output = whole_process("score", "--manifest", tmp_path / "list.csv", "--json")
    sound = sum(length for _, length in takes)
    speed = sound / seconds
    print(
        f"\none file {one:.2f} s; {len(takes)} files {seconds:.1f} s, {speed:.0f}× real time, {peak:.0f} MB"
    )
    assert output.count("\n") == len(takes)
    assert loops(one) <= 100
    assert loops(seconds) / sound <= 0.5  # 200 times real time


def test_passages(corpora, tmp_path, loops, known_miss):
    seconds = {}
    for minutes in (3, 10, 30):
        text = write_passage(corpora, minutes, tmp_path / "passage.wav")
        seconds[minutes], peak, output = whole_process("score", tmp_path / "passage.wav", "--text", text)
        print(
            f"\n{minutes} minutes: {seconds[minutes]:.1f} s, {peak:.0f} MB, {output.partition(': ')[2]}",
            end="",
        )
        assert "% of words right" in output and peak <= 1024
    assert loops(seconds[10]) <= 1_000
    known_miss("the longest has a second voice, so it is analysed three times")
    assert seconds[30] / seconds[3] <= 12
