"""A case written as marked-up text, so that no expected question depends on a model's weights.

`<event lemma|words>` is a trigger. `[roles chain kind|words]` is a phrase, where roles are such as
`ARG0:event,ARG1:other` or `-`, and its head is its last word or the one after `^`.
"""

import re
from collections import defaultdict

from kairos_kg.model.evidence import (
    ArgumentMention,
    Document,
    EntityMention,
    EventMention,
    Evidence,
    Form,
    Link,
    LinkKind,
    Span,
)
from kairos_kg.model.graph import Event, GraphG
from kairos_kg.model.inference import Inference
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.names import case_iri, document_iri, mint, type_iri
from kairos_kg.model.parts import Relation, Typing
from kairos_kg.questions.stage import ask

CASE, DOCUMENT = case_iri("marked"), document_iri("marked", "a.txt")
MARK = re.compile(r"([\[<])([^|]*)\||[\]>]|\^")
PRONOUNS = {"he", "him", "she", "it", "they", "them"}


def iri(event):
    return mint(CASE, event)


def read(marked):
    """The text, and each mark with its fields, span and head."""
    text, done, opened, marks = "", 0, [], []
    for found in MARK.finditer(marked):
        text, done = text + marked[done : found.start()], found.end()
        if found[1]:
            opened.append([found[1], found[2].split(), len(text), None])
        elif found[0] == "^":
            opened[-1][3] = len(text)
        else:
            kind, fields, start, head = opened.pop()
            marks.append((kind, fields, Span(start, len(text)), head))
    return text + marked[done:], marks


def entity(text, span, head, chain, kind):
    start = max(text.rfind(" ", *span) + 1, span.start) if head is None else head
    head = Span(start, re.compile(r"[\w-]+").match(text, start).end())
    word = head.of(text)
    is_name = word.istitle() and kind.istitle()
    form = Form.PRONOUN if word.lower() in PRONOUNS else Form.NAME if is_name else Form.NOMINAL
    typings = (Typing(name=kind.lower()),)
    return EntityMention(span=span, head=head, form=form, chain=int(chain), typings=typings)


def case(marked, causes=(), before=(), parts=(), modality=()):
    """An event's name, less any digit, is its identity. A capitalised kind marks a name."""
    text, marks = read(marked)
    sentences = [Span(*found.span()) for found in re.finditer(r"\S[^.\n]*\.?", text)]
    entities, arguments, mentions = [], defaultdict(list), {}
    for (roles, chain, kind), span, head in (mark[1:] for mark in marks if mark[0] == "["):
        entities.append(entity(text, span, head, chain, kind))
        for role, _, event in (each.partition(":") for each in roles.split(",") if each != "-"):
            arguments[event].append(ArgumentMention(name=role, span=span, filler=span))
    for (name, lemma), span, _ in (mark[1:] for mark in marks if mark[0] == "<"):
        mentions[name] = EventMention(
            span=span,
            sentence=next(each for each in sentences if each.holds(span)),
            lemma=lemma,
            category=lemma,
            category_confidence=1,
            arguments=tuple(arguments[name]),
            modality=dict(modality).get(name, ()),
        )
    events = [
        Event(
            iri=iri(name),
            typings=(Typing(type_iri(name)),),
            before=tuple(iri(b) for a, b in before if a == name),
            children=tuple(iri(b) for a, b in parts if a == name),
            sources=tuple(
                m.iri_in(DOCUMENT) for n, m in mentions.items() if n.rstrip("123") == name
            ),
        )
        for name in dict.fromkeys(each.rstrip("123") for each in mentions)
    ]
    because = (Typing(type_iri("P1542")),)
    relations = [
        Relation(iri=iri(a + b), typings=because, subject=iri(a), objects=(iri(b),), confidence=0.9)
        for a, b in causes
    ]
    evidence = Evidence(
        document=Document(name="a.txt", text=text),
        sentences=tuple(sentences),
        events=tuple(mentions.values()),
        entities=tuple(entities),
        links=tuple(Link(LinkKind.BEFORE, mentions[a].span, mentions[b].span) for a, b in before),
    )
    return GraphG(iri=CASE, events=tuple(events), relations=tuple(relations)), {DOCUMENT: evidence}


def questions(marked, instantiation=None, **links):
    """Each question's wording, with its answer."""
    found = instantiation or Instantiation(iri=iri("instantiation"), case=CASE)
    asked = ask(*case(marked, **links), found, Inference(iri=iri("inference"), case=CASE))
    return {each.name: each.answer for each in asked.questions}
