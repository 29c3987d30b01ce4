"""Puts claims under a user's own templates, and finds each one's X."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kairos_kg.claims.figures import FIGURE
from kairos_kg.claims.frames import Framed
from kairos_kg.claims.links import Models
from kairos_kg.claims.templates import affirmed
from kairos_kg.claims.words import PHRASES
from kairos_kg.model.claims import Claim, ClaimComponent, Topic

_X = re.compile(r"\bX\b")
_TEMPLATES, _THINGS, _FILLINGS = 2, 8, 4  # the most that are tried for one claim
_NEAR, _FILLED_NEAR = 0.25, 0.5
_SURE = 0.7
Filling = tuple[str, Topic, ClaimComponent]


def under_topics(framed: Sequence[Framed], topics: Sequence[Topic], models: Models) -> list[Claim]:
    """A claim takes the filled template that it entails, or negates. Others keep their own."""
    if not (framed and topics):
        return [each.claim for each in framed]
    templates = models.encode([_X.sub("something", each.template) for each in topics])
    tried = [_fillings(each, topics, templates, models) for each in framed]
    asked = [(e.claim.statement, f[0]) for e, own in zip(framed, tried, strict=True) for f in own]
    odds, claims = models.judge(asked), []
    for each, fillings in zip(framed, tried, strict=True):
        claim, negates = each.claim, PHRASES["negation"].search(each.claim.statement)
        for sentence, topic, x in fillings:
            entails, contradicts = odds[claim.statement, sentence]
            if entails >= _SURE or (negates and contradicts >= _SURE):
                holds = (entails >= _SURE) == (affirmed(x) == (x,))
                claim = replace(
                    claim,
                    topic=topic.name,
                    subtopic=topic.template,
                    template=topic.template,
                    x=affirmed(x),
                    epistemic=each.stance if holds else each.stance.opposite,
                )
                break
        claims.append(claim)
    return claims


def _fillings(
    framed: Framed, topics: Sequence[Topic], templates: np.ndarray, models: Models
) -> list[Filling]:
    """The nearest templates with the claim's things and figures for X, the likeliest first."""
    said = framed.claim.statement
    vector = models.encode([said])[0]
    cosines = templates @ vector
    near = [
        topics[n] for n in np.argsort(-cosines, kind="stable")[:_TEMPLATES] if cosines[n] >= _NEAR
    ]
    figures = [ClaimComponent(each[0].strip(), each[0].strip()) for each in FIGURE.finditer(said)]
    fillings = [
        (f"{sentence[:1].upper()}{sentence[1:]}.", topic, x)
        for topic in near
        for x in (*framed.things, *figures)[:_THINGS]
        if not _repeats(x.name, topic.template)
        for sentence in [x.name.join(_X.split(topic.template.removesuffix(".")))]
    ]
    if not fillings:
        return []
    alike = models.encode([each[0] for each in fillings]) @ vector
    best = np.argsort(-alike, kind="stable")[:_FILLINGS]
    return [fillings[n] for n in best if alike[n] >= _FILLED_NEAR]


def _repeats(name: str, template: str) -> bool:
    """ "Twelve people" is no X for "X people died"."""
    return name.lower().rpartition(" ")[2] in re.findall(r"\w+", template.lower())
