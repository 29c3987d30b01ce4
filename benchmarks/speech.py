"""Speech beside plain transformers Whisper of the same size, on news read by synthetic voices.

    OMP_NUM_THREADS=1 python -m benchmarks.speech [words|times|speakers|memory]

words     word error rate and CPU time, with both models loaded beforehand
times     how far a word's start is from where espeak-ng says it
speakers  sentences given to the right one of one to three voices
memory    the peak memory of `kairos run` on six minutes and on an hour
"""

import argparse
import tempfile
import time
import wave
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, cycle
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from benchmarks.run_speed import KAIROS, used
from benchmarks.voices import news, read_aloud
from kairos_extractors.speech import Listener
from kairos_extractors.speech.speakers import speakers, voice
from kairos_kg.encoders.whisper import WINDOW, Whisper
from tests.extractors.speech import sounds as made
from tests.extractors.speech.sounds import RATE, Samples, joined, silence, sounding, spoken

VOICES = ("en-us", "en+f2", "ljspeech", "john")
SPEAKERS = ("en-us+m2", "en-us+m4", "en+m6", "en+f2", "en-us+f4", "ljspeech", "john")


def clips(sentences: Sequence[str], reader: str) -> list[tuple[str, Samples]]:
    """As many sentences to a clip as fit in the one window that plain Whisper takes."""
    result: list[tuple[str, Samples]] = []
    for text in sentences:
        samples = joined(read_aloud(text, reader), silence(0.4))
        if result and len(result[-1][1]) + len(samples) <= WINDOW:
            before, earlier = result.pop()
            text, samples = f"{before} {text}", joined(earlier, samples)
        result.append((text, samples))
    return result


def words(options: argparse.Namespace) -> None:
    from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

    logging.set_verbosity_error()
    name, listener = Whisper().model, Listener(sound_model="none")
    model = WhisperForConditionalGeneration.from_pretrained(name)
    processor = WhisperProcessor.from_pretrained(name)

    def plain(samples: Samples, **settings: str) -> Any:
        given = processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(given, **settings)[0]
        return processor.decode(tokens, skip_special_tokens=True)

    systems: dict[str, Callable[[Samples], str]] = {
        "kairos": lambda samples: " ".join(u.text for u in listener.listen([samples]).utterances),
        "transformers": plain,
        "transformers, told the language": lambda samples: plain(samples, language="en"),
    }
    for system in systems.values():
        system(spoken("Warm up."))
    totals = {system: np.zeros(4) for system in systems}
    texts = news(options.first, options.sentences * len(VOICES))
    for number, reader in enumerate(VOICES):
        sums = {system: np.zeros(4) for system in systems}
        for text, samples in clips(texts[number :: len(VOICES)], reader):
            for label, system in systems.items():
                began = time.process_time()
                said = system(samples)
                spent = time.process_time() - began
                right, found = (processor.tokenizer.normalize(t).split() for t in (text, said))
                errors = Levenshtein.distance(right, found)
                sums[label] += errors, len(right), spent, len(samples) / RATE
        _report(reader, sums)
        totals = {label: totals[label] + sums[label] for label in systems}
    _report("all", totals)


def _report(reader: str, sums: dict[str, Any]) -> None:
    for label, (errors, count, spent, length) in sums.items():
        print(
            f"{reader:9}{label:33}{errors / count:6.1%} of {count:.0f} words wrong, "
            f"{spent / length:.3f} of {length:.0f} s, {spent / sums['kairos'][2]:.1f} times ours"
        )


def times(options: argparse.Namespace) -> None:
    """A word is taken to start where the words before it end, when they are spoken alone."""
    parts, truth = list[Samples](), []
    for text, gap in zip(news(options.first, 2 * options.sentences), cycle((0.2, 5, 1, 12))):
        at, said = sum(map(len, parts)) / RATE, text.split()
        for number, word in enumerate(said):
            if any(sign.isalnum() for sign in "".join(said[:number])):
                truth.append((word, at + sounding(spoken(" ".join(said[:number])))[1]))
            else:
                truth.append((word, at))
        parts += [spoken(text), made.music(gap) if gap > 10 else silence(gap)]
    found = [w for u in Listener(sound_model="none").listen(parts).utterances for w in u.words]
    matcher = SequenceMatcher(None, [w for w, _ in truth], [w.text for w in found], autojunk=False)
    pairs = [(a + n, b + n) for a, b, size in matcher.get_matching_blocks() for n in range(size)]
    errors = np.array([abs(truth[a][1] - found[b].start) for a, b in pairs])
    print(
        f"{len(errors)} of {len(truth)} words written as in the text: off by a median "
        f"{np.median(errors):.2f} s, at most {errors.max():.2f} s; "
        f"{np.mean(errors <= 1):.1%} within 1 s"
    )


def turns(options: argparse.Namespace) -> None:
    texts = iter(news(options.first, options.sentences * len(SPEAKERS)))
    said = [[read_aloud(next(texts), s) for _ in range(options.sentences)] for s in SPEAKERS]
    for level in (0.001, 0.01):
        voices = [[voice(s + made.noise(len(s) / RATE, level)) for s in each] for each in said]
        for size in (1, 2, 3):
            scores = []
            for group in combinations(voices, size):
                found = speakers([sample for round in zip(*group, strict=True) for sample in round])
                table = np.zeros((size, max(found)))
                for (true, given), count in Counter(zip(cycle(range(size)), found)).items():
                    table[true, given - 1] = count
                right = table[linear_sum_assignment(-table)].sum() / len(found)
                scores.append((right, max(found) == size))
            right, counted = np.mean(scores, axis=0)
            print(
                f"noise {level}, {size} voices: {right:.0%} of sentences, {counted:.0%} of counts"
            )


def memory(options: argparse.Namespace) -> None:
    """The first run, of one minute, only fills the model cache."""
    texts = cycle(news(options.first, 400))
    with tempfile.TemporaryDirectory() as scratch:
        for minutes in (1, 6, 60):
            path = Path(scratch, f"{minutes}.wav")
            talk = _write_bulletins(path, texts, minutes, options.spoken)
            _, usage = used(*KAIROS, "run", path, "--store", path.with_suffix(".store"))
            print(
                f"{minutes} minutes, {talk / 60:.1f} of them speech: {usage.ru_maxrss >> 10} MB "
                f"at most, {usage.ru_utime + usage.ru_stime:.0f} s of CPU",
                flush=True,
            )


def _write_bulletins(path: Path, texts: Iterator[str], minutes: int, least: float) -> float:
    """Each minute has `least` seconds of speech or more, then faint noise. Gives their sum."""
    talk = 0.0
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for minute in range(minutes):
            said = silence(0)
            while len(said) < least * RATE:
                said = joined(said, spoken(next(texts)))
            talk += len(said) / RATE
            samples = joined(said, made.noise(60, 0.003, minute))[: 60 * RATE]
            file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return talk


def main() -> None:
    jobs = {"words": words, "times": times, "speakers": turns, "memory": memory}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", nargs="?", choices=jobs, default="words")
    parser.add_argument("--sentences", type=int, default=8, help="for each voice")
    parser.add_argument(
        "--first", type=int, default=0, help="article; thresholds were set from 150"
    )
    parser.add_argument("--spoken", type=int, default=1, help="memory: seconds a minute, at least")
    options = parser.parse_args()
    jobs[options.job](options)


if __name__ == "__main__":
    main()
