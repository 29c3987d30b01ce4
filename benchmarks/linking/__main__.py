"""Runs one measure. `--train` uses the documents and sentences that the rules were set on."""

import argparse

from benchmarks.linking.growth import growth
from benchmarks.linking.gum import places, reference
from benchmarks.linking.relations import relations

_MEASURES = {each.__name__: each for each in (places, reference, relations, growth)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.linking")
    parser.add_argument("measures", nargs="+", choices=_MEASURES)
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--errors", action="store_true", help="list each mistake")
    given = parser.parse_args()
    for name in given.measures:
        for line in _MEASURES[name](given.train):
            if given.errors or not line.startswith(" "):
                print(line)
