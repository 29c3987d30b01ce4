"""Scores what is read and seen in pictures.

    python -m benchmarks.vision charts [--first 1000] [--count 20] [--kinds bars pie]
    python -m benchmarks.vision captions [--first 1000] [--count 20]
    python -m benchmarks.vision links

Charts and captions are drawn at random. Seeds below 1000 are for development.
"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from benchmarks.vision.drawings import CAPTIONS, KINDS, captioned, chart
from benchmarks.vision.links import score_faces, score_sentences
from benchmarks.vision.photographs import ABOUT, photograph
from benchmarks.vision.scoring import right_values, values_in
from kairos_extractors.vision import Vision


def score_charts(kinds: Sequence[str], seeds: range) -> None:
    vision = Vision()
    for kind in kinds:
        total, flawed = Counter[str](), []
        for seed in seeds:
            picture, truth = chart(kind, seed)
            found = values_in(vision.look(picture))
            right = right_values(found, truth)
            total.update(true=len(truth), read=len(found), right=right)
            flawed += [] if right == len(truth) == len(found) else [seed]
        print(
            f"{kind}: {total['right']} of {total['true']} values right, of {total['read']} read; "
            f"{len(seeds) - len(flawed)} of {len(seeds)} charts wholly right; not {flawed}",
            flush=True,
        )


def score_captions(seeds: range) -> None:
    vision, names, exact, alike = Vision(), list(ABOUT), 0, 0.0
    for seed in seeds:
        text = CAPTIONS[seed % len(CAPTIONS)]
        sight = vision.read(captioned(photograph(names[seed % len(names)]), text, seed))
        read = " ".join(each.text for each in sight.printed)
        exact, alike = exact + (read == text), alike + SequenceMatcher(None, read, text).ratio()
    print(f"{exact} of {len(seeds)} read exactly; {alike / len(seeds):.1%} of characters agree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["charts", "captions", "links"])
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS))
    given, began = parser.parse_args(), time.perf_counter()
    seeds = range(given.first, given.first + given.count)
    if given.what == "charts":
        score_charts(given.kinds, seeds)
    elif given.what == "captions":
        score_captions(seeds)
    else:
        score_sentences()
        score_faces()
    print(f"{time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()
