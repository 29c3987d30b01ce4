"""The entries of a reference graph, and the keys under which they are found."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

from pyoxigraph import Literal, NamedNode

from kairos_kg.model.identities import Described, Nature
from kairos_kg.model.mapping import Statement
from kairos_kg.model.spelling import name_key, plain
from kairos_kg.model.vocabulary import Iri, K

# Wikidata's classes, and the last words of the names of anyone's. The more telling come first.
_CLASSES = {
    Nature.PERSON: "Q5 Q215627 person human people per individual man woman",
    Nature.CONTINENT: "Q5107 continent",
    Nature.COUNTRY: "Q6256 Q3624078 Q7275 country nation",
    Nature.REGION: "Q10864048 Q34876 Q35657 Q107390 Q3348196 state province oblast region",
    Nature.TOWN: "Q515 Q3957 Q532 Q5119 Q486972 Q1549591 Q1093829 Q15284 city town village "
    "settlement capital municipality",
    Nature.ORGANISATION: "Q43229 Q4830453 Q783794 Q7278 Q327333 Q484652 Q163740 Q7188 Q17149090 "
    "organization organisation org company corporation business party agency government ministry",
    Nature.PLACE: "Q17334923 Q2221906 Q618123 Q27096213 Q1048835 Q56061 Q13226383 Q41176 Q23442 "
    "Q4022 Q8502 place location loc gpe fac facility building site feature district county island",
}
_NATURES = {word: nature for nature, words in _CLASSES.items() for word in words.split()}


def nature_of(classes: Iterable[str]) -> Nature:
    """What kind of thing has these classes, which are IRIs or names.

    >>> nature_of(["http://schema.org/SportsOrganization"]), nature_of(["big city"])
    (<Nature.ORGANISATION: 'organisation'>, <Nature.TOWN: 'town'>)
    """
    words = (re.findall(r"Q\d+|[A-Z]?[a-z]+|[A-Z]+", each)[-1:] for each in classes)
    found = {_NATURES.get(word) or _NATURES.get(word.lower()) for last in words for word in last}
    return next((nature for nature in _CLASSES if nature in found), Nature.OTHER)


def geonames_iri(number: int | str) -> Iri:
    return Iri(f"https://sws.geonames.org/{number}/")


def exact_key(name: str) -> str:
    return f"={plain(name)}"


def fuzzy_key(name: str) -> str:
    return f"~{name_key(name)}"


@dataclass(frozen=True, kw_only=True)
class ReferenceEntry(Described):
    """`containers` and `related` are referents. `prominence` is log odds that its name means it."""

    other_names: Annotated[tuple[str, ...], K.otherName] = ()
    containers: Annotated[tuple[Iri, ...], K.container] = ()
    related: Annotated[tuple[Iri, ...], K.relatedReferent] = ()
    prominence: Annotated[float, K.nameOdds] = 0.0

    def shortcuts(self, node: NamedNode) -> Iterator[Statement]:
        names = (self.name, *self.other_names)
        for key in sorted({*map(exact_key, names), *map(fuzzy_key, names), *self.same_as}):
            yield node, K.nameKey, Literal(key)
