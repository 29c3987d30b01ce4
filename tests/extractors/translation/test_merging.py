from kairos_extractors.text.translation.merging import merged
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

TEXT = "Ana vio Luis cayó ella"
ANA, SAW, LUIS, FELL, SHE = Span(0, 3), Span(4, 7), Span(8, 12), Span(13, 17), Span(18, 22)


def evidence(**parts):
    return Evidence(document=Document(name="a.txt", text=TEXT), **parts)


def event(span, roleset="", label="", confidence=0.6, **roles):
    arguments = tuple(
        ArgumentMention(name=name.replace("_", "-"), span=filler, filler=filler)
        for name, filler in roles.items()
    )
    known = {"roleset": roleset, "label": label, "confidence": confidence}
    return EventMention(span=span, sentence=Span(0, len(TEXT)), arguments=arguments, **known)


def entities(ana, luis, she):
    chains = {ANA: (ana, Form.NAME), LUIS: (luis, Form.NAME), SHE: (she, Form.PRONOUN)}
    return tuple(EntityMention(span=s, head=s, chain=c, form=f) for s, (c, f) in chains.items())


def roles(own, theirs):
    (found,) = merged(evidence(events=(own,)), evidence(events=(theirs,))).events
    return {each.name: each.filler for each in found.arguments}


def test_agreement_raises_confidence_and_the_translation_alone_is_doubted():
    both = merged(evidence(events=(event(SAW),)), evidence(events=(event(SAW), event(FELL))))
    assert [(each.span, each.confidence) for each in both.events] == [(SAW, 0.72), (FELL, 0.54)]


def test_roles_of_one_roleset_complete_each_other():
    found = roles(event(SAW, "see.01", ARG0=ANA), event(SAW, "see.01", ARG1=LUIS))
    assert found == {"ARG0": ANA, "ARG1": LUIS}


def test_numbered_roles_of_another_roleset_are_not_mixed_in():
    own = event(SAW, "look.01", ARG0=ANA, ARGM_LOC=SHE)
    assert roles(own, event(SAW, "see.01", ARG1=LUIS)) == {"ARG1": LUIS, "ARGM-LOC": SHE}


def test_a_lexicons_roles_are_not_overruled():
    own = event(SAW, label="Sighting", Observer=ANA)
    assert roles(own, event(SAW, "see.01", ARG1=LUIS)) == {"Observer": ANA}


def test_of_two_opposite_orders_the_surer_stands():
    events = event(SAW), event(FELL)
    own, theirs = Link(LinkKind.BEFORE, SAW, FELL, 0.8), Link(LinkKind.BEFORE, FELL, SAW, 0.9)
    both = merged(evidence(events=events, links=(own,)), evidence(events=events, links=(theirs,)))
    assert both.links == (theirs,)


def test_chains_are_joined_but_never_two_names():
    both = merged(evidence(entities=entities(0, 1, 2)), evidence(entities=entities(5, 5, 5)))
    ana, luis, she = (each.chain for each in both.entities)
    assert ana == she != luis
