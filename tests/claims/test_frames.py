"""Claim frames from real extraction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kairos_extractors.text.extractor import extractor_for
from kairos_kg.claims.frames import frames
from kairos_kg.claims.joining import Joins
from kairos_kg.claims.text import quotations
from kairos_kg.model.evidence import Document
from kairos_kg.model.graph import GraphG
from kairos_kg.model.identities import Identities


@pytest.fixture(scope="module")
def read():
    extractors = {language: extractor_for(language) for language in ("en", "es", "ru", "uk")}
    joins = Joins(GraphG(iri="urn:x", name="x"), Identities(iri="urn:y"), lambda _: None)

    def claims(text, language="en"):
        evidence = extractors[language].extract(Document(name="a", text=text, language=language))
        return [each.claim for each in frames(evidence, joins)]

    return claims


def test_frame_is_whole(bus, said):
    claim = said("had caused the crash")
    assert (claim.claimer.name, claim.affiliations[0].name) == ("John Smith", "Police")
    assert (claim.template, claim.x[0].name) == ("X had caused the crash", "the driver")
    assert (claim.epistemic, claim.place.name) == ("true-certain", "Leeds")
    assert str(claim.time.latest_start.date()) == "2024-03-05"
    text = bus.evidence("bus", "a.txt").document.text
    assert claim.span.of(text) == "that the driver had caused the crash"
    assert said("killed 12").medium.name == "statement"


def test_claims_join_the_events_that_they_assert(bus, said):
    events = {each.iri: each for each in bus.show("bus").graph.events}
    arrest = said("We arrested")
    assert [events[each].name for each in arrest.events] == ["arrested"]
    assert (arrest.topic, arrest.subtopic) == ("arrest", "arrest: criminal")


@pytest.mark.parametrize(
    ("words", "claimer", "epistemic", "sentiment"),
    [
        ("We arrested", "John Smith", "true-certain", "neutral-unknown"),
        ("terrible day", "John Smith", "true-certain", "negative"),
        ("at least ten", "the hospital", "true-certain", "neutral-unknown"),
        ("killed 12", "Tom Hill", "true-certain", "neutral-unknown"),
        ("speeding", "witnesses", "true-uncertain", "neutral-unknown"),
        ("Engineers believe", "Engineers", "true-uncertain", "neutral-unknown"),
        ("did not say", "The bus company", "unknown", "neutral-unknown"),
        ("It was reported", "unnamed source", "true-certain", "neutral-unknown"),
        ("denied causing", "The driver of the bus", "false-certain", "neutral-unknown"),
        ("No children", "Tom Hill", "false-certain", "neutral-unknown"),
        ("accused", "The union", "true-certain", "negative"),
        ("praised", "Tom Hill", "true-certain", "positive"),
    ],
)
def test_each_way_of_reporting(said, words, claimer, epistemic, sentiment):
    claim = said(words)
    assert (claim.claimer.name, claim.epistemic, claim.sentiment) == (claimer, epistemic, sentiment)


def test_statements_stand_alone(said):
    assert said("He was drunk").statement == "The driver was drunk."
    assert said("accused").statement == "The bus company was ignoring safety rules."
    assert (said("No children").template, said("No children").x[0].name) == (
        "X were hurt",
        "children",
    )


def test_denial_of_the_allegation_is_of_the_claim_before(read):
    charge, denial = read(
        "Farmers said the mine poisoned the river. The owner denied the allegation."
    )
    assert (denial.statement, denial.template) == (charge.statement, "X poisoned the river")
    assert (denial.claimer.name, denial.epistemic) == ("The owner", "false-certain")


def test_second_hand_claim_keeps_who_relayed_it(said):
    assert said("speeding").relayed_by.name == "Maria Lopez"


@pytest.mark.parametrize(
    "text",
    [
        "The flood claimed twelve lives.",
        "The launch went according to plan.",
        "The players were denied visas.",
        "The workers added a second floor.",
        "I think the bridge is closed.",
    ],
)
def test_other_uses_of_reporting_words_are_no_claims(read, text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "Según la policía, el conductor huyó. El ejército negó haber atacado la ciudad."),
        ("ru", "По словам полиции, водитель скрылся. Армия опровергла, что атаковала город."),
        ("uk", "За даними поліції, водій утік. Армія заперечила, що атакувала місто."),
    ],
)
def test_other_languages_are_put_into_english(read, language, text):
    told, denial = read(text, language)
    assert "police" in told.claimer.name.lower()
    assert (told.denied, denial.denied, denial.language) == (False, True, language)
    assert "attacked" in denial.statement
    assert denial.quotation in text


@given(st.text("ab .,\n\"“”«»'’"))
def test_quotations_are_in_order_and_apart(text):
    edges = [edge for each in quotations(text) for edge in each]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)
