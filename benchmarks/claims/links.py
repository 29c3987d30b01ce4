"""Links between claims, on model-labelled pairs of sentences that go through the extractor."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kairos_extractors.text.extractor import TextExtractor
from kairos_kg.claims.joining import Joins
from kairos_kg.claims.links import Models
from kairos_kg.claims.stage import find_claims
from kairos_kg.encoders.entailment import Entailment
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.model.evidence import Document
from kairos_kg.model.graph import GraphG
from kairos_kg.model.identities import Identities
from kairos_kg.model.names import case_iri

LABELS = ("supports", "refutes", "related", "none")
_CASE = case_iri("none")
NO_GRAPH = Joins(GraphG(iri=_CASE, name="none"), Identities(iri=_CASE), lambda _: None)


def answers(split: str) -> Iterator[tuple[str, str, str, str]]:
    """The label, our link, the model's own verdict on the sentences, and the claims' statements.

    A pair has no graph G, so only its wording can make its claims neighbours.
    """
    extractor, judge = TextExtractor(), Entailment().judge
    models = Models(SentenceEncoder().encode, judge)
    for line in Path(__file__).with_name(f"links-{split}.tsv").read_text("utf-8").splitlines():
        label, one, other = line.split("\t")
        documents = (Document(name="a", text=one), Document(name="b", text=other))
        found = find_claims(map(extractor.extract, documents), (), (), NO_GRAPH, models)
        (odds,) = judge([(one, other)]).values()
        _, plain = max(zip((*odds, 1 - sum(odds)), LABELS, strict=False))
        said = " / ".join(each.statement for each in found.claims)
        yield label, found.links[0].bearing if found.links else "none", plain, said


def main() -> None:
    for split in ("development", "test"):
        rows = list(answers(split))
        for name, column in (("ours", 1), ("the model alone", 2)):
            pairs = Counter((row[0], row[column]) for row in rows)
            print(f"{split}, {name}: label by answer ({', '.join(LABELS)})")
            for label in LABELS:
                print(f"  {label:<9}", *(f"{pairs[label, answer]:3}" for answer in LABELS))
