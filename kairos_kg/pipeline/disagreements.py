"""The commands on a case's assessment: its conflicts, the trust in its sources, its hypotheses."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from kairos_kg.hypotheses.building import Builder
from kairos_kg.hypotheses.frames import Frames
from kairos_kg.hypotheses.worlds import Scene
from kairos_kg.model.conflicts import TrustSetting
from kairos_kg.model.errors import KairosError, NotFoundError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.needs import Need
from kairos_kg.model.progress import warn
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.cases import document_names, read_assessment, read_graph_g, read_trusts
from kairos_kg.store.catalogue import Content, case_entry
from kairos_kg.store.citations import read_citing
from kairos_kg.store.draft import Draft
from kairos_kg.store.identities import read_identities
from kairos_kg.store.types import TypeIndex
from kairos_kg.views.conflicts import Disagreements, SourceTrust
from kairos_kg.views.hypotheses import Answer, Hypotheses

if TYPE_CHECKING:
    from kairos_kg.encoders.sentences import SentenceEncoder
    from kairos_kg.pipeline.stages import Stages

Encoder = Callable[[], "SentenceEncoder"]
MAX_HYPOTHESES = 100
MAX_SIZE = 100


def disagreements(draft: Draft, case: str, encoder: Encoder) -> Disagreements:
    """A case from an export that was cut down has no assessment, and is assessed for this call."""
    graph = read_graph_g(draft, case)
    if not (assessment := read_assessment(draft, case)):
        from kairos_kg.pipeline.assessing import assessed

        assessment = assessed(draft, graph, lambda texts: encoder().encode(texts), {})
    return Disagreements(graph, assessment)


def source_trust(draft: Draft, case: str, encoder: Encoder) -> SourceTrust:
    assessment = disagreements(draft, case, encoder).assessment
    return SourceTrust(case, assessment, read_trusts(draft, case))


def set_trust(stages: "Stages", case: str, pattern: str, trust: float | None) -> SourceTrust:
    """With no `trust`, take back the setting for this pattern. The case is brought up to date."""
    draft = stages.draft
    names, held = document_names(draft, case), read_trusts(draft, case)
    settings = [each for each in held.settings if each.pattern != pattern]
    if trust is None and len(settings) == len(held.settings):
        raise NotFoundError("trust setting", pattern, (each.pattern for each in held.settings))
    if trust is not None:
        if not 0 <= trust <= 1:
            raise KairosError(f"trust is from 0 to 1, and {trust:g} is not")
        settings.append(TrustSetting(pattern, float(trust)))
        if not any(map(settings[-1].covers, names)):
            # A pattern may be meant for documents still to come, but a plain name is a slip.
            if not set("*?[").intersection(pattern):
                raise NotFoundError("document", pattern, names)
            warn(f'no document of "{case}" fits {pattern} yet')
    trusts = replace(held, settings=tuple(settings))
    entry = case_entry(case, Content.TRUST, fingerprint(trusts))
    draft.put(entry, to_rdf(trusts)) if settings else draft.drop(entry.iri)
    stages.stored(case).refresh()
    return source_trust(draft, case, lambda: stages.encoder)


def hypotheses(
    draft: Draft, case: str, encoder: Encoder, need: Need | None, top: int, size: int
) -> Hypotheses:
    for name, given, most in (("top", top, MAX_HYPOTHESES), ("size", size, MAX_SIZE)):
        if not 1 <= given <= most:
            raise KairosError(f"{name} is from 1 to {most}, and {given} is not")
    found = disagreements(draft, case, encoder)
    scene = Scene(found.graph, found.assessment)
    builder = Builder(scene, size)
    candidates, fixed = builder.from_conflicts(), set[str]()
    if need:
        frames = Frames(need, scene, read_identities(draft, case), _kinds(draft, found.graph))
        frames.check()
        candidates, fixed = builder.from_need(frames), set(frames.given)
    names = {iri: each.name for iri, each in (scene.entities | scene.events).items()}
    answers = (
        Answer(
            hypothesis,
            scene.graph_of(candidate.world),
            tuple(found.assessment.sides[iri] for iri in hypothesis.accounts),
            {
                variable: tuple(sorted(names[each] for each in fillers))
                for variable, fillers in sorted(candidate.bindings.items())
                if variable not in fixed
            },
        )
        for hypothesis, candidate in builder.ranked(candidates, top)
    )
    return Hypotheses(case, tuple(answers), need is not None, read_citing(draft, found.graph))


def _kinds(draft: Draft, graph: GraphG) -> dict[Iri, set[str]]:
    types = TypeIndex(draft)

    def label(qnode: Iri) -> str:
        return found.name.replace("_", " ") if (found := types.definition(qnode)) else ""

    above = types.ancestors(q for each in (*graph.reported, *graph.relations) for q in each.qnodes)
    return {qnode: {*own, *map(label, own)} for qnode, own in above.items()}
