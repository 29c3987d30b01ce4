"""Claims as AIF claim frames, beside the graph G that they speak of."""

from collections.abc import Iterator
from io import BytesIO

from pyoxigraph import Literal, NamedNode

from kairos_kg.formats.aif.claim_terms import ANY_TYPE, BEARINGS, NIL, term_of
from kairos_kg.formats.aif.justifications import AIDA
from kairos_kg.formats.aif.writing import (
    CaseGraph,
    Statements,
    below,
    ldc_time,
    made,
    write_triples,
)
from kairos_kg.model.citations import Citation, Citing
from kairos_kg.model.claims import Claim, ClaimComponent, Claims
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import Statement
from kairos_kg.model.names import slug
from kairos_kg.model.vocabulary import Iri

_MOST_TYPES = 5


def claims_aif(found: Claims, graph: GraphG, citing: Citing) -> bytes:
    case, ids = CaseGraph(graph, citing), {each.iri: each.id for each in found.claims}
    links = [
        (NamedNode(target), AIDA[BEARINGS[link.bearing]], Literal(ids[source]))
        for link in found.links
        for source, target in link.directions
    ]
    frames = (each for claim in found.claims for each in _frame(claim, case))
    statements: list[Statement] = [*frames, *sorted(links, key=str), *case.statements()]
    write_triples(dict.fromkeys(statements), output := BytesIO())
    return output.getvalue()


def _frame(claim: Claim, case: CaseGraph) -> Statements:
    yield from made(node := NamedNode(claim.iri), AIDA.Claim)
    texts = {
        "claimId": claim.id,
        "sourceDocument": claim.document,
        "topic": claim.topic,
        "subtopic": claim.subtopic,
        "claimTemplate": claim.template,
        "naturalLanguageDescription": f"{claim.claimer.name} {claim.verb}: {claim.statement}",
    }
    yield from ((node, AIDA[key], Literal(text)) for key, text in texts.items())
    yield node, AIDA.epistemic, AIDA[term_of(claim.epistemic)]
    yield node, AIDA.sentiment, AIDA[term_of(claim.sentiment)]
    yield from ldc_time(node, AIDA.claimDateTime, claim.time)
    cited = [Citation(claim.document, claim.span)] if claim.span else []
    yield from case.justified(node, AIDA.justifiedBy, cited)
    components = {
        "claimer": [claim.claimer],
        "claimerAffiliation": claim.affiliations,
        "xVariable": claim.x,
        "claimLocation": filter(None, [claim.place]),
        "claimMedium": filter(None, [claim.medium]),
    }
    for key, held in components.items():
        for number, each in enumerate(held, 1):
            yield node, AIDA[key], (own := below(node, f"{key}-{number}"))
            yield from _component(own, each)
    clusters = [below(NamedNode(iri), "cluster") for iri in claim.events if iri in case.places]
    if not clusters:
        # AIF demands a cluster, so a claim that asserts no event gets one for its claimer.
        yield from made(speaker := below(node, "speaker"), AIDA.Entity)
        yield from made(cluster := below(speaker, "cluster"), AIDA.SameAsCluster)
        yield from (
            (speaker, AIDA.handle, Literal(claim.claimer.name)),
            (cluster, AIDA.prototype, speaker),
        )
        clusters = [cluster]
    yield from ((node, AIDA.claimSemantics, each) for each in clusters)
    named = [below(NamedNode(iri), "cluster") for iri in _entities(claim)]
    yield from ((node, AIDA.associatedKEs, each) for each in (*clusters, *named))


def _entities(claim: Claim) -> Iterator[Iri]:
    return (each.entity for each in (claim.claimer, *claim.x) if each.entity)


def _component(node: NamedNode, own: ClaimComponent) -> Statements:
    yield from made(node, AIDA.ClaimComponent)
    yield node, AIDA.componentName, Literal(own.name)
    yield node, AIDA.componentIdentity, Literal(own.identity or NIL + slug(own.name))
    for each in own.types[:_MOST_TYPES] or [ANY_TYPE]:
        yield node, AIDA.componentType, Literal(each)
    if own.words:
        yield node, AIDA.componentProvenance, Literal(own.words)
    if own.entity:
        yield node, AIDA.componentKE, NamedNode(own.entity)
