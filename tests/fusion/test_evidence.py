from dataclasses import replace

import pyoxigraph
from hypothesis import given
from hypothesis import strategies as st

from kairos_kg.fusion import Sought, look_again
from kairos_kg.model.evidence import Document, EventMention, Evidence, LinkKind, Span
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.mapping import from_rdf, to_rdf
from kairos_kg.model.names import document_iri
from kairos_kg.model.vocabulary import PREFIXES, SKOS

spans = st.builds(lambda a, n: Span(a, a + n), st.integers(0, 200), st.integers(1, 20))
mentions = st.builds(
    EventMention,
    span=spans,
    sentence=spans,
    parts=st.lists(spans, max_size=3, unique=True).map(tuple),
    salience=st.integers(0, 100).map(lambda n: n / 100),
    signature=st.binary(max_size=8),
)


@given(st.text(max_size=300), st.lists(mentions, max_size=12, unique_by=lambda m: m.span))
def test_evidence_comes_back_from_rdf_as_it_went_in(text, events):
    evidence = Evidence(document=Document(name="a b/c.txt", text=text), events=tuple(events))
    iri = document_iri("case", "a b/c.txt")
    assert from_rdf(Evidence, iri, to_rdf(evidence, iri)) == evidence


def test_analyst_goes_from_an_event_to_its_words_sentence_and_document(case, bombing):
    rows = case.add(*bombing).query("""
        SELECT ?name ?start ?end ?quotation ?who WHERE {
          ?event a kairos:Event ; prov:wasDerivedFrom ?mention .
          ?mention oa:exact "arrested" ; oa:start ?start ; oa:end ?end ;
            kairos:sentence [ oa:exact ?quotation ; dcterms:isPartOf [ rdfs:label ?name ] ] ;
            kairos:argumentMention [ rdfs:label "ARG1" ; kairos:fillerMention/oa:exact ?who ] .
        }""")
    start, end = map(str, bombing[1].span("arrested"))
    sentence = "Officers arrested two suspects near Orlin Hospital."
    assert rows == [("tuesday.txt", start, end, sentence, "two suspects")]


def test_link_joins_mentions_in_one_pattern_and_is_read_back(case, bombing):
    evidence = bombing[0].link("exploded", LinkKind.CAUSES, "killed", 0.75).evidence
    query = "SELECT ?a ?b WHERE { [ oa:exact ?a ] kairos:toldCausing [ oa:exact ?b ] }"
    assert case.add(evidence).query(query) == [("exploded", "killed")]
    assert case.fuse().assembly.sources[0].evidence.links == evidence.links


def test_a_death_toll_is_reached_from_its_event(case, bombing):
    rows = case.add(*bombing).query("""
        SELECT DISTINCT ?toll WHERE {
          ?event rdfs:label "killed" ; role:A1/prov:wasDerivedFrom/kairos:atLeast ?toll }""")
    assert [float(toll) for (toll,) in rows] == [12]


def test_every_term_that_fusion_writes_is_defined(case, bombing):
    first = bombing[0].link("exploded", LinkKind.CAUSES, "killed")
    first.events[3] = replace(
        first.events[3], salience=0.2, category="A.B", category_confidence=0.1
    )
    step = Sought("urn:x:step", "Evacuate", "Ambulances evacuate the wounded.")
    graph = look_again(case.add(first, bombing[1]).fuse(), [step])
    graphs = [to_rdf(graph), *(triples for _, triples in case.draft.changes.written.values())]
    terms = {term.value for triples in graphs for triple in triples for term in triple}
    used = {term for term in terms if term.startswith(PREFIXES["kairos"])}
    files = package_folder("kairos_ontology").glob("*.ttl")
    quads = [quad for path in files for quad in pyoxigraph.parse(path=path)]
    defined = [quad.subject.value for quad in quads if quad.predicate == SKOS.definition]
    assert PREFIXES["kairos"] + "GuidedFinding" in used
    assert used - set(defined) == set()
    assert len(defined) == len(set(defined))
