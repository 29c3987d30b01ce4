import pytest

from kairos_extractors.text import extractor_for
from kairos_kg.fusion.entities import fuse_entities
from kairos_kg.fusion.relations import entity_relations
from kairos_kg.fusion.sources import Source
from kairos_kg.model.evidence import Document
from kairos_kg.model.names import case_iri, document_iri
from kairos_kg.model.relations import RELATION_NAMES


@pytest.fixture(scope="module")
def extract():
    extractor = extractor_for("en")
    return lambda text, name="a": extractor.extract(Document(name=name, text=text))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She was arrested in Paris, Texas, last week.", "Paris, located in, Texas"),
        ("The blast hit a market in Kabul on Monday.", "market, located in, Kabul"),
        ("Aid came from France, Spain and Italy.", ""),
        ("The road leads to Mosul.", ""),
        ("Jane Cole left Paris in May.", ""),
        ("Jane Cole left the Green Party in May.", "Jane Cole, member of, Green Party, former"),
        ("Sweden is not a member of NATO.", "Sweden, member of, NATO, negated"),
        ("The union is led by Maria Costa.", "union, leader, Maria Costa"),
        ("Mark Hill, the vice president of Ford, resigned.", "Mark Hill, employer, Ford"),
        ("Instagram is a subsidiary of Meta.", "Instagram, part of, Meta"),
        ("Ivan Petrov is the brother of Olga Smirnova.", "Ivan Petrov, sibling, Olga Smirnova"),
        (
            "Karim Aziz, an alleged member of Hamas, was shot.",
            "Karim Aziz, member of, Hamas, hedged",
        ),
        (
            "Ana Ruiz, the former mayor of Quito, was detained.",
            "Quito, head of government, Ana Ruiz, former",
        ),
    ],
)
def test_relation_is_read_with_how_it_is_meant(extract, sentence, expected):
    evidence = extract(sentence)
    heads = {each.span: each.head.of(sentence) for each in evidence.entities}
    found = [
        (heads[r.subject], RELATION_NAMES[r.kind], heads[r.object], *r.modality)
        + ("former",) * r.former
        for r in evidence.relations
    ]
    assert "; ".join(map(", ".join, found)) == expected


def test_fusion_joins_repeats_keeps_denials_apart_and_keeps_related_entities(extract):
    texts = (
        "Sweden is a member of NATO. Instagram is a subsidiary of Meta.",
        "Sweden is a member of NATO.",
        "Sweden is not a member of NATO.",
    )
    sources = [Source(document_iri("c", str(n)), extract(t, str(n))) for n, t in enumerate(texts)]
    entities = fuse_entities(case_iri("c"), sources, []).of_chain
    names = {each.iri: each.name for each in entities.values()}
    fillers = {iri for iri, name in names.items() if name == "Sweden"}
    kept, relations = entity_relations(case_iri("c"), sources, entities, fillers)
    assert {names[iri] for iri in kept} == {"Sweden", "NATO"}
    assert [(r.name, r.modality) for r in relations] == [
        ("member of", ()),
        ("member of", ("negated",)),
    ]
