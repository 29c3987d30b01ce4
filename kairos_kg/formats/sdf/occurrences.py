"""Lays an instantiation out as SDF wants it: a tree with one node for each occurrence.

A step that several events match becomes several nodes. An XOR holds one branch, so where one that
recurs has several, its repeatable ancestor is written once for each. Outlinks join siblings only,
have no cycle, and are a transitive reduction.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kairos_kg.model.graph import Argument, Event, GraphG, Standing
from kairos_kg.model.inference import Inference, Prediction
from kairos_kg.model.instantiation import Instantiation, Match, StepInstance
from kairos_kg.model.schema import Gate
from kairos_kg.model.tree import in_order, reachable
from kairos_kg.model.vocabulary import Iri


# networkx prints both ends of each path that it does not find, and a node holds its whole tree.
@dataclass(eq=False, repr=False)
class Occurrence:
    step: StepInstance | None = None
    event: Event | None = None
    match: Match | None = None
    prediction: Prediction | None = None
    children: list["Occurrence"] = field(default_factory=list)
    parent: "Occurrence | None" = None
    before: list["Occurrence"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return (self.step and self.step.name) or (self.event and self.event.name) or "event"

    @property
    def gate(self) -> Gate | None:
        return ((self.step and self.step.gate) or Gate.OR) if self.children else None

    @property
    def confidence(self) -> float | None:
        source = self.match or self.prediction or self.event
        return source.confidence if source else None

    def arguments(self) -> tuple[dict[Iri, list[Argument]], dict[str, list[Argument]]]:
        """The arguments in each role of the step, and by their own names those that fill none."""
        by_role, extra = defaultdict(list), defaultdict(list)
        roles = {(b.name, b.filler): b.role for b in (self.match.bindings if self.match else ())}
        for argument in self.event.arguments if self.event else ():
            if role := roles.get((argument.name, argument.filler)):
                by_role[role].append(argument)
            else:
                extra[argument.name].append(argument)
        for guess in self.prediction.arguments if self.prediction and not self.event else ():
            by_role[guess.role].append(Argument(filler=guess.filler, confidence=self.confidence))
        return by_role, extra


def arrange(graph: GraphG, instantiation: Instantiation, inference: Inference) -> list[Occurrence]:
    """Every node, parents first: the schema's tree, and then the events that it leaves out."""
    layout = _Layout(graph, instantiation, inference)
    listed = {child for step in instantiation.steps for child in step.children}
    tops = [
        each
        for step in instantiation.steps
        if step.iri not in listed
        for each in layout.occurrences(step, recurs=False)
    ]
    if instantiation.steps and not any(top.step is instantiation.steps[0] for top in tops):
        tops.insert(0, Occurrence(instantiation.steps[0]))
    tops += _unexplained(graph, {match.event for match in instantiation.matches})
    found = [each for top in tops for each in _preorder(top)]
    for siblings in (tops, *(each.children for each in found)):
        _link(siblings, layout.steps)
    return found


def _preorder(top: Occurrence) -> Iterator[Occurrence]:
    stack = [top]
    while stack:
        yield (node := stack.pop())
        for child in reversed(node.children):
            child.parent = node
            stack.append(child)


class _Layout:
    def __init__(self, graph: GraphG, instantiation: Instantiation, inference: Inference) -> None:
        self.steps = {step.iri: step for step in instantiation.steps}
        self.predictions = {each.step: each for each in inference.predictions}
        self.seen: dict[Iri, list[Occurrence]] = defaultdict(list)
        matches = {match.event: match for match in instantiation.matches}
        for event in graph.events:
            if match := matches.get(event.iri):
                self.seen[match.step].append(Occurrence(self.steps[match.step], event, match))

    def occurrences(self, step: StepInstance, recurs: bool) -> list[Occurrence]:
        """More than one asks the nearest repeatable step above to occur as many times."""
        recurs = recurs or step.repeatable
        seen, prediction = self.seen[step.iri], self.predictions.get(step.iri)
        below = [(self.steps[c], self.occurrences(self.steps[c], recurs)) for c in step.children]
        # `rounds[n]` are the children of this step's nth occurrence.
        rounds: list[list[Occurrence]] = []
        exclusive = step.gate is Gate.XOR and recurs
        for child, each in below:
            apart = child.children and not child.repeatable and recurs
            start = len(rounds) if exclusive else 0
            for number, group in enumerate(
                [[o] for o in each] if apart else [each] * bool(each), start
            ):
                if number == len(rounds):
                    rounds.append([])
                rounds[number] += group
        if not rounds:
            return seen or ([Occurrence(step, prediction=prediction)] if prediction else [])
        blanks = [Occurrence(step, prediction=prediction) for _ in rounds[len(seen) :]]
        for occurrence, children in zip([*seen, *blanks], rounds, strict=False):
            occurrence.children = children
        return [*seen, *blanks]


def _unexplained(graph: GraphG, matched: set[Iri]) -> list[Occurrence]:
    """They keep their own hierarchy, as far as it is a tree."""
    kept = (None, Standing.BACKGROUND)
    nodes = {
        e.iri: Occurrence(event=e)
        for e in graph.events
        if e.standing in kept and e.iri not in matched
    }
    children = {event.iri: event.children for event in graph.events}
    placed, tops = set[Iri](), []
    for top in in_order(list(nodes), children):
        if top not in placed:
            tops.append(nodes[top])
            placed.add(top)
            queue = [top]
            for iri in queue:
                below = [child for child in children[iri] if child in nodes and child not in placed]
                nodes[iri].children = [nodes[child] for child in below]
                placed.update(below)
                queue += below
    return tops


def _link(siblings: Sequence[Occurrence], steps: Mapping[Iri, StepInstance]) -> None:
    """What graph G says of two siblings comes first, then the schema's order where it agrees."""
    if len(siblings) < 2:
        return
    import networkx

    holder = {each.event.iri: each for each in siblings if each.event}
    of_step = defaultdict(list)
    for each in siblings:
        if each.step:
            of_step[each.step.iri].append(each)
    schema_order = {iri: step.before for iri, step in steps.items()}
    seen = [(a, holder[b]) for a in siblings if a.event for b in a.event.before if b in holder]
    expected = [
        (first, then)
        for iri in list(of_step)
        for later in reachable([iri], schema_order)[1:]
        for first in of_step[iri]
        for then in of_step.get(later, ())
    ]
    observed = networkx.DiGraph(seen)
    # Events that graph G puts in a cycle are in no known order.
    group = {
        n: k
        for k, each in enumerate(networkx.strongly_connected_components(observed))
        for n in each
    }
    order: networkx.DiGraph[Occurrence] = networkx.DiGraph(
        [(a, b) for a, b in seen if group[a] != group[b]]
    )
    order.add_nodes_from(siblings)
    for first, then in expected:
        if not networkx.has_path(order, then, first):
            order.add_edge(first, then)
    position = {each: number for number, each in enumerate(siblings)}
    reduced = networkx.transitive_reduction(order)
    for each in siblings:
        each.before = sorted(reduced[each], key=position.__getitem__)
