"""An event's properties in words. They are a model's judgement, so each shows its figure."""

from kairos_kg.model.graph import Argument, Event
from kairos_kg.model.properties import Duration

_LASTING = {Duration.INSTANT: "an instant"}


def event_properties(event: Event) -> str:
    lasting = event.likely_duration and _LASTING.get(event.likely_duration, event.likely_duration)
    notes = [f"Likely duration: {lasting}"] if lasting else []
    notes += [] if event.genericity is None else [f"genericity {event.genericity:.0%}"]
    return " · ".join(notes)


def proto_role(argument: Argument) -> str:
    if not (role := argument.proto_role):
        return ""
    return (
        f"volition {role.volition:.0%} · instigation {role.instigation:.0%} · "
        f"change of state {role.change_of_state:.0%}"
    )
