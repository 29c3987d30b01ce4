"""The schema-guided look: mentions that plainly are a step which no event has matched.

It considers mentions too slight to have made an event, and events whose type is in doubt. Both the
trigger and the clause must fit the step, since a schema must not find what it hopes for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kairos_kg.encoders.vectors import library_vectors
from kairos_kg.fusion.assembly import SECOND_LOOK
from kairos_kg.fusion.clauses import describe
from kairos_kg.fusion.sources import CaseMention
from kairos_kg.fusion.stage import Fusion, typing_graph
from kairos_kg.fusion.type_choice import word_vectors
from kairos_kg.fusion.words import bags, rarity
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import case_iri, mint
from kairos_kg.model.stems import stems
from kairos_kg.model.typed_mentions import GuidedFinding, TypedMention
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import Content, NamedGraph, case_graph

_DOUBTFUL_TYPE = 0.6
_TRIGGER_FITS = 0.5
_CLAUSE_FITS = 0.45
_TELLING_WORD = 3.0
_READ_FOR_A_STEP = 3


@dataclass(frozen=True)
class Sought:
    """A step that no event has matched."""

    iri: Iri
    name: str
    description: str = ""
    qnodes: Sequence[Iri] = ()
    examples: Sequence[str] = ()

    @property
    def texts(self) -> list[str]:
        return [f"{self.name}. {self.description}".strip(), *self.examples]


def look_again(fusion: Fusion, steps: Sequence[Sought]) -> GraphG:
    """Graph G with at most one event added or retyped for each step, or itself if none is.

    What was found is put in a graph of its own, and each such event's provenance says so.
    """
    assembly = fusion.assembly
    open_to = {
        mention: own_id
        for own_id, cluster in assembly.clusters.items()
        if all(assembly.typed[m.iri].confidence < _DOUBTFUL_TYPE for m in cluster if m.salient)
        for mention in cluster
        if mention not in assembly.background and mention not in assembly.carried and mention.verbal
    }
    found: dict[str, TypedMention] = {}
    findings: dict[Iri, GuidedFinding] = {}
    for fit, step, mention in sorted(
        _fits(fusion, steps, list(open_to)), key=lambda each: -each[0]
    ):
        if open_to[mention] not in found and step.iri not in findings:
            own = assembly.typed[mention.iri].qnode
            loaded = [qnode for qnode in step.qnodes if assembly.types.definition(qnode)]
            qnode = loaded[0] if loaded and own not in loaded else own
            if qnode != own or not assembly.is_event(assembly.clusters[open_to[mention]]):
                found[open_to[mention]] = TypedMention(iri=mention.iri, qnode=qnode, confidence=fit)
                findings[step.iri] = GuidedFinding(
                    mention=mention.iri, step=step.iri, qnode=qnode, confidence=fit
                )
    if not found:
        return fusion.graph
    _record(fusion, list(findings.values()))
    return assembly.graph(found)


def _fits(
    fusion: Fusion, steps: Sequence[Sought], mentions: Sequence[CaseMention]
) -> Iterator[tuple[float, Sought, CaseMention]]:
    """Only the few likeliest mentions for each step cost a call of the encoder."""
    if not steps or not mentions:
        return
    encoder, types = fusion.encoder, fusion.assembly.types
    lemmas, lemma_of = np.unique([mention.lemma for mention in mentions], return_inverse=True)
    words = word_vectors(lemmas.tolist(), encoder, fusion.cache)
    lemma_stems = [set(stems(lemma)[:1]) for lemma in lemmas.tolist()]
    sentences = (m.event.sentence.of(m.source.text)[:1000] for m in mentions)
    wording = bags(map(stems, (*(" ".join(step.texts) for step in steps), *sentences)))
    for number, step in enumerate(steps):
        labels = [own.name.replace("_", " ") for q in step.qnodes if (own := types.definition(q))]
        names = encoder.encode([step.name, *labels], library_vectors())
        named = {each for each in stems(" ".join(step.texts)) if rarity(each) >= _TELLING_WORD}
        named |= set(stems(step.name)[:1])
        fitting = ((words @ names.T).max(1) >= _TRIGGER_FITS) | [
            bool(own & named) for own in lemma_stems
        ]
        rows = np.flatnonzero(fitting[lemma_of])
        if not len(rows):
            continue
        shared = (wording[rows + len(steps)] @ wording[[number]].T).toarray()[:, 0]
        likeliest = [
            mentions[row] for row in rows[np.argsort(-shared, kind="stable")[:_READ_FOR_A_STEP]]
        ]
        clauses = encoder.encode([describe(mention) for mention in likeliest], fusion.cache)
        fits = (clauses @ encoder.encode(step.texts, library_vectors()).T).max(1).tolist()
        for fit, mention in zip(fits, likeliest, strict=True):
            if fit >= _CLAUSE_FITS:
                yield round(fit, 2), step, mention


def _record(fusion: Fusion, findings: Sequence[GuidedFinding]) -> None:
    case = fusion.assembly.case
    entry = NamedGraph(
        iri=case_graph(case, Content.TYPING),
        content=Content.TYPING,
        fingerprint=fingerprint(findings),
        name=SECOND_LOOK,
        owner=case_iri(case),
        inputs=tuple(typing_graph(source.iri) for source in fusion.assembly.sources),
    )
    nodes = ((each, mint(each.mention, "finding")) for each in findings)
    fusion.draft.put(entry, [triple for each, iri in nodes for triple in to_rdf(each, iri)])
