"""What two event mentions have in common. Each is described once; a pair costs only arithmetic."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.encoders.vectors import VectorCache
from kairos_kg.fusion.sources import CaseMention, Source
from kairos_kg.fusion.type_choice import word_vectors
from kairos_kg.fusion.words import bags, name_stems, rarity
from kairos_kg.model.evidence import ArgumentMention, Form
from kairos_kg.model.stems import stems

Rows = NDArray[np.intp]
_NEAR = 30  # characters on each side of a trigger
_FAR = 300
_DOCUMENT = 20_000
_BLOCK = 1000


@dataclass(frozen=True)
class Profiles:
    """A row for each mention, except in `documents` and `closest`, which have one a document.

    Signatures can be compared only if they have one `signer`: each tagger has a space of its own.
    """

    words: Vectors
    senses: Vectors
    signatures: Vectors
    signer: Rows
    keys: list[Rows]
    contexts: list[csr_array]
    traits: Vectors
    sentence: Rows
    document: Rows
    documents: list[csr_array]
    closest: Vectors


def profiles(
    mentions: Sequence[CaseMention],
    encoder: SentenceEncoder,
    cache: VectorCache,
    wording: Mapping[CaseMention, CaseMention] | None = None,
) -> Profiles:
    """`wording` gives, for some mentions, another whose trigger is to stand for theirs."""
    worded = [(wording or {}).get(mention, mention) for mention in mentions]
    sources = list(dict.fromkeys(mention.source for mention in mentions))
    texts = [source.text[:_DOCUMENT] for source in sources]
    documents = [bags(map(stems, texts)), bags(map(name_stems, texts))]
    names = {source: _chain_names(source) for source in sources}

    def arguments(*labels: str) -> Callable[[CaseMention], list[str]]:
        return lambda mention: [
            each
            for argument in mention.event.arguments
            if argument.name.startswith(labels)
            for each in _argument_stems(argument, mention.source, names[mention.source])
        ]

    contexts: list[Callable[[CaseMention], list[str]]] = [
        lambda m: stems(_around(m, _FAR)),
        lambda m: stems(_around(m, _NEAR)),
        lambda m: name_stems(_around(m, _FAR)),
        lambda m: [each for each in stems(_around(m, 2 * _NEAR)) if each[0].isdigit()],
        arguments(""),
        arguments("ARG0"),
        arguments("ARG1"),
        arguments("ARGM-LOC"),
        arguments("ARGM-TMP"),
    ]
    words = [*(m.lemma for m in worded), *(m.sense_word for m in worded)]
    lemmas, senses = np.split(word_vectors(words, encoder, cache), 2)
    return Profiles(
        words=lemmas,
        senses=senses,
        signatures=_signatures(mentions),
        signer=numbered(m.foreign for m in mentions),
        keys=[
            numbered(m.trigger for m in worded),
            numbered(" ".join(stems(m.lemma)) for m in worded),
            numbered(m.event.roleset or m.lemma for m in worded),
        ],
        contexts=[bags(map(context, mentions)) for context in contexts],
        traits=np.array([_traits(mention) for mention in mentions], np.float32),
        sentence=numbered((m.source, m.event.sentence) for m in mentions),
        document=numbered(m.source for m in mentions),
        documents=documents,
        closest=_closest(documents[0]),
    )


def numbered(keys: Iterable[Hashable]) -> Rows:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def pair_features(known: Profiles, pool: Rows, one: Rows, other: Rows) -> Vectors:
    """A row for each pair. `one` and `other` are positions in `pool`, a list of mentions' rows."""
    first, second = pool[one], pool[other]
    lemmas, senses = cosines(known.words, pool), cosines(known.senses, pool)
    columns: list[NDArray[np.generic]] = [lemmas[one, other], senses[one, other]]
    for place in (known.sentence, known.document):
        behind = _behind_best(np.maximum(lemmas, senses), place[pool])
        columns += [f(behind[one, other], behind[other, one]) for f in (np.minimum, np.maximum)]
    columns += [key[first] == key[second] for key in known.keys]
    for context in known.contexts:
        filled = np.diff(context.indptr) > 0
        columns += [cosines(context, pool)[one, other], filled[first] & filled[second]]
    present, place = np.unique(known.document[pool], return_inverse=True)
    words, names = (cosines(bag, present) for bag in known.documents)
    closest = known.closest[present]
    together = known.document[first] == known.document[second]
    relative = words / np.maximum.outer(closest, closest)
    columns += [
        np.where(together, 0, each[place[one], place[other]]) for each in (words, names, relative)
    ]
    columns += [together, known.sentence[first] == known.sentence[second]]
    columns.append(np.full(len(one), np.log(min(len(known.closest), 20))))
    traits = known.traits[first], known.traits[second]
    return np.column_stack([*columns, np.minimum(*traits), np.maximum(*traits)]).astype(np.float32)


def _behind_best(alike: Vectors, place: Rows) -> Vectors:
    """How much better another trigger in the second mention's place matches the first's.

    Two reports of "exploded and killed" share every word, but "exploded" is still not "killed".
    """
    order = np.argsort(place, kind="stable")
    _, starts = np.unique(place[order], return_index=True)
    rivals = alike - np.eye(len(alike), dtype=np.float32)
    best = np.maximum.reduceat(rivals[:, order], starts, axis=1)
    return np.asarray(best[:, np.unique(place, return_inverse=True)[1]] - alike)


def cosines(vectors: Vectors | csr_array, rows: Rows) -> Vectors:
    chosen = vectors[rows]
    product = chosen @ chosen.T
    return np.asarray(product if isinstance(product, np.ndarray) else product.toarray())


def _around(mention: CaseMention, reach: int) -> str:
    (start, end), sentence = mention.event.span, mention.event.sentence
    text = mention.source.text
    before = text[max(sentence.start, start - reach) : start]
    return f"{before} {text[end : min(sentence.end, end + reach)]}"


def _chain_names(source: Source) -> dict[int, list[str]]:
    """The name that stands behind each "he" or "the company"."""
    return {
        chain: stems(source.words(named.head))
        for chain, entities in source.chains.items()
        if (named := next((each for each in entities if each.form is Form.NAME), None))
    }


def _argument_stems(
    argument: ArgumentMention, source: Source, names: dict[int, list[str]]
) -> list[str]:
    entity = source.filler(argument)
    return stems(argument.span.of(source.text)[:_FAR]) + (
        names.get(entity.chain, []) if entity else []
    )


def _traits(mention: CaseMention) -> list[float]:
    event = mention.event
    return [
        mention.in_lead,
        max(map(rarity, stems(mention.lemma)), default=0) / 3,
        event.salience,
        event.factuality,
        bool(event.modality),
        mention.definite,
        mention.trigger.endswith("s"),
        min(len(event.arguments), 3) / 3,
    ]


def _signatures(mentions: Sequence[CaseMention]) -> Vectors:
    """Unit rows. A mention from an annotation has no signature, and so a row of zeros."""
    width = max(len(mention.event.signature) for mention in mentions) or 1
    packed = b"".join(mention.event.signature.ljust(width, b"\0") for mention in mentions)
    rows = np.frombuffer(packed, np.int8).reshape(-1, width).astype(np.float32)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1))


def _closest(documents: csr_array) -> Vectors:
    """For each document, how like it the most similar other one is."""
    best = []
    for start in range(0, documents.shape[0], _BLOCK):
        block = (documents[start : start + _BLOCK] @ documents.T).toarray()
        np.fill_diagonal(block[:, start:], 0)
        best.append(block.max(1))
    return np.asarray(np.maximum(np.concatenate(best), 0.01), np.float32)
