"""AIF's words for the parts of a claim frame."""

from kairos_kg.model.claims import Bearing, Epistemic, Sentiment

NIL = "NIL-"  # opens the identity of what no reference graph knows
ANY_TYPE = "Q35120"  # AIF demands a type, and this is "entity"
# Each lists, on a claim, the ids of those that bear on it so.
BEARINGS = {
    Bearing.IDENTICAL: "identicalClaims",
    Bearing.SUPPORTS: "supportingClaims",
    Bearing.REFUTES: "refutingClaims",
    Bearing.RELATED: "relatedClaims",
}


def term_of(value: Epistemic | Sentiment) -> str:
    """
    >>> term_of(Epistemic.TRUE_CERTAIN), term_of(Sentiment.NEUTRAL_UNKNOWN)
    ('EpistemicTrueCertain', 'SentimentNeutralUnknown')
    """
    return type(value).__name__ + value.title().replace("-", "")
