"""Fits the weights that sort documents into incidents: `python -m training.grouping`."""

import json
from dataclasses import dataclass

import numpy as np

from kairos_kg.corpus.gists import SIGNALS, WEIGHTS_FILE, Gist, opening_of, signals
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.encoders.vectors import library_vectors
from kairos_kg.model.evidence import Document
from training.corpora.annotated import Split
from training.corpora.ecb import read_ecb


@dataclass(frozen=True)
class Report:
    document: Document
    gist: Gist
    incident: str


def ecb_reports(*splits: Split) -> list[Report]:
    """Each topic of ECB+ has two incidents of one kind. A first line that is a URL is left out."""
    documents, incidents = [], []
    for each in (each for split in splits for each in read_ecb(split)):
        first, _, rest = each.text.partition("\n")
        documents.append(Document(name=each.name, text=rest if first[:4] == "http" else each.text))
        incidents.append(each.topic + "+" * each.name.endswith("plus"))
    openings = SentenceEncoder().encode(list(map(opening_of, documents)), library_vectors())
    return list(map(Report, documents, map(Gist.of, documents, openings), incidents))


def main() -> None:
    from sklearn.linear_model import LogisticRegression

    reports = ecb_reports("train")
    gists, incidents = [each.gist for each in reports], np.array([r.incident for r in reports])
    pairs = np.triu_indices(len(reports), 1)
    features = np.stack([signal[pairs] for signal in signals(gists, gists)], 1)
    fitted = LogisticRegression(C=0.1).fit(features, (incidents[:, None] == incidents)[pairs])
    weights = zip((*SIGNALS, "bias"), (*fitted.coef_[0], *fitted.intercept_), strict=True)
    WEIGHTS_FILE.write_text(json.dumps({n: round(float(w), 2) for n, w in weights}) + "\n")


if __name__ == "__main__":
    main()
