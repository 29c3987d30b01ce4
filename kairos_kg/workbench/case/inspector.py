"""The panel on one event, step or entity of a case: what it is, why, and how to overrule it."""

from functools import partial
from html import escape

from nicegui import ui

from kairos_kg.model.graph import Entity, Event
from kairos_kg.model.instantiation import StepInstance
from kairos_kg.model.parts import Typed, role_words
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.quotations import Quotation
from kairos_kg.views.explanation import Explanation
from kairos_kg.views.graph_picture import event_states
from kairos_kg.views.picture import SIGNS, State, step_states
from kairos_kg.views.properties import event_properties, proto_role
from kairos_kg.views.report import CaseReport
from kairos_kg.views.text import event_line, when
from kairos_kg.workbench.case.view import SELECTION, CaseView
from kairos_kg.workbench.schema.details import type_chips
from kairos_kg.workbench.widgets import (
    block,
    button,
    choice,
    dialog,
    dialog_buttons,
    field,
    note,
    picks,
    row,
    title,
)

STATE_WORDS = {
    State.SEEN: "Matched",
    State.PLANNED: "Planned, denied or general",
    State.PREDICTED: "Predicted",
    State.RULED_OUT: "Ruled out",
    State.UNEXPLAINED: "Unexplained",
}


def explanation_of(view: CaseView, iri: Iri) -> Explanation | None:
    """This reads the store, so it runs off the event loop."""
    report, explain = view.report, view.services.base.explain
    if iri in report.events:
        return explain(report.case, event=iri)
    if iri in report.steps:
        return explain(report.case, step=iri)
    return explain(report.case) if iri == SELECTION and report.matched else None


def inspect(view: CaseView, iri: Iri, why: Explanation | None) -> None:
    report = view.report
    button("Overview", partial(view.select, ""), "arrow_back").classes("small back")
    thing = report.steps.get(iri) or report.things.get(iri)
    if isinstance(thing, StepInstance) and why:
        _step(view, thing, why)
    elif isinstance(thing, Event) and why:
        _event(view, thing, why)
    elif isinstance(thing, Entity):
        _entity(view, thing)
    elif why:
        title(why.verdict, 2)
        note("\n".join(map(str.strip, why.details))).classes("lines")
    if why:
        _reasons(view, why)


def _head(thing: Typed, name: str, state: State | None, side: str = "") -> None:
    if state:
        ui.label(f"{SIGNS[state]} {STATE_WORDS[state]} {side}").classes(f"state {state}")
    title(name or thing.id, 2)
    type_chips(thing)


def _step(view: CaseView, step: StepInstance, why: Explanation) -> None:
    report = view.report
    state = step_states(report).get(step.iri)
    guess = next((p for p in report.inference.predictions if p.step == step.iri), None)
    likely = f"· {guess.confidence:.0%}" if guess and state is State.PREDICTED else ""
    _head(step, step.name, state, likely)
    note("\n".join(why.details)).classes("lines")
    matches = [match for match in report.instantiation.matches if match.step == step.iri]
    if state is not State.SEEN and not matches:
        with block("tools"):
            button("Accept", partial(view.correct, step=step.iri), "check")
            button("Reject", partial(view.correct, step=step.iri, reject=True), "close")
    _events(view, "Events", [match.event for match in matches])
    if guess and not matches:
        _events(view, "Rests on", list(guess.grounds))


def _event(view: CaseView, event: Event, why: Explanation) -> None:
    report = view.report
    match = next((m for m in report.instantiation.matches if m.event == event.iri), None)
    sure = ("· accepted" if match.pinned else f"· {match.confidence:.0%}") if match else ""
    state = event_states(report).get(event.iri)
    _head(event, event.description or event.name, state if report.schema else None, sure)
    note(" · ".join(filter(None, (when(event.time), *event.modality))))
    if properties := event_properties(event):
        note(properties)
    if match:
        step = report.steps[match.step]
        picks(row(step.iri, step.name, "→", below=step.description), view.select)
    else:
        for line in (why.verdict, *why.details[1:]):
            note(line.replace(event.id, "It", 1))
    if report.schema and not event.standing:
        with block("tools"):
            if match:
                named = {"event": event.iri, "step": match.step}
                button("Accept", partial(view.correct, **named), "check")
                button("Reject", partial(view.correct, **named, reject=True), "close")
            button("Rematch" if match else "Match", partial(_rematch, view, event), "swap_horiz")
    lines = [
        row(filler.iri, filler.name, side=role_words(argument.name), below=proto_role(argument))
        for argument in event.arguments
        if (filler := report.things.get(argument.filler))
    ]
    if lines:
        picks(f"<h3>Participants</h3>{''.join(lines)}", view.select)


def _entity(view: CaseView, entity: Entity) -> None:
    _head(entity, entity.name, None)
    if entity.aliases:
        note(f"Also called {', '.join(entity.aliases)}")
    events = view.report.graph.events
    taken = [e.iri for e in events if any(each.filler == entity.iri for each in e.arguments)]
    _events(view, "Takes part in", taken)


def _events(view: CaseView, heading: str, events: list[Iri]) -> None:
    states = event_states(view.report)
    lines = [
        row(iri, event_line(view.report.events[iri]), SIGNS[state], kind=state)
        for iri in events
        if (state := states.get(iri))
    ]
    if lines:
        picks(f"<h3>{heading}</h3>{''.join(lines)}", view.select)


def _reasons(view: CaseView, why: Explanation) -> None:
    quotes = [
        f'<button class="quote" data-pick="{number}"{" disabled" * is_elsewhere}>'
        f"{_sentence(each)}<small>{escape(each.place)}</small></button>"
        for number, each in enumerate(why.sources)
        for is_elsewhere in [each.start is None or each.document not in view.documents]
    ]
    if quotes:
        picks(f"<h3>Sources</h3>{''.join(quotes)}", lambda n: view.quote(why.sources[int(n)]))
    if why.chain:
        title("Why", 3)
    for link in why.chain:
        with block("reason"):
            ui.label(link.conclusion)
            note(f"{link.because} [{link.rule}]")
    if why.signals:
        title("Signals, in log-odds", 3)
    most = max((abs(each.contribution) for each in why.signals), default=0) or 1
    for signal in why.signals:
        with block("signal"):
            ui.label(f"{signal.name} = {signal.value:.2f}")
            with block("meter" + " against" * (signal.contribution < 0)):
                block().style(f"width: {abs(signal.contribution) / most:.0%}")
            ui.label(f"{signal.contribution:+.1f}").classes("side")


def _sentence(quotation: Quotation) -> str:
    text = quotation.sentence
    if not (span := quotation.trigger):
        return escape(text)
    return f"{escape(text[: span.start])}<b>{escape(span.of(text))}</b>{escape(text[span.end :])}"


async def _rematch(view: CaseView, event: Event) -> None:
    with dialog("Which step is this event?") as held:
        note(event_line(event))
        step = choice("Step", _paths(view.report), typed=True).props("autofocus")
        remark = field("Note (optional)")
        done = dialog_buttons(held, "Match", lambda: held.submit(True))
        done.bind_enabled_from(step, "value", backward=bool)
    with ui.context.client:
        if await held:
            await view.correct(event=event.iri, step=step.value, note=remark.value)


def _paths(report: CaseReport) -> dict[str, str]:
    """Each step's name, with its parent's to tell namesakes apart."""
    parents = {child: step.name for step in report.steps.values() for child in step.children}
    return {
        iri: f"{step.name} ({parents[iri]})" for iri, step in report.steps.items() if iri in parents
    }
