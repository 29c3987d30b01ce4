"""Keeps a case's predictions up to date with its instantiation."""

from collections.abc import Sequence

from kairos_kg.model.corrections import Corrections, Matter, Verdict
from kairos_kg.model.errors import KairosError
from kairos_kg.model.fingerprints import fingerprint
from kairos_kg.model.inference import DEFAULT_TOP, Inference
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.vocabulary import Iri
from kairos_kg.prediction.habits import stored_habits
from kairos_kg.prediction.predictor import predict
from kairos_kg.store.cases import read_graph_g, read_instantiation
from kairos_kg.store.catalogue import HABITS, Content, NamedGraph, case_entry, case_graph
from kairos_kg.store.draft import Draft
from kairos_kg.views.lookup import find_step


def update_prediction(draft: Draft, case: str, corrections: Corrections, top: int) -> None:
    if not is_predicted(draft, case, top):
        draft.put(_entry(draft, case, top), to_rdf(inference(draft, case, corrections, top)))


def is_predicted(draft: Draft, case: str, top: int) -> bool:
    """Whether the stored predictions are current. Only the catalogue is read."""
    wanted = _entry(draft, case, top)
    return draft.fingerprint(wanted.iri) == wanted.fingerprint


def stored_top(draft: Draft, case: str) -> int:
    """How many steps were asked for last time."""
    known = draft.entry(case_graph(case, Content.INFERRED))
    return int(known.setting("top")[0]) if known else DEFAULT_TOP


def inference(
    draft: Draft,
    case: str,
    corrections: Corrections,
    top: int,
    assume: Sequence[str] = (),
    deny: Sequence[str] = (),
) -> Inference:
    """Steps to assume or deny are for this call only, and overrule the stored corrections."""
    instantiation = read_instantiation(draft, case)
    assert instantiation
    steps = instantiation.steps

    def marked(verdict: Verdict) -> set[Iri]:
        targets = corrections.targets(verdict, Matter.PREDICTION)
        return {step.iri for step in steps if step.instance_of in targets}

    assumed, denied = ({find_step(steps, name).iri for name in each} for each in (assume, deny))
    if assumed & denied:
        raise KairosError("a step cannot be both assumed and denied")
    assumed, denied = (
        assumed | marked(Verdict.PIN) - denied,
        denied | marked(Verdict.REJECT) - assumed,
    )
    graph, habits = read_graph_g(draft, case), stored_habits(draft)
    return predict(instantiation, graph, top, assumed, denied, habits)


def _entry(draft: Draft, case: str, top: int) -> NamedGraph:
    inputs = list(filter(draft.entry, (case_graph(case, Content.INSTANTIATION), HABITS)))
    stamp = fingerprint(*map(draft.fingerprint, inputs), top)
    return case_entry(case, Content.INFERRED, stamp, inputs, (f"top={top}",))
