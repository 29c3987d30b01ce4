"""Claim frames out as AIF and in again."""

import pytest
import rdflib

from kairos_kg import KnowledgeBase
from kairos_kg.formats.aif import NAMESPACE
from kairos_kg.model.errors import InputError
from kairos_kg.views.text import when

FRAME = f"""@prefix aida: <{NAMESPACE}> .
<urn:x:1> a aida:Claim ; aida:claimId "c1" ; aida:sourceDocument "blog" ; aida:system <urn:x:team> ;
  aida:naturalLanguageDescription "Ann Lee claims that the driver was sober." ;
  aida:epistemic aida:EpistemicTrueCertain ; aida:claimer [ aida:componentName "Ann Lee" ] ."""


def essence(report):
    """All that AIF carries."""

    def parts(*components):
        return sorted((c.name, c.words, c.identity, sorted(c.types)) for c in components if c)

    claims = {
        c.id: (
            (c.document, c.span, c.statement, c.denied, c.topic, c.subtopic, c.template),
            (c.epistemic, c.sentiment, when(c.time), bool(c.events)),
            [
                parts(c.claimer),
                parts(*c.affiliations),
                parts(*c.x),
                parts(c.place),
                parts(c.medium),
            ],
        )
        for c in report.claims
    }
    ids = {each.iri: each.id for each in report.claims}
    return claims, {
        (ids[a], k.bearing, ids[b]) for k in report.found.links for a, b in k.directions
    }


@pytest.fixture
def sent(bus, tmp_path):
    (path := tmp_path / "sent.ttl").write_bytes(bus.claims("bus").aif())
    return path


@pytest.mark.parametrize("with_texts", [False, True])
def test_round_trip(bus, bus_files, sent, base, with_texts):
    base.load([sent, *[bus_files] * with_texts], case="copy")
    (claims, links), (read, read_links) = essence(bus.claims("bus")), essence(base.claims("copy"))
    assert read == claims
    assert read_links >= links
    assert [r["claimer"] for r in base.query("claimed-events") if "arrest" in r["event"]] == [
        "John Smith"
    ]


def test_frames_conform_to_aifs_shapes(sent, kairos_data):
    import pyshacl

    shapes = rdflib.Graph().parse(kairos_data / "aif/shapes/dwd_aif.shacl", format="turtle")
    ontology = rdflib.Graph().parse(kairos_data / "aif/InterchangeOntology.ttl")
    graph = rdflib.Graph().parse(sent)
    options = {"shacl_graph": shapes, "ont_graph": ontology, "abort_on_first": True}
    passed, _, text = pyshacl.validate(graph, **options)
    assert passed, text
    graph.remove((None, rdflib.URIRef(f"{NAMESPACE}claimer"), None))
    assert not pyshacl.validate(graph, **options)[0]


def test_anothers_claim_is_linked_with_ours_and_can_be_removed(base, bus_files, tmp_path):
    base.extract(bus_files / "a.txt", case="bus")
    (path := tmp_path / "theirs.ttl").write_text(FRAME)
    base.load(path, case="bus")
    base.load(path, case="bus")
    base.claims("bus")
    disputed = [{r["statement"], r["otherStatement"]} for r in base.query("disputed-claims")]
    assert {"the driver was sober.", "The driver was drunk."} in disputed

    base.export("bus", format="turtle", private=True, output=tmp_path / "case.ttl")
    other = KnowledgeBase(tmp_path / "other")
    other.load(tmp_path / "case.ttl", case="renamed")
    assert other.claims("renamed").claims[-1].claimer.name == "Ann Lee"

    base.remove("bus", document="blog")
    assert list(base.query('SELECT ?s { ?s ?p ?o FILTER CONTAINS(STR(?o), "sober") }')) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FRAME, "has claims and no events; give --case"),
        (FRAME.replace("TrueCertain", "Sure"), "epistemic EpistemicSure, which is none of"),
        (FRAME.replace('aida:sourceDocument "blog" ;', ""), "<urn:x:1> has no aida:sourceDocument"),
        (FRAME + FRAME.replace("urn:x:1", "urn:x:2"), 'two claims have the id "c1"'),
    ],
    ids=range(4),
)
def test_bad_frames_are_refused_with_the_cause(base, tmp_path, text, message):
    (path := tmp_path / "bad.ttl").write_text(text)
    with pytest.raises(InputError, match=message):
        base.load(path)
