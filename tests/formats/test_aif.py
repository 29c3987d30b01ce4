from datetime import datetime

import pytest

from kairos_kg.formats.aif import NAMESPACE
from kairos_kg.formats.aif.reading import read_aif
from kairos_kg.model.errors import InputError
from kairos_kg.model.parts import TimeBounds
from tests.exchange import TEXT, aif_argument, aif_cluster, aif_thing, write_aif

NIST = "https://tac.nist.gov/tracks/SM-KBP/{}/ontologies/InterchangeOntology#"
ATTACK = aif_thing("a", "Event", "ldc:Conflict.Attack", "burst")


@pytest.fixture
def read(tmp_path):
    return lambda *parts, **options: read_aif(write_aif(tmp_path / "sent.ttl", *parts, **options))


@pytest.mark.parametrize("namespace", [NAMESPACE, NIST.format(2018), NIST.format(2019)])
def test_every_namespace_is_read_and_the_last_offset_is_inclusive(read, namespace):
    delivery = read(ATTACK, namespace=namespace)
    ((source, span, _),) = delivery.things[0].places
    assert (delivery.system, source, span.of(TEXT)) == ("acme.example:system", "report", "burst")


def test_cluster_is_one_thing_with_the_mentions_and_arguments_of_its_members(read):
    attack, police = read(
        ATTACK,
        aif_thing(
            "b", "Event", "ldc:Conflict.Attack", "flooded", more="; aida:attributes aida:Hedged"
        ),
        aif_thing("police", "Entity", "ldc:PER", "Police"),
        aif_argument("b", "ldc:Conflict.Attack_Attacker", "police"),
        aif_cluster("a", "b"),
    ).things
    assert [place.span.of(TEXT) for place in attack.places] == ["burst", "flooded"]
    assert (attack.types, attack.modality) == (("Conflict.Attack",), ("hedged",))
    assert [(each.role, each.filler) for each in attack.fillings] == [("Attacker", police.id)]


def test_partly_known_time_gives_the_widest_bounds(read):
    time = """ex:a aida:ldcTime [
        aida:start [ aida:timeType "ON" ; aida:year "2024" ; aida:month "--02" ] ;
        aida:end [ aida:timeType "BEFORE" ; aida:year "9999" ] ] ."""
    expected = TimeBounds(datetime(2024, 2, 1), datetime(2024, 2, 29, 23, 59, 59))
    assert read(ATTACK, time).things[0].time == expected


def test_what_holds_only_under_a_hypothesis_is_counted_and_not_taken_for_fact(read):
    police = aif_thing("police", "Entity", "ldc:PER", "Police")
    delivery = read(
        ATTACK, police, aif_argument("a", '"A0"', "police", "; aida:dependsOnHypothesis ex:h")
    )
    assert delivery.things[0].fillings == ()
    assert delivery.unused == {"statement that depends on a hypothesis": 1}


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        (
            "ex:a aida:confidence [ aida:confidenceValue 85 ] .",
            "confidence 85 of .* not from 0 to 1",
        ),
        ("\nex:a aida:handle 'open", r"sent\.ttl:\d+: broken Turtle"),
    ],
)
def test_bad_file_is_refused_with_its_cause(read, flaw, message):
    with pytest.raises(InputError, match=message):
        read(ATTACK, flaw)


def test_every_published_example_is_read(kairos_data):
    found = {p.name: read_aif(p) for p in (kairos_data / "aif/examples").glob("*.ttl")}
    election = found["dwd_examples__test_create_event.ttl"].things[-1]
    assert [each.confidence for each in election.fillings] == [0.785, 0.589]
    assert [each.statement for each in found["nist-claim-kb.ttl"].claims] == [
        "Aldi requires mask in store"
    ]
