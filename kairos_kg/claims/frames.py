"""One document's attributions as claim frames, joined to graph G."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time

from kairos_kg.claims.attitudes import sentiment_of, stance_of
from kairos_kg.claims.attribution import Attribution, find_attributions
from kairos_kg.claims.joining import Joins
from kairos_kg.claims.speakers import NOT_A_SOURCE, affiliations, best_mention, speakers
from kairos_kg.claims.statements import by_sentence, name_of, short_name, statement
from kairos_kg.claims.templates import subtopic, with_template
from kairos_kg.claims.text import Text
from kairos_kg.claims.words import ACTS, PHRASES, Act
from kairos_kg.model.claims import UNNAMED, Claim, ClaimComponent, Epistemic
from kairos_kg.model.evidence import (
    ArgumentMention,
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Span,
)
from kairos_kg.model.names import document_iri, last_name, mint
from kairos_kg.model.parts import NO_TIME, Modality, TimeBounds

_NO_TOPIC = "statement"
_X_ROLES = ("ARG0", "ARG1", "ARG2", "ARGM-LOC")
_LEAST_QUOTED_WORDS = 3
_RECALLED = 3
_WHAT_IS_CLAIMED = ("statement", "topic", "subtopic", "template", "x", "events")


@dataclass(frozen=True)
class Framed:
    """A claim under its default topic, with what is needed to put it under another.

    `stance` is the claimer's to the statement itself, and `things` are those that it names.
    """

    claim: Claim
    stance: Epistemic
    things: tuple[ClaimComponent, ...]


def frames(evidence: Evidence, joins: Joins) -> list[Framed]:
    """In text order. "A said that B claimed C" is one claim, which B makes and A relays."""
    text = Text(evidence)
    framer, found = _Framer(text, joins), find_attributions(text)
    named = [
        (each, speaker)
        for each, speaker in zip(found, speakers(text, found), strict=True)
        if not each.phrase or text.evidence.english(each.phrase).lower() not in NOT_A_SOURCE
    ]
    told = defaultdict(list)
    for each, speaker in named:
        for sentence, pieces in by_sentence(text, each):
            told[sentence].append((each, speaker, pieces))
    claims: dict[str, Framed] = {}
    for sentence in sorted(told):
        for each, speaker, pieces in told[sentence]:
            others = [other for other in told[sentence] if not _holds(other[2], each.cue)]
            if any(_only_relays(pieces, other) for other, _, _ in others if other is not each):
                continue
            outer = [
                who
                for _, who, around in told[sentence]
                if _holds(around, each.cue) and who != speaker
            ]
            for framed in framer.frame(each, speaker, sentence, pieces, next(iter(outer), None)):
                claims.setdefault(framed.claim.id, framed)
    ordered = sorted(claims.values(), key=lambda each: each.claim.span or ())
    return [_answering(each, ordered[max(n - _RECALLED, 0) : n]) for n, each in enumerate(ordered)]


def _answering(framed: Framed, earlier: Sequence[Framed]) -> Framed:
    """What "the firm denied the allegation" denies is what someone else has just claimed."""
    own = framed.claim
    others = [e for e in earlier if e.claim.claimer.name != own.claimer.name and not e.claim.denied]
    if not (own.denied and others and PHRASES["allegation"].fullmatch(own.statement[:-1])):
        return framed
    last = others[-1]
    copied = {name: getattr(last.claim, name) for name in _WHAT_IS_CLAIMED}
    epistemic = own.epistemic if last.claim.epistemic == last.stance else own.epistemic.opposite
    return Framed(replace(own, epistemic=epistemic, **copied), framed.stance, last.things)


def _holds(pieces: Sequence[Span], cue: Span) -> bool:
    return any(each.holds(cue) for each in pieces)


def _only_relays(pieces: Sequence[Span], inner: Attribution) -> bool:
    """Whether the reported words are themselves a report, from their first word on."""
    start = min(each.start for each in (inner.cue, inner.phrase or inner.cue, inner.parts[0]))
    return _holds(pieces, inner.cue) and start <= pieces[0].start + len("that the")


class _Framer:
    def __init__(self, text: Text, joins: Joins) -> None:
        self.text, self.joins, self.bodies = text, joins, affiliations(text)
        self.name = text.evidence.document.name
        self.iri = document_iri(joins.graph.name, self.name)

    def frame(
        self,
        found: Attribution,
        speaker: EntityMention | None,
        sentence: Span,
        pieces: list[Span],
        relay: EntityMention | None,
    ) -> Iterator[Framed]:
        text, said = self.text, statement(self.text, found, pieces, speaker)
        is_remark = not sentence.holds(found.cue) and len(said.split()) < _LEAST_QUOTED_WORDS
        if is_remark or not said or said.endswith("?"):
            return
        # A quotation after "he denied it" is what he says, and not what he denies.
        act = found.act if sentence.holds(found.cue) else Act.ASSERTS
        span, stance = Span(pieces[0].start, pieces[-1].end), stance_of(act, found.silent, said)
        events = [each for piece in pieces for each in text.events_in(piece)]
        joined = (self.joins.events.get(each.iri_in(self.iri)) for each in events)
        named = [
            m
            for piece in (*filter(None, [found.subject]), *pieces)
            for m in text.entities_in(piece)
        ]
        claim = Claim(
            iri=mint(self.iri, "claim", str(span)),
            id=f"{self.name}:{span}",
            document=self.name,
            span=span,
            quotation=" ".join(sentence.of(text.text).split()),
            statement=said,
            language=text.evidence.document.language * bool(text.evidence.glosses),
            denied=stance.startswith("false"),
            claimer=self._claimer(found, speaker),
            affiliations=tuple(
                map(self._component, self.bodies.get(speaker.chain, ()) if speaker else ())
            ),
            relayed_by=self._component(relay) if relay else None,
            epistemic=stance,
            sentiment=sentiment_of(f"{text.evidence.english(found.cue)} {said}"),
            time=self._time(found.event),
            place=self._place(found.event),
            medium=self._medium(found.event),
            events=tuple(dict.fromkeys(each.iri for each in joined if each)),
        )
        things = tuple(dict.fromkeys(map(self._component, filter(self._can_be_x, named))))
        if speaker and said.lower().startswith(f"{short_name(text, speaker).lower()} "):
            things = (replace(self._component(speaker), name=short_name(text, speaker)), *things)
        yield Framed(self._with_topic(claim, events, things), stance, things)

    def _claimer(self, found: Attribution, speaker: EntityMention | None) -> ClaimComponent:
        words = " ".join(found.phrase.of(self.text.text).split()) if found.phrase else ""
        if speaker:
            return replace(self._component(speaker), words=words)
        return ClaimComponent(
            self.text.evidence.english(found.phrase) if found.phrase else UNNAMED, words
        )

    def _component(self, mention: EntityMention) -> ClaimComponent:
        best = best_mention(self.text, mention)
        types = tuple(last_name(each.qnode) for each in reversed(best.typings) if each.qnode)
        own = ClaimComponent(name_of(self.text, best), mention.span.of(self.text.text), types=types)
        return self.joins.identified(
            own, (each.iri_in(self.iri) for each in (mention, best)), best.form
        )

    def _can_be_x(self, mention: EntityMention) -> bool:
        words = self.text.evidence.english(mention.span)
        is_known = best_mention(self.text, mention).form is not Form.PRONOUN
        return is_known or bool(PHRASES["negation"].match(words))

    def _time(self, cue: EventMention | None) -> TimeBounds:
        """With no date of its own, a claim was made by the day of its report."""
        if cue and cue.time != NO_TIME:
            return cue.time
        date = self.text.evidence.document.date
        last = datetime.combine(date, time(23, 59, 59)) if date else None
        return TimeBounds(latest_start=last, latest_end=last)

    def _place(self, cue: EventMention | None) -> ClaimComponent | None:
        stated = _stated(cue, lambda name: name == "ARGM-LOC")
        places = filter(None, (self.text.entity_at.get(each.filler) for each in stated))
        found = (each for each in places if any(t.name == "location" for t in each.typings))
        return next(map(self._component, found), None)

    def _medium(self, cue: EventMention | None) -> ClaimComponent | None:
        for each in _stated(cue, lambda name: name in ("ARGM-LOC", "ARGM-MNR", "ARGM-TMP")):
            if found := PHRASES["medium"].search(self.text.evidence.english(each.span)):
                return ClaimComponent(found[0], each.span.of(self.text.text))
        return None

    def _with_topic(
        self, claim: Claim, events: Sequence[EventMention], things: Sequence[ClaimComponent]
    ) -> Claim:
        """The topic is the main event's type, and X is its subject or else one of its roles."""
        below = {a.filler for each in events for a in each.arguments if not a.inferred}
        main = min(
            events,
            key=lambda e: (
                e.lemma in ACTS,
                not self.joins.type_of(e.iri_in(self.iri)),
                e.span in below,
            ),
            default=None,
        )
        arguments = sorted(main.arguments if main else (), key=lambda a: (a.inferred, a.name))
        fillers = ((a.name, self.text.entity_at.get(a.filler)) for a in arguments)
        candidates = [
            (name, self._component(m))
            for name, m in fillers
            if m and name in _X_ROLES and self._can_be_x(m)
        ]
        negated = main is not None and Modality.NEGATED in main.modality
        candidates += (("", each) for each in things)
        # A statement's subject is its X, whichever event the topic comes from.
        candidates.sort(
            key=lambda each: not claim.statement.lower().startswith(each[1].name.lower())
        )
        claim, role = with_template(claim, negated, candidates)
        if not main:
            return replace(claim, topic=_NO_TOPIC, subtopic=_NO_TOPIC)
        kind = self.joins.type_of(main.iri_in(self.iri))
        topic = kind.name.replace("_", " ") if kind else main.lemma or _NO_TOPIC
        return replace(claim, topic=topic, subtopic=subtopic(topic, kind, main.roleset, role))


def _stated(cue: EventMention | None, wanted: Callable[[str], bool]) -> list[ArgumentMention]:
    return [a for a in cue.arguments if wanted(a.name) and not a.inferred] if cue else []
