"""Event properties, from the real tagger to a query."""

import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from kairos_extractors.text.extractor import ENGLISH_WEIGHTS, TextExtractor, extractor_for
from kairos_kg import KnowledgeBase
from kairos_kg.encoders.tagger import Tagger, probe_path
from kairos_kg.model.errors import ModelError
from kairos_kg.model.evidence import Document
from kairos_kg.model.properties import Duration, ProtoRole, mean_proto_role

STORY = (
    "Rebels destroyed the bridge on Monday. A soldier shot the driver. "
    "The civil war has devastated the country since 1990."
)


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("properties")
    (folder / "raid.txt").write_text(STORY, encoding="utf-8")
    (base := KnowledgeBase(folder / "store")).extract(folder / "raid.txt")
    return base


def test_an_attacker_wills_and_a_target_is_changed(case):
    rows = {row["participant"].lower(): row for row in case.query("proto-roles", case="raid")}
    rebels, bridge = rows["rebels"], rows["bridge"]
    assert rebels["volition"] > 0.8 > 0.2 > bridge["volition"]
    assert rebels["instigation"] > bridge["instigation"]
    assert bridge["changeOfState"] > max(0.5, rebels["changeOfState"])


def test_a_shot_is_brief_and_a_war_long(case):
    def of(word):
        return next(row for row in case.query("event-properties") if word in row["event"])

    ranks = list(Duration)
    assert ranks.index(of("shot")["likelyDuration"]) <= ranks.index(Duration.MINUTES)
    assert ranks.index(of("war")["likelyDuration"]) >= ranks.index(Duration.MONTHS)


def test_a_general_truth_is_more_generic_than_a_report():
    def genericity(text):
        found = TextExtractor().extract(Document(name="a", text=text)).events
        return next(each.genericity for each in found if each.lemma == "kill")

    assert (
        genericity("Smoking kills people.")
        > genericity("Police killed the gunman on Monday.") + 0.2
    )


def test_another_language_gets_proto_roles_too():
    text = "Los soldados destruyeron el puente."
    event = extractor_for("es").extract(Document(name="a", text=text, language="es")).events[0]
    willing = {a.span.of(text): a.proto_role.volition for a in event.arguments if a.proto_role}
    assert willing["Los soldados"] > 0.5 > willing["el puente"]


def test_a_probe_fitted_to_another_tagger_is_refused_and_none_is_no_error(tmp_path):
    weights = shutil.copy(ENGLISH_WEIGHTS, tmp_path / "own.safetensors")
    tagger = Tagger(weights)
    probe = load_file(probe_path(ENGLISH_WEIGHTS))
    save_file(probe | {"mark": np.negative(probe["mark"])}, probe_path(weights))
    with pytest.raises(ModelError, match=r"own\.probe\.safetensors: was fitted to another"):
        _ = tagger.probe
    probe_path(weights).unlink()
    assert tagger.probe is None


def test_fusion_averages_only_the_mentions_that_have_values():
    roles = [ProtoRole(1, 0.5, 0), None, ProtoRole(0, 0.5, 0.5)]
    assert mean_proto_role(roles) == ProtoRole(0.5, 0.5, 0.25)
    assert mean_proto_role([None]) is None
