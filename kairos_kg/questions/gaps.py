"""The open questions: steps that are predicted and not reported, and roles that nothing fills."""

from collections.abc import Iterator

from kairos_kg.model.graph import Event
from kairos_kg.model.inference import Inference, Timing
from kairos_kg.model.instantiation import Instantiation
from kairos_kg.model.parts import role_words, slot_of
from kairos_kg.model.questions import Basis, Question
from kairos_kg.model.schema import Role, Variable
from kairos_kg.questions.steps import step_question
from kairos_kg.questions.tellings import Story, Telling

_MOST_GROUNDS = 2
_LONGEST_ROLE = 3
_WEIGHTS = {"A0": 0.9, "A1": 0.8, "loc": 0.6}
_OTHER_ROLE = 0.4
_QUOTED = 0.6


def step_questions(story: Story, found: Instantiation, inference: Inference) -> Iterator[Question]:
    steps = {step.iri: step for step in found.steps}
    for prediction in inference.predictions:
        if prediction.leaf and not prediction.implied:
            grounds = (t for iri in prediction.grounds for t in story.tellings.get(iri, [])[:1])
            yield Question(
                name=step_question(steps[prediction.step], prediction.timing is Timing.UPCOMING),
                basis=Basis.PREDICTION,
                score=prediction.confidence,
                about=(prediction.step,),
                evidence=tuple(each.support for each in grounds)[:_MOST_GROUNDS],
            )


def role_questions(story: Story, found: Instantiation) -> Iterator[Question]:
    """A role whose variable another event has bound is not open, as the schema answers it."""
    steps = {step.iri: step for step in found.steps}
    variables = {variable.iri: variable for variable in found.variables}
    bound = {each.variable for match in found.matches for each in match.bindings} - {None}
    for match in found.matches:
        event = story.events.get(match.event)
        if not event or event.modality:
            continue
        filled = {each.role for each in match.bindings}
        slots = {slot_of(argument.name) for argument in event.arguments}
        for role in steps[match.step].roles:
            slot, variable = slot_of(role.name), role.variable and variables.get(role.variable)
            if role.iri in filled or slot in slots or role.variable in bound:
                continue
            tellings = story.tellings[event.iri]
            worded = next(((w, t) for t in tellings if (w := _in_own_words(t, slot))), None)
            if worded:
                wording, tellings = worded[0], [worded[1]]
            elif tellings and not event.orig_description:
                continue  # its own words have no room for this role
            else:
                wording = _quoting(event, role, variable or None)
            yield Question(
                name=wording,
                basis=Basis.ROLE,
                score=match.confidence
                * _WEIGHTS.get(slot, _OTHER_ROLE)
                * (1 if worded else _QUOTED),
                about=(event.iri, match.step),
                evidence=tuple(each.support for each in tellings[:1]),
            )


def _in_own_words(telling: Telling, slot: str) -> str:
    if clause := telling.clause:
        if slot == "loc" and not clause.names_a_place:
            return clause.asking("Where")
        if slot == "A0" and clause.is_passive and all(each.slot != "A0" for each in clause.parts):
            return clause.asking_agent("Who or what")
    elif phrase := telling.occasion:
        return {
            "loc": f"Where did {phrase} take place?",
            "A0": f"Who or what was responsible for {phrase}?",
        }.get(slot, "")
    return ""


def _quoting(event: Event, role: Role, variable: Variable | None) -> str:
    """For an event from a graph file or another language, whose description is all there is."""
    told = " ".join((event.description or event.name or event.id).split()).removesuffix(".")
    if slot_of(role.name) == "loc":
        return f'Where did this take place: "{told}"?'
    named = variable.name.replace("_", " ").lower() if variable else ""
    own = role_words(role.name)
    is_fit = own != slot_of(role.name) and len(own.split()) <= _LONGEST_ROLE
    return f'Who or what filled the role "{own if is_fit else named or own}" in "{told}"?'
