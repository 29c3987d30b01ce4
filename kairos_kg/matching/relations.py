"""Whether a filler suits a variable, by the relations that the schema states between variables."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kairos_kg.model.identities import Identities
from kairos_kg.model.names import last_name
from kairos_kg.model.parts import Modality, Relation
from kairos_kg.model.vocabulary import Iri

Cue = Callable[[Iri, Iri, Iri], float]
"""From -1 to 1, for an event's filler in a variable."""

_PLACED, _BELONGS, _LED, _KIN = "placed", "belongs", "led", "kin"
# Schemas and sources choose differently among near properties. After ^, the ends are swapped.
_FAMILIES = {
    _PLACED: "P131 P276 P17 P30 P159 P551 P937 ^P4330 ^P150",
    _BELONGS: "P463 P108 P1416 P102 P361 P749 ^P527 ^P355",
    _LED: "P488 P35 P6 P169 P1037",
    _KIN: "P1038",
}
_FAMILY = {
    each.lstrip("^"): (family, each[0] == "^")
    for family, listed in _FAMILIES.items()
    for each in listed.split()
}
_KINDS_OF_KIN = ("P26", "P40", "P3373", _KIN)
_MUTUAL = ("P26", "P3373", _KIN)


class _Tie(NamedTuple):
    family: str
    subject: Iri
    object: Iri


def _ties(relation: Relation) -> Iterator[_Tie]:
    for name in map(last_name, relation.qnodes):
        family, swapped = _FAMILY.get(name, (name, False))
        for other in relation.objects:
            if one := relation.subject:
                yield _Tie(family, other, one) if swapped else _Tie(family, one, other)


def _implied(tie: _Tie) -> Iterator[_Tie]:
    """A leader belongs to what is led, and a brother is a relative."""
    family, one, other = tie
    yield tie
    if family in _MUTUAL:
        yield _Tie(family, other, one)
    if family in _KINDS_OF_KIN:
        yield from (_Tie(_KIN, one, other), _Tie(_KIN, other, one))
    if family == _LED:
        yield _Tie(_BELONGS, other, one)


class Relatedness:
    """The schema's relations beside the case's. `variables` gives the case's copy of each."""

    def __init__(
        self,
        expected: Iterable[Relation],
        variables: Mapping[Iri, Iri],
        stated: Iterable[Relation],
        identities: Identities,
    ) -> None:
        self._expected: dict[Iri, list[_Tie]] = defaultdict(list)
        for relation in expected:
            for family, one, other in () if relation.modality else _ties(relation):
                if one in variables and other in variables and one != other:
                    own = _Tie(family, variables[one], variables[other])
                    self._expected[own.subject].append(own)
                    self._expected[own.object].append(own)
        held, denied = set(_contained(identities)), set[_Tie]()
        for relation in stated:
            if Modality.NEGATED in relation.modality:
                denied.update(_ties(relation))
            elif Modality.IRREALIS not in relation.modality:
                held.update(each for tie in _ties(relation) for each in _implied(tie))
        # By family, whether the entity is the subject, and the entity: 1 or -1 for each other end.
        self._partners: dict[tuple[str, bool, Iri], dict[Iri, int]] = defaultdict(dict)
        for verdict, ties in ((-1, denied), (1, held)):
            for family, one, other in ties:
                self._partners[family, True, one][other] = verdict
                self._partners[family, False, other][one] = verdict

    def cue(self, cast: Mapping[Iri, Mapping[Iri, Sequence[Iri]]]) -> Cue:
        """`cast` gives each variable's fillers so far, with the events that gave them."""

        def suits(event: Iri, variable: Iri, filler: Iri) -> float:
            def is_independent(events: Sequence[Iri]) -> bool:
                return any(each != event for each in events)

            total = 0.0
            for family, subject, target in self._expected.get(variable, ()):
                partners = self._partners.get((family, subject == variable, filler), {})
                bound = cast.get(target if subject == variable else subject, {})
                if any(map(is_independent, bound.values())):
                    shared = partners.keys() & bound.keys()
                    total += max(
                        (partners[f] for f in shared if is_independent(bound[f])), default=0
                    )
                elif family != _PLACED:  # most things lie somewhere
                    total += 0.5 * (1 in partners.values())
            return max(-1.0, min(total, 1.0))

        return suits


def _contained(identities: Identities) -> Iterator[_Tie]:
    for identity in identities.identities:
        around = [k.entity for each in identities.containers(identity.iri) for k in each.links]
        yield from (_Tie(_PLACED, k.entity, outer) for k in identity.links for outer in around)
