"""Measures fusion: KAIROS_DATA=… python -m benchmarks.fusion [--split tune] [MEASURE…]"""

import argparse

from benchmarks.fusion.languages import languages
from benchmarks.fusion.quality import coreference, event_typing, relevance
from benchmarks.fusion.speed import growth

MEASURES = {
    each.__name__: each for each in (event_typing, coreference, relevance, languages, growth)
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
parser.add_argument("--split", choices=("tune", "test"), default="test")
options = parser.parse_args()
if unknown := set(options.measures) - set(MEASURES):
    parser.error(f"no such measure: {', '.join(sorted(unknown))}")
for name in options.measures or MEASURES:
    for line in MEASURES[name](options.split):
        print(f"{name}: {line}", flush=True)
