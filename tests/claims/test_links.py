"""Links between claims, and the model that decides them."""

import json
from dataclasses import replace
from datetime import datetime

import pytest

from kairos_kg.claims.links import NEIGHBOURS, Models, link_claims
from kairos_kg.encoders.entailment import Entailment, Odds
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.model.claims import Claim, ClaimComponent, Epistemic
from kairos_kg.model.errors import ModelError
from kairos_kg.model.parts import TimeBounds


@pytest.fixture(scope="module")
def models():
    return Models(SentenceEncoder().encode, Entailment().judge)


def claim(who, statement, day=1, **fields):
    return Claim(
        iri=f"urn:x:{who}",
        id=who,
        document=who,
        statement=statement.removeprefix("!"),
        denied=statement.startswith("!"),
        claimer=ClaimComponent(who),
        epistemic=Epistemic.TRUE_CERTAIN,
        time=TimeBounds(latest_start=datetime(2024, 3, day)),
        **fields,
    )


@pytest.mark.parametrize(
    ("one", "other", "bearings"),
    [
        ("The ship sank.", "The ship was still afloat.", ["refutes"]),
        ("The army shelled the town at dawn.", "!The army shelled the town.", ["refutes"]),
        ("!The army shelled the town.", "The army did not shell the town.", ["supports"]),
        ("At least 10 miners died.", "14 miners died.", ["supports"]),
        ("At least 20 miners died.", "14 miners died.", ["refutes"]),
        ("The gunman used a rifle.", "The gunman lived alone.", ["related"]),
        ("The bank will raise rates.", "Rescuers found two hikers.", []),
    ],
)
def test_bearing(models, one, other, bearings):
    assert [
        k.bearing for k in link_claims([claim("a", one), claim("b", other)], models)
    ] == bearings


def test_support_runs_from_the_claim_that_says_more(models):
    pair = [
        claim("a", "A barge hit the bridge."),
        claim("b", "A coal barge hit the bridge at dawn."),
    ]
    assert [(k.source, k.target) for k in link_claims(pair, models)] == [("urn:x:b", "urn:x:a")]


@pytest.mark.parametrize(("day", "refutes"), [(2, True), (3, False), (1, True)])
def test_a_toll_may_rise_later_and_not_fall(models, day, refutes):
    (link,) = link_claims(
        [claim("a", "12 miners died.", 2), claim("b", "30 miners died.", day)], models
    )
    assert (link.bearing == "refutes") is refutes


def test_untranslated_words_refute_nothing(models):
    pair = [
        claim("a", "The driver was borracho.", language="es"),
        claim("b", "Driver was pyany.", language="ru"),
    ]
    assert [each.bearing for each in link_claims(pair, models)] == ["related"]


def test_copies_are_identical_and_cost_no_inference(models):
    first = claim("a", "The dam broke.")
    again = replace(first, iri="urn:x:copy", document="copy")
    unloadable = Models(models.encode, Entailment("no such model").judge)
    assert [each.bearing for each in link_claims([first, again], unloadable)] == ["identical"]


def test_inferences_are_bounded_for_each_claim(models):
    asked = []

    def counting(pairs):
        asked.extend(pairs)
        return dict.fromkeys(pairs, Odds(0, 0))

    link_claims(
        [claim(f"c{n}", f"The fire burnt {n} homes.") for n in range(60)],
        replace(models, judge=counting),
    )
    assert 60 <= len(asked) <= 2 * NEIGHBOURS * 60


def test_folder_with_another_kind_of_model_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "unheard-of"}))
    with pytest.raises(ModelError, match="cannot prepare the model"):
        Entailment(str(tmp_path)).judge([("a", "b")])
