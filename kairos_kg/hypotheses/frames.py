"""Which events and relations fit an information need, and how they bind its variables."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from kairos_kg.hypotheses.lexicon import Trait, lexicon
from kairos_kg.hypotheses.tellings import core_slot
from kairos_kg.hypotheses.worlds import Scene, World
from kairos_kg.model.errors import InputError
from kairos_kg.model.evidence import place_of
from kairos_kg.model.graph import Entity, Event
from kairos_kg.model.identities import Identities
from kairos_kg.model.names import document_of, last_name, qnode_iri
from kairos_kg.model.needs import Frame, Need, Slot
from kairos_kg.model.parts import Modality, Typed, role_words
from kairos_kg.model.progress import warn
from kairos_kg.model.relations import PLACING
from kairos_kg.model.spelling import plain, same_name
from kairos_kg.model.stems import stems
from kairos_kg.model.tree import reachable
from kairos_kg.model.vocabulary import Iri

Bindings = Mapping[str, frozenset[Iri]]
ANY_ROLE = "participant"


@dataclass(frozen=True)
class Fit:
    """`met` of a frame's roles are filled as it asks, and `bindings` are its variables' fillers."""

    met: int
    bindings: Bindings


@dataclass(frozen=True)
class Frames:
    """`kinds` has, for each type, the IRIs and labels of itself and all above it."""

    need: Need
    scene: Scene
    identities: Identities
    kinds: Mapping[Iri, Collection[str]]

    def check(self) -> None:
        """A role that nothing has is a slip. A name that nothing has may be just absent."""
        roles = {role_words(a.name) for e in self.scene.events.values() for a in e.arguments}
        known = sorted({"agent", "patient", "victim", "target", "place", ANY_ROLE, *roles})
        for slot in (s for f in self.need.frames if not f.is_relation for s in f.slots):
            is_slot = core_slot(slot.role) != slot.role or slot.role == "loc"
            if not is_slot and not any(_says(role, slot.role) for role in known):
                close = get_close_matches(slot.role, known, 1) or ["agent, patient or place"]
                cause = f'no event of the case has a role "{slot.role}"; did you mean {close[0]}?'
                raise InputError(self.need.file, cause, slot.line)
        names = [each.name for each in self.scene.graph.entities]
        for term, (written, line) in self._constants.items():
            if not self.given[term]:
                close = [f'; the nearest is "{n}"' for n in get_close_matches(written[0], names, 1)]
                warn(f'{self.need.file}:{line}: the case has no "{written[0]}"{"".join(close)}')

    @cached_property
    def _constants(self) -> dict[str, tuple[tuple[str, ...], int]]:
        slots = (slot for frame in self.need.frames for slot in frame.slots if not slot.variable)
        named = {slot.term: ((slot.term,), slot.line) for slot in slots}
        return named | {e.variable: (e.names, e.line) for e in self.need.entry_points}

    @cached_property
    def given(self) -> Bindings:
        """The entities of each entry point and each name."""
        entities = self.scene.entities.values()
        return {
            term: frozenset(
                each.iri for each in entities for name in names if _is_named(each, name)
            )
            for term, (names, _) in self._constants.items()
        }

    @cached_property
    def candidates(self) -> dict[Frame, list[Iri]]:
        """What is of each frame's kind, the most believed first."""
        beliefs = self.scene.assessment.beliefs
        found = {}
        for frame in self.need.frames:
            things = self.scene.relations if frame.is_relation else self.scene.events
            own = (iri for iri, thing in things.items() if self._is_of_kind(thing, frame))
            found[frame] = sorted(own, key=lambda i: (-beliefs[i].belief if i in beliefs else 0, i))
        return found

    def fit(self, frame: Frame, world: World, node: Iri, bound: Bindings) -> Fit | None:
        """None if a role holds something else than the need or the bindings so far ask for."""
        bindings, met = dict(bound), 0
        event = None if frame.is_relation else self.scene.event_in(world, node)
        for slot in frame.slots:
            fillers = self._ends(node, slot) if event is None else _fillers(event, slot)
            if (wanted := bindings.get(slot.term)) is None:
                bindings |= {slot.term: frozenset(fillers)} if fillers else {}
                met += bool(fillers)
                continue
            is_place = event is not None and core_slot(slot.role) == "loc"
            if any(self._is_one_of(each, wanted, is_place) for each in fillers):
                met += 1
                if slot.term not in self.given and (common := wanted.intersection(fillers)):
                    bindings[slot.term] = common
            elif is_place and event and self._is_told_at(event, wanted):
                met += 1
            elif fillers or not wanted:
                return None
        return Fit(met, bindings)

    def is_anchored(self, frame: Frame, world: World, node: Iri, bound: Bindings) -> bool:
        """Whether it meets one of the roles that ask for a given entity, if there are any."""
        fixed = tuple(slot for slot in frame.slots if slot.term in bound)
        own = self.fit(Frame(frame.is_relation, frame.kinds, fixed, frame.line), world, node, bound)
        return not fixed or bool(own and own.met)

    def _ends(self, node: Iri, slot: Slot) -> list[Iri]:
        relation = self.scene.relations[node]
        return list(
            filter(None, [relation.subject] if slot.role == "subject" else relation.objects)
        )

    def _is_one_of(self, filler: Iri, wanted: frozenset[Iri], or_within: bool) -> bool:
        if filler in wanted or any(self.identities.same(filler, each) for each in wanted):
            return True
        return or_within and (
            not wanted.isdisjoint(reachable([filler], self._around))
            or any(self.identities.contains(each, filler) for each in wanted)
        )

    def _is_told_at(self, event: Event, wanted: frozenset[Iri]) -> bool:
        """ "Hit the market of Dovrin" is in Dovrin, though no role of place says so."""
        others = (a.filler for a in event.arguments if core_slot(a.name) != "A0")
        return any(self._is_one_of(each, wanted, True) for each in others)

    @cached_property
    def _around(self) -> dict[Iri, list[Iri]]:
        found: dict[Iri, list[Iri]] = defaultdict(list)
        for each in self.scene.relations.values():
            if (
                each.subject
                and PLACING.intersection(each.qnodes)
                and Modality.NEGATED not in each.modality
            ):
                found[each.subject] += each.objects
        return found

    def _is_of_kind(self, thing: Typed, frame: Frame) -> bool:
        above = {each for qnode in thing.qnodes for each in self.kinds.get(qnode, (qnode,))}
        own = [thing.name, *(typing.name for typing in thing.typings)]
        concepts = {c for label in own for c in lexicon().concepts.within(label)}
        for kind in frame.kinds:
            sought = [
                c for c in lexicon().concepts.within(kind) if not c.has(Trait.LIGHT, Trait.SPEECH)
            ]
            if qnode_iri(kind) in above or any(_says(label, kind) for label in (*own, *above)):
                return True
            if not frame.is_relation and concepts.intersection(sought):
                return True
        return not frame.kinds


def _says(label: str, words: str) -> bool:
    wanted = stems(words)
    return bool(wanted) and not label.startswith("http") and set(wanted) <= set(stems(label))


def _fillers(event: Event, slot: Slot) -> list[Iri]:
    def fits(role: str) -> bool:
        return core_slot(role) == core_slot(slot.role) or _says(role_words(role), slot.role)

    stated = (each for each in event.arguments if Modality.NEGATED not in each.modality)
    return [each.filler for each in stated if slot.role == ANY_ROLE or fits(each.name)]


def _is_named(entity: Entity, name: str) -> bool:
    """By its id, a mention's `DOCUMENT:START-END`, a spelling of its name, or words of that."""
    if place := place_of(name):
        spans = (s for s in entity.sources if last_name(document_of(s)) == place[0])
        return any(
            own and own[1].holds(place[1]) for own in (place_of(f"x:{last_name(s)}") for s in spans)
        )
    names, words = (entity.name, *entity.aliases), set(plain(name).split())
    return name in (entity.id, entity.iri) or any(
        (words and words <= set(plain(each).split())) or same_name(each, name) for each in names
    )
