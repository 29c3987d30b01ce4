"""The cost of the claims stage on ECB+ articles, which tell of few incidents, so neighbours abound.

There is no store and no graph G. Inferences are counted, and an even sample is run to time one.
"""

import time
from collections.abc import Sequence

from benchmarks.claims.links import NO_GRAPH
from kairos_extractors.text.extractor import TextExtractor
from kairos_kg.claims.links import Models
from kairos_kg.claims.stage import find_claims
from kairos_kg.encoders.entailment import Entailment, Odds, Pair
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.model.evidence import Document, Evidence
from training.corpora.ecb import read_ecb

SIZES = (50, 150, 500)
SAMPLE = 30


def measure(documents: Sequence[Evidence], model: Entailment) -> str:
    asked: dict[Pair, Odds] = {}

    def count(pairs: Sequence[Pair]) -> dict[Pair, Odds]:
        asked.update(dict.fromkeys(pairs, Odds(0, 0)))
        return asked

    (encoder := SentenceEncoder()).encode(["It loads."])
    start = time.process_time()
    claims = find_claims(documents, (), (), NO_GRAPH, Models(encoder.encode, count)).claims
    middle = time.process_time()
    model.judge(sample := list(asked)[:: max(len(asked) // SAMPLE, 1)])
    each = 1000 * (time.process_time() - middle) / len(sample)
    return f"{len(documents)} | {len(claims)} | {len(asked)} | {each:.0f} | {middle - start:.1f}"


def main() -> None:
    articles = sorted(read_ecb("train"), key=lambda each: each.name)
    extractor, model, documents = TextExtractor(), Entailment(), list[Evidence]()
    model.judge([("It loads.", "It has loaded.")])
    print("documents | claims | inferences | ms an inference | other CPU seconds")
    for size in SIZES:
        for each in articles[len(documents) : size]:
            documents.append(extractor.extract(Document(name=each.name, text=each.text)))
        print(measure(documents, model), flush=True)
