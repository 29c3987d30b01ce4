"""Fits a tagger's proto-role probe on UDS, and measures all the event properties.

    python -m training.properties [WEIGHTS]

The tagger stays frozen. The probe is written beside it.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from kairos_extractors.text import frames, properties
from kairos_extractors.text.entity_types import entity_class
from kairos_extractors.text.extractor import ENGLISH_WEIGHTS
from kairos_extractors.text.reading import read
from kairos_extractors.text.segmentation import Segments
from kairos_kg.encoders.tagger import Tagger, probe_path
from kairos_kg.encoders.tagger_input import Floats
from kairos_kg.model.properties import Duration, ProtoRole
from training.corpora.annotated import Annotated, Split
from training.corpora.ewt import read_ewt, read_proto_roles

PROPERTIES = [field.name for field in fields(ProtoRole)]
_SPLITS: tuple[Split, ...] = ("train", "tune", "test")
_SPARSE_STRENGTHS = (0.1, 0.3, 1.0)
_DENSE_STRENGTHS = (0.0003, 0.001, 0.003, 0.01)


@dataclass(frozen=True)
class Example:
    """A labelled participant that the tagger gives a numbered role, as it must to get values."""

    states: Floats
    role: str
    roleset: str
    kind: str
    labels: dict[str, dict[str, float]]


def examples(tagger: Tagger, split: Split) -> list[Example]:
    labelled: dict[str, list[tuple[Annotated, int, int, Any]]] = defaultdict(list)
    for row in read_proto_roles(split):
        if all(name in row[3] for name in PROPERTIES):
            labelled[row[0].name].append(row)
    found = []
    for rows in labelled.values():
        segments, place = _sentences_with(rows[0][0], {word for _, word, _, _ in rows})
        reading = read(tagger, segments)
        phrases = frames.phrases(reading, sorted({place[word] for _, word, _, _ in rows}))
        for word, head, labels in ((place[w], place[h], own) for _, w, h, own in rows):
            roles = (phrase.label for phrase in phrases[word] if head in phrase.words)
            if role := next((each for each in roles if each in properties.CORE_ROLES), None):
                states = properties.probe_features(reading, word, role, head)
                roleset, kind = frames.roleset(reading, word), entity_class(reading, head)[0]
                found.append(Example(states, role, roleset, kind, labels))
    print(f"{split}: {len(found):,} of {sum(map(len, labelled.values())):,} have a numbered role")
    return found


def _sentences_with(document: Annotated, words: set[int]) -> tuple[Segments, dict[int, int]]:
    """Only the sentences that hold these words, and the new number of each of their words."""
    kept = [each for each in document.sentences if not words.isdisjoint(each)]
    place = {word: new for new, word in enumerate(word for each in kept for word in each)}
    segments = Segments(
        tuple(document.offsets[word] for word in place),
        tuple(document.words[word] for word in place),
        tuple(range(place[each[0]], place[each[-1]] + 1) for each in kept),
    )
    return segments, place


def _column(sample: list[Example], name: str, key: str) -> Floats:
    return np.array([each.labels[name][key] for each in sample])


def _fitted(features: list[Any], samples: list[list[Example]], name: str, strength: float) -> Any:
    """UDS scores applicability around 0, so a label near 0 says little and weighs little."""
    values = _column(samples[0], name, "value")
    weights = np.abs(values) * _column(samples[0], name, "confidence")
    model = LogisticRegression(C=strength, max_iter=300, fit_intercept=False)
    return model.fit(features[0], values > 0, sample_weight=weights / weights.mean())


def fit(title: str, features: list[Any], samples: list[list[Example]], *strengths: float) -> Floats:
    """A column of weights for each property, at the strength that does best on the tuning split."""
    columns = []
    for name in PROPERTIES:
        values = [_column(sample, name, "value") for sample in samples]

        def correlation(model: Any, split: int = 1, values: list[Floats] = values) -> float:
            chances = model.predict_proba(features[split])[:, 1]
            return float(np.corrcoef(chances, values[split])[0, 1])

        best = max((_fitted(features, samples, name, each) for each in strengths), key=correlation)
        said, truth = best.predict(features[2]), values[2] > 0
        print(
            f"{title:24} {name:16} dev r {correlation(best):.3f}  test r {correlation(best, 2):.3f}"
            f"  accuracy {np.mean(said == truth):.1%}  F1 {f1_score(truth, said):.3f}"
            f"  (majority {np.mean(truth == (np.mean(values[0] > 0) > 0.5)):.1%}, C {best.C})"
        )
        columns.append(best.coef_[0])
    return np.stack(columns, 1)


def _sparse(samples: list[list[Example]], *, lexical: bool) -> list[Any]:
    def named(each: Example) -> dict[str, str]:
        more = {"sense": f"{each.roleset} {each.role}", "kind": f"{each.kind} {each.role}"}
        return {"role": each.role, **(more | {"verb": each.roleset} if lexical else {})}

    vectorizer = DictVectorizer().fit(map(named, samples[0]))
    return [vectorizer.transform(map(named, sample)) for sample in samples]


def measure_heads(tagger: Tagger) -> None:
    """Genericity and duration come from the tagger's own heads, so they are only measured."""
    ranks = {each.value: rank for rank, each in enumerate(Duration)}
    generic, lasting = [], []
    for document in read_ewt("test"):
        particular, duration = document.values["particular"], document.tags["duration"]
        if particular or duration:
            reading = read(tagger, document)
            generic += [(properties.genericity(reading, w), -v) for w, v in particular.items()]
            lasting += [
                (ranks[properties.likely_duration(reading, word)], ranks[label])
                for word, label in duration.items()
            ]
    said, truth = np.array(generic).T
    print(
        f"genericity, {len(said):,} predicates: r {np.corrcoef(said, truth)[0, 1]:.3f}, accuracy "
        f"{np.mean((said > 0.5) == (truth > 0)):.1%} (majority {np.mean(truth <= 0):.1%})"
    )
    said, truth = np.array(lasting).T
    commonest = np.bincount(truth).argmax()
    for title, guess in (("tagger", said), ("commonest", commonest)):
        errors = np.abs(truth - guess)
        print(
            f"duration, {len(truth):,} predicates, {title}: exact {np.mean(errors == 0):.1%}, "
            f"within one {np.mean(errors <= 1):.1%}, mean error {errors.mean():.2f} classes"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, nargs="?", default=ENGLISH_WEIGHTS)
    weights = parser.parse_args().weights
    tagger = Tagger(weights)
    samples = [examples(tagger, split) for split in _SPLITS]
    fit("role", _sparse(samples, lexical=False), samples, 1.0)
    fit("roleset, role and kind", _sparse(samples, lexical=True), samples, *_SPARSE_STRENGTHS)
    states = [np.stack([each.states for each in sample]) for sample in samples]
    probe = fit("states and role", states, samples, *_DENSE_STRENGTHS)
    probe_path(weights).write_bytes(save({"weights": probe.astype("f2"), "mark": tagger.mark}))
    measure_heads(tagger)


if __name__ == "__main__":
    main()
