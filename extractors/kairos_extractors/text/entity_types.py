"""An entity mention's types: the tagger's class, refined by the head word."""

from functools import cache
from importlib.resources import files

from babel import Locale

from kairos_extractors.text.reading import Reading
from kairos_kg.model.parts import Typing
from kairos_kg.model.vocabulary import PREFIXES, Iri

Lineage = tuple[tuple[str, str], ...]
"""Qnodes with their names, from coarse to fine."""

_EACH_REFINEMENT = 0.95
_SURELY_BUILT = 0.7
_AMOUNTS = frozenset(
    {"dozen", "group", "hundred", "many", "million", "most", "number", "score", "some", "thousand"}
)
_ALSO_FIRST_NAMES = frozenset({"Chad", "Georgia", "Jordan"})
_OTHER_COUNTRY_NAMES = (
    "US, U.S., USA, America, United States of America, UK, U.K., Britain, Great Britain, England, "
    "Scotland, Wales, Burma, Myanmar, Congo, Czech Republic, Ivory Coast, Korea, Turkey, UAE"
)


@cache
def _lineages() -> dict[tuple[str, str], Lineage]:
    """By class and head word. Under the empty word is the class's own type."""
    found: dict[tuple[str, str], Lineage] = {}
    classes: list[str] = []
    lineage: Lineage = ()
    for line in files(__package__).joinpath("entity_types.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            classes = line.strip("[]").split()
        elif line.lstrip().startswith("Q"):
            heading, _, synonyms = line.partition(": ")
            qnode, name = heading.split(maxsplit=1)
            lineage = (*lineage[: heading.index("Q") // 2], (qnode, name))
            found.setdefault((classes[0], ""), lineage)
            for word in (name, *filter(None, synonyms.split(", "))):
                found.update({(kind, word): lineage for kind in classes})
    return found


def classes_named(lemma: str) -> set[str]:
    """The tagger's classes that have a type for this head word."""
    return {kind for kind in entity_classes() if lemma and (kind, lemma) in _lineages()}


@cache
def entity_classes() -> frozenset[str]:
    return frozenset(kind for kind, _ in _lineages())


@cache
def _countries() -> frozenset[str]:
    listed = {name for code, name in Locale("en").territories.items() if code.isalpha()}
    others = {"Antarctica", "European Union", "Eurozone", "United Nations"}
    return frozenset(listed - others | set(_OTHER_COUNTRY_NAMES.split(", ")))


def _names_a_country(reading: Reading, head: int) -> bool:
    extent = reading.extents[head]
    if reading.foreign:
        return reading.english[head] in _countries()
    name = " ".join(reading.words[extent.start : extent.stop]).removesuffix(" 's")
    return name.removesuffix(" ’s").removeprefix("the ").removeprefix("The ") in _countries()


def entity_class(reading: Reading, head: int) -> tuple[str, float]:
    """One of GUM's ten classes, and how sure that is if the word heads a mention at all."""
    chances = reading.distribution("entity", head)
    del chances["no"]
    if _names_a_country(reading, head):
        # GUM calls a country that acts an organization or a person, which would split it in two.
        chances["place"] += chances.pop("organization")
        if reading.english[head] not in _ALSO_FIRST_NAMES:
            chances["place"] += chances.pop("person") + chances.pop("abstract")
    kind = max(chances, key=chances.__getitem__)
    return kind, chances[kind] / (sum(chances.values()) or 1)


def entity_typings(reading: Reading, head: int) -> tuple[Typing, ...]:
    """From coarse to fine. A finer type is never surer than its parent."""
    kind, confidence = entity_class(reading, head)
    lineages = _lineages()
    lineage = next(
        lineages[kind, w] for w in _telling(reading, head, kind) if (kind, w) in lineages
    )
    return tuple(
        Typing(Iri(PREFIXES["wd"] + qnode), name, confidence=round(sure, 3))
        for depth, (qnode, name) in enumerate(lineage)
        for sure in [confidence * _EACH_REFINEMENT**depth]
    )


def _telling(reading: Reading, head: int, kind: str) -> list[str]:
    """Words that may name the mention's type, the most telling first."""
    extent, lemmas = reading.extents[head], reading.lemmas
    named = reading.pos[head] == "PROPN"
    words = [f"{lemmas[head - 1]} {lemmas[head]}"] if head - 1 in extent else []
    if reading.foreign:
        words.insert(0, reading.english[head].lower())
    if kind == "person" and named:
        # "President Bush" is a president, but "Mr King" is no monarch.
        rest = reading.dependents(head, "flat")
        titles = [w for w in reading.dependents(head, "compound", "nmod") if w < head]
        words += [lemmas[w] for w in (*titles, head) if w < head or rest]
    else:
        words.append(lemmas[head])
    if reading.pos[head] == "NUM" or lemmas[head] in _AMOUNTS:
        words += [lemmas[word] for word in reading.dependents(head, "nmod")]
    if kind == "place":
        if _names_a_country(reading, head):
            words.insert(0, "country")
        one_name = named and len(extent) == 1
        if reading.distribution("participant", head)["loc_fac"] > _SURELY_BUILT and not one_name:
            words.append("facility")
        elif named:
            words.append("geographic entity")
    return [*words, ""]
