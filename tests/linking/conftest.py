import pytest

from kairos_kg.store.draft import Draft
from kairos_kg.store.identities import read_identities
from tests.builders import sdf_graph, write_json

_TYPES = {"place": "wd:Q17334923", "person": "wd:Q215627", "body": "wd:Q43229"}
_TYPES["time"] = "wd:Q11471"


class Case:
    """A graph file that was loaded. An entity is "name" or "name:kind", and a place by default."""

    def __init__(self, base, name):
        self.base, self.name = base, name

    @property
    def identities(self):
        with self.base.store.snapshot() as snapshot:
            return read_identities(Draft(snapshot), self.name)

    def iri(self, name):
        return next(e.iri for e in self.base.show(self.name).graph.entities if e.name == name)

    def __getitem__(self, name):
        return self.identities.of(self.iri(name))

    def around(self, name):
        return [each.name for each in self.identities.containers(self.iri(name))]


@pytest.fixture
def case(base, tmp_path):
    def load(*entities, inside=(), told="It happened", name="case"):
        graph = sdf_graph([("blast", told)])
        (instance,) = graph["instances"]
        parts = [(*each.split(":"), "place")[:2] for each in entities]
        instance["entities"] = [
            {"@id": own, "name": own, "ta2wd_node": _TYPES[kind]} for own, kind in parts
        ]
        instance["events"][0]["participants"] = [
            {"roleName": "AM_loc" if kind == "place" else "A0", "values": {"ta2entity": own}}
            for own, kind in parts
        ]
        instance["relations"] = [
            {"@id": f"r{n}", "wd_node": "wd:P131", "relationSubject": a, "relationObject": b}
            for n, (a, b) in enumerate(inside)
        ]
        base.load(write_json(tmp_path / f"{name}.json", graph))
        return Case(base, name)

    return load
