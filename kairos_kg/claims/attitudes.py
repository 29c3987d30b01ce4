"""How sure a claimer is of a statement, and how they feel about it."""

from kairos_kg.claims.words import PHRASES, Act
from kairos_kg.model.claims import Epistemic, Sentiment

_NEGATION_REACH = 20


def stance_of(act: Act, silent: bool, said: str) -> Epistemic:
    if silent:
        return Epistemic.UNKNOWN
    if act in (Act.DENIES, Act.DOUBTS):
        return Epistemic.FALSE_CERTAIN if act is Act.DENIES else Epistemic.FALSE_UNCERTAIN
    main = PHRASES["clause"].split(said, maxsplit=1)[0] or said
    is_hedged = act is Act.SUPPOSES or PHRASES["hedge"].search(main)
    return Epistemic.TRUE_UNCERTAIN if is_hedged else Epistemic.TRUE_CERTAIN


def sentiment_of(words: str) -> Sentiment:
    """ "Not happy" is negative, and "not bad" is neither."""
    felt = set()
    for side in (Sentiment.POSITIVE, Sentiment.NEGATIVE):
        for found in PHRASES[side].finditer(words):
            before = words[max(found.start() - _NEGATION_REACH, 0) : found.start()]
            if (
                found.start()
                and found[0][0].isupper()
                and not found[0].isupper()
                and len(before.split()) > 1
            ):
                continue  # a name, such as Great Falls
            if not PHRASES["negation"].search(before):
                felt.add(side)
            elif side is Sentiment.POSITIVE:
                felt.add(Sentiment.NEGATIVE)
    return Sentiment.MIXED if len(felt) > 1 else next(iter(felt), Sentiment.NEUTRAL_UNKNOWN)
