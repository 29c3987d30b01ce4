"""A case's claims: those in its documents, those that were sent to it, and the links among them."""

from collections.abc import Iterable, Sequence

from kairos_kg.claims.frames import frames
from kairos_kg.claims.joining import Joins
from kairos_kg.claims.links import Models, link_claims
from kairos_kg.claims.topics import under_topics
from kairos_kg.model.claims import Claims, DeliveredClaim, Topic
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.names import mint


def find_claims(
    documents: Iterable[Evidence],
    sent: Sequence[DeliveredClaim],
    topics: Sequence[Topic],
    joins: Joins,
    models: Models,
) -> Claims:
    """A link that was sent stands, whatever the model makes of its two claims."""
    framed = [each for evidence in documents for each in frames(evidence, joins)]
    claims = under_topics(framed, topics, models)
    claims += joins.delivered(sent, {each.id for each in claims})
    links = dict.fromkeys(joins.delivered_links(sent))
    given = {frozenset((each.source, each.target)) for each in links}
    found = [k for k in link_claims(claims, models) if frozenset((k.source, k.target)) not in given]
    return Claims(
        iri=mint(joins.graph.iri, "claims"),
        case=joins.graph.iri,
        claims=tuple(claims),
        links=(*links, *found),
    )
