"""The matching stage: choose a schema or none, match events to steps, and bind variables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from pyoxigraph import NamedNode

from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.encoders.vectors import VectorCache, library_vectors
from kairos_kg.matching.alignment import Alignment, align
from kairos_kg.matching.bindings import Binder
from kairos_kg.matching.choice import log_odds, probabilities, reasons
from kairos_kg.matching.context import Node, read_events, read_steps, subtree
from kairos_kg.matching.instances import copy_iri, copy_steps, matches_of, near_misses
from kairos_kg.matching.relations import Relatedness
from kairos_kg.matching.selection import (
    RELATED,
    Subject,
    compare,
    fitting_part,
    profile,
    subject_of,
)
from kairos_kg.matching.sides import (
    Array,
    Encoders,
    Side,
    Steps,
    type_context,
)
from kairos_kg.matching.signals import Signals
from kairos_kg.matching.weights import MatcherWeights, tuned_encoder
from kairos_kg.model.corrections import Corrections
from kairos_kg.model.errors import KairosError
from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.graph import GraphG
from kairos_kg.model.instantiation import Candidate, Instantiation
from kairos_kg.model.names import case_iri, mint
from kairos_kg.model.progress import progress
from kairos_kg.model.schema import Schema
from kairos_kg.model.vocabulary import RDFS, Iri, K
from kairos_kg.store.catalogue import Content, NamedGraph, case_graph, thing_in
from kairos_kg.store.draft import Draft
from kairos_kg.store.identities import read_identities
from kairos_kg.store.types import remembered

# Signals are dense arrays over events and steps, and order is one over pairs of steps.
MAX_STEPS = 5_000
MAX_PAIRS = 10_000_000


@dataclass
class Matcher:
    """Keeps what it has read of schemas, so that many cases pay for it once."""

    draft: Draft
    encoder: SentenceEncoder
    weights: MatcherWeights
    _profiles: dict[str, bytes] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        """Changes when either encoder does."""
        return fingerprint(self.encoder.fingerprint, tuned_encoder().fingerprint)

    def match(
        self,
        graph: GraphG,
        schemas: Sequence[NamedGraph],
        corrections: Corrections,
        cache: VectorCache | None,
        headlines: Sequence[str] = (),
        forced: bool = False,
        part: Iri | None = None,
    ) -> Instantiation:
        """If `forced`, the best schema is used however badly it fits; `part` is a step of it.

        Otherwise a subschema may fit where no whole schema does, or none that the case is about.
        """
        nothing = Instantiation(iri=mint(graph.iri, "instantiation"), case=graph.iri)
        if not graph.reported or not schemas:
            return nothing
        events, subject = self.events(graph.name, cache, headlines)
        aligned, signals = self.compare(events, subject, schemas, part)
        shares = probabilities(odds := log_odds(self.weights.selection, signals))
        candidates = {
            position: self._candidate(schemas[position], float(shares[n]), signals, n)
            for n, position in enumerate(aligned)
        }
        ranked = sorted(candidates, key=lambda position: -candidates[position].confidence)
        result = replace(
            nothing, candidates=tuple(candidates[p] for p in ranked), model=Iri(K.Matcher.value)
        )
        best = ranked[0]
        # The best must outweigh "none" alone: several poor fits do not add up to a good one.
        fits = forced or odds.max() >= 0
        is_about_it = signals["title in an event"][shares.argmax()] >= RELATED
        fitting = None if forced or (fits and is_about_it) else fitting_part(aligned)
        if not (fits or fitting):
            return result
        if fitting:
            best, part, share = fitting
            aligned[best] = align(events, self.steps(schemas[best], part), self.weights)
            candidates[best] = replace(candidates[best], confidence=round(share, 3))
            order = dict.fromkeys([best, *ranked])
            result = replace(result, candidates=tuple(map(candidates.__getitem__, order)))
        schema = self._schema(schemas[best])
        steps, variables = copy_steps(schema, result.iri, aligned[best])
        things = {
            t.iri: t for each in (graph.events, graph.entities, steps, variables) for t in each
        }
        binder = Binder(things, events.encoders.general, self._library.general)
        copies = {each.iri: copy_iri(schema, result.iri, each.iri) for each in schema.variables}
        identities = read_identities(self.draft, graph.name)
        related = Relatedness(schema.relations, copies, graph.relations, identities)
        matches = matches_of(
            aligned[best], graph, steps, binder, corrections, self.weights.relational, related
        )
        return replace(
            result,
            schema=schema.iri,
            part=part,
            name=steps[0].name if part else schema.name,
            description=steps[0].description if part else schema.description,
            confidence=candidates[best].confidence,
            pinned=forced,
            steps=steps,
            variables=variables,
            matches=matches,
            near_misses=near_misses(aligned[best], steps, matches),
        )

    def events(
        self, case: str, cache: VectorCache | None, headlines: Sequence[str] = ()
    ) -> tuple[Side, Subject]:
        nodes, topics = read_events(self.draft, case_graph(case, Content.GRAPH_G))
        events = Side(nodes, self._encoders(cache), *type_context(self.draft, nodes))
        curated = not self.draft.entries(Content.TYPING, case_iri(case))
        return events, subject_of(events, [*topics, *headlines], curated)

    def steps(self, schema: NamedGraph, part: Iri | None = None) -> Steps:
        known: dict[object, Steps] = remembered(self.draft, "steps")
        if (key := (schema, part, self.encoder.fingerprint)) not in known:
            nodes = self._nodes(schema)
            nodes = subtree(nodes, part) if part else nodes
            if len(nodes) > MAX_STEPS:
                cause = f"has {len(nodes):,} steps, and at most {MAX_STEPS:,} can be matched"
                raise KairosError(f'the schema "{schema.name}" {cause}; split it')
            known[key] = Steps(nodes, self._library, *type_context(self.draft, nodes))
        return known[key]

    def compare(
        self, events: Side, subject: Subject, schemas: Sequence[NamedGraph], part: Iri | None = None
    ) -> tuple[dict[int, Alignment], Signals]:
        def aligned(position: int) -> Alignment:
            steps = self.steps(schemas[position], part)
            if len(events.nodes) * len(steps.nodes) > MAX_PAIRS:
                raise KairosError(
                    f"{len(events.nodes):,} events and {len(steps.nodes):,} steps make more than "
                    f"the limit of {MAX_PAIRS:,} pairs; split the case or the schema"
                )
            return align(events, steps, self.weights)

        ordinary = np.array(self.weights.ordinary, np.float32)
        return compare(subject, self._profiled(schemas), ordinary, aligned)

    @property
    def _library(self) -> Encoders:
        return self._encoders(library_vectors())

    def _encoders(self, cache: VectorCache | None) -> Encoders:
        both = tuned_encoder(), self.encoder
        return Encoders(*(partial(each.encode, cache=cache) for each in both))

    def _nodes(self, schema: NamedGraph) -> list[Node]:
        return read_steps(self.draft, schema.iri)

    def _schema(self, entry: NamedGraph) -> Schema:
        known: dict[NamedGraph, Schema] = remembered(self.draft, "schemas")
        if entry not in known:
            known[entry] = self.draft.read(Schema, entry.iri, thing_in(entry.iri))
        return known[entry]

    def _profiled(self, schemas: Sequence[NamedGraph]) -> Array:
        method = fingerprint(self.fingerprint, code_fingerprint("kairos_kg.matching"))
        keys = {fingerprint(method, each.fingerprint, each.name): each for each in schemas}
        self._profiles |= library_vectors().get(keys.keys() - self._profiles.keys())
        for key in progress(
            [key for key in keys if key not in self._profiles], "Indexing", "schemas"
        ):
            self._profiles[key] = profile(self._nodes(keys[key]), self._library).tobytes()
            library_vectors().put({key: self._profiles[key]})
        flat = np.frombuffer(b"".join(self._profiles[key] for key in keys), np.float32)
        return flat.reshape(len(keys), 2, -1)

    def _candidate(
        self, entry: NamedGraph, share: float, signals: Signals, option: int
    ) -> Candidate:
        schema = thing_in(entry.iri)
        about = self.draft.quads(entry.iri, NamedNode(schema))
        return Candidate(
            schema=schema,
            name=next((str(q.object.value) for q in about if q.predicate == RDFS.label), ""),  # type: ignore[union-attr]
            full_name=entry.name,
            source=entry.origin,
            confidence=round(share, 3),
            signals=reasons(self.weights.selection, signals, option),
        )
