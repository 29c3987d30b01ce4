import pytest

from kairos_kg import KnowledgeBase
from tests.builders import FLOOD, sdf_schema, write_json

WIRE = (
    "Floods in Dovrin\n2024-03-05\n\nHeavy rain fell on Monday, and the river flooded Dovrin. Nine "
    "people drowned, the mayor said. Police evacuated 900 residents. The bridge was destroyed. "
    "Officials blamed the flooding on a storm.\n"
)
RIVAL = (
    "Dovrin under water\n2024-03-05\n\nThe river flooded Dovrin on Monday. A doctor said that 31 "
    "people drowned. The bridge was not destroyed, the army said. Residents said the "
    "flooding was caused by sabotage. Volunteers rescued a family by boat.\n"
)


TO_COME = {"insurance": "Insurance companies pay out on policies."}


def write_case(folder, **documents):
    folder.mkdir(parents=True)
    for name, text in documents.items():
        (folder / f"{name}.txt").write_text(text)
    return folder


@pytest.fixture(scope="package")
def dovrin_files(tmp_path_factory):
    copy = WIRE.replace("Heavy rain", "DOVRIN (Wire) - Heavy rain")
    return write_case(tmp_path_factory.mktemp("in") / "dovrin", a=WIRE, copy=copy, rival=RIVAL)


@pytest.fixture(scope="package")
def dovrin(dovrin_files, tmp_path_factory):
    """A wire story, a copy of it and a rival report, run. Tests leave it as they find it."""
    base = KnowledgeBase(tmp_path_factory.mktemp("dovrin") / "store")
    schema = write_json(
        base.store.folder.parent / "civic" / "flood.json", sdf_schema("Flood", FLOOD | TO_COME)
    )
    base.run(dovrin_files, use=schema)
    return base
