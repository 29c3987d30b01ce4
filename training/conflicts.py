"""Fits rules/conflicts/weights.json: python -m training.conflicts

The planted disagreements are the positive examples. All other differences in those cases are
negative, and so are those between real articles, of which a few are in truth disagreements.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.disagreements.cases import FOLDER, Case, read_cases
from kairos_kg import KnowledgeBase
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.hypotheses.contrasts import WEIGHTS, Contrast, Weights
from kairos_kg.hypotheses.finding import examine
from kairos_kg.hypotheses.reports import Report
from kairos_kg.model.names import document_iri
from kairos_kg.pipeline.assessing import open_knowledge
from kairos_kg.pipeline.transactions import drafting
from training.corpora.ecb import read_ecb

TOPICS = ("1", "3", "4", "7", "13", "14", "16", "19", "20", "22", "24", "30")
_ARTICLES = 5
_STRENGTH = 2.0  # the inverse of the penalty on large weights


def real_cases(topics: Iterable[str]) -> list[Case]:
    """The first few articles on the second incident of each of these ECB+ training topics."""
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for document in read_ecb("train"):
        if document.name.endswith("ecbplus"):
            texts[document.name.partition("_")[0]][document.name] = document.text
    return [Case(f"ecb{t}", dict(list(texts[t].items())[:_ARTICLES]), (), 0) for t in topics]


def label(case: Case, contrast: Contrast) -> bool | None:
    """None for other words of two sentences that disagree, which are neither right nor wrong."""
    verdict: bool | None = False
    for planted in (each for each in case.planted if contrast.one.report.aspect in each.kinds):
        shown = [
            {n for n, own in enumerate(planted.accounts) for q in own if q in r.citation.quotation}
            for r in contrast.reports
        ]
        if all(shown) and len(shown[0] | shown[1]) > 1:
            quotes = [quote for own in planted.accounts for quote in own]
            if all(_is_quoted(report, quotes) for report in contrast.reports):
                return True
            verdict = None
    return verdict


def _is_quoted(report: Report, quotes: Sequence[str]) -> bool:
    cited = report.citation
    assert cited.span
    assert cited.sentence
    start, end = (each - cited.sentence.start for each in cited.span)
    places = ((cited.quotation.find(quote), len(quote)) for quote in quotes)
    return any(0 <= at < end and start < at + length for at, length in places)


def contrasts_in(cases: Sequence[Case], scratch: Path) -> Iterator[tuple[Case, Contrast]]:
    base = KnowledgeBase(scratch / "kairos.store")
    results = base.extract([case.write(scratch) for case in cases], each=True)
    encode = SentenceEncoder().encode
    graphs = {result.case: result.graph for result in results}
    for case in cases:
        evidence = {
            document_iri(case.name, name): base.evidence(case.name, name)
            for name in base.documents(case.name)
        }
        with drafting(base.store) as draft, open_knowledge(draft, encode) as knowledge:
            _, found = examine(graphs[case.name], evidence, knowledge)
        yield from ((case, each) for each in found)


def fit(examples: Iterable[tuple[Case, Contrast]]) -> Weights:
    """Each sign has a weight that all kinds of conflict share, and one for each kind on top."""
    labelled = [(c, own) for case, c in examples if (own := label(case, c)) is not None]
    rows = [contrast.signs | {"bias": 1.0} for contrast, _ in labelled]
    kinds = np.array([contrast.one.report.aspect.value for contrast, _ in labelled])
    names, aspects = sorted({name for row in rows for name in row}), sorted(set(kinds))
    shared = np.array([[row.get(name, 0.0) for name in names] for row in rows])
    features = np.hstack([shared, *(shared * (kinds == each)[:, None] for each in aspects)])
    model = LogisticRegression(C=_STRENGTH, fit_intercept=False, max_iter=1000)
    model.fit(features, [truth for _, truth in labelled])
    common, *own = model.coef_.reshape(len(aspects) + 1, -1)
    return {
        str(aspect): {
            name: round(float(weight), 3)
            for name, weight in zip(names, common + weights, strict=True)
            if name in rows[int(np.argmax(kinds == aspect))]
        }
        for aspect, weights in zip(aspects, own, strict=True)
    }


def main() -> None:
    examples: list[tuple[Case, Contrast]] = []
    planted = (read_cases(FOLDER / name) for name in ("development", "tuning"))
    for cases in (*planted, real_cases(TOPICS)):
        with tempfile.TemporaryDirectory() as scratch:
            examples += contrasts_in(cases, Path(scratch))
    WEIGHTS.write_text(json.dumps(fit(examples), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
