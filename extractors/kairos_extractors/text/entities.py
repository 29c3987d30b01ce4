"""Entity mentions: their words, forms, types, amounts and chains."""

from collections import defaultdict

from kairos_extractors.text.coreference import find_chains
from kairos_extractors.text.entity_types import entity_typings
from kairos_extractors.text.names import head_words
from kairos_extractors.text.quantities import quantity_of
from kairos_extractors.text.reading import Reading
from kairos_kg.model.evidence import EntityMention, Form

_FAINT = 0.1
_PARTICIPATING = frozenset({"nsubj", "obj", "iobj"})


def mention_heads(reading: Reading) -> dict[int, float]:
    """The words that head a mention, in text order, with how sure each is.

    Words that claim the same mention pool their chances, as the words of a long name do.
    A subject or object needs less, because an event would otherwise lose a participant.
    """
    chances = (1 - reading.chances("entity", "no")).tolist()
    claims = defaultdict(list)
    for word, chance in enumerate(chances):
        if chance > _FAINT:
            claims[reading.extents[word]].append(word)
    heads = {}
    for words in claims.values():
        head, pooled = max(words, key=chances.__getitem__), sum(chances[word] for word in words)
        needed = reading.relations[head] in _PARTICIPATING and reading.pos[head] in {
            "NOUN",
            "PROPN",
            "NUM",
        }
        if pooled > 0.5 or needed:
            heads[head] = min(pooled, 1.0)
    return dict(sorted(heads.items()))


def find_entities(reading: Reading, text: str) -> dict[int, EntityMention]:
    """Mentions by head word, in text order."""
    heads = mention_heads(reading)
    entities = {}
    for head, chain in zip(heads, find_chains(reading, list(heads)), strict=True):
        span = reading.span(reading.extents[head])
        entities[head] = EntityMention(
            span=span,
            head=reading.span(head_words(reading, head)),
            form=_form(reading, head),
            chain=chain,
            typings=entity_typings(reading, head),
            quantity=quantity_of(span.of(text), reading.language),
            confidence=round(heads[head], 3),
        )
    return entities


def _form(reading: Reading, head: int) -> Form:
    forms = {"PROPN": Form.NAME, "PRON": Form.PRONOUN, "DET": Form.PRONOUN}
    return forms.get(reading.pos[head], Form.NOMINAL)
