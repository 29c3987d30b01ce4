"""Each kind of conflict, and each harmless difference, from text or graph file to `conflicts`."""

import pytest

from kairos_kg import KnowledgeBase
from tests.builders import write_json
from tests.hypotheses.conftest import write_case

KILLED = "An explosion killed {} people."
# Two reports of one day, the rule that they break, and words of the answers.
RIVALS = {
    "count": (KILLED.format("nine"), KILLED.format(31), "differentCounts", ["31", "nine"]),
    "under-a-bound": (
        KILLED.format("at least 20"),
        KILLED.format(12),
        "differentCounts",
        ["12", "20"],
    ),
    "bare-figure": (
        "Some 90,000 people marched.",
        "Police put the turnout at 8,000.",
        "differentCounts",
        ["8,000", "90,000"],
    ),
    "agent": (
        "Rebels shelled the school.",
        "The army shelled the school.",
        "differentAgents",
        ["army", "Rebels"],
    ),
    "cause": (
        "The fire was caused by a short circuit.",
        "Police blamed the fire on arson.",
        "differentCauses",
        ["arson", "circuit"],
    ),
    "cleared": (
        "Rebels attacked the convoy.",
        "The rebels denied responsibility for the attack.",
        "blamedAndCleared",
        ["not", "Rebels"],
    ),
    "denial": (
        "Police fired tear gas.",
        "The ministry denied that police fired tear gas.",
        "affirmedAndDenied",
        ["no:", "yes:"],
    ),
    "place": (
        "A bomb exploded in Lyon.",
        "A bomb exploded in Nantes.",
        "differentPlaces",
        ["Lyon", "Nantes"],
    ),
    "date": (
        "The dam collapsed on Monday.",
        "The dam collapsed on Saturday.",
        "differentDates",
        ["Monday", "Saturday"],
    ),
    "order": (
        "The mayor resigned after police raided the bank.",
        "The mayor resigned before police raided the bank.",
        "oppositeOrders",
        ["bank, and then", "resigned, and then"],
    ),
    "dated-order": (
        "The mayor resigned after police raided the bank.",
        "The mayor resigned on Friday. Police raided the bank on Monday.",
        "orderAgainstDates",
        ["bank, and then", "Friday"],
    ),
    "functional": (
        "Pavel Orlik was born in Minsk.",
        "Pavel Orlik was born in Riga.",
        "functionalRelation",
        ["Minsk", "Riga"],
    ),
}
# Rivals in words that the lexicon does not pair, and their kind.
REWORDED = {
    "nouns": (
        "Seven paintings were taken from the gallery.",
        "The gallery's burglars left with twelve canvases.",
        "count",
    ),
    "units": (
        "Officers found 3.2 tonnes of cocaine.",
        "Officers found 800 kilograms of cocaine.",
        "count",
    ),
    "verbs": (
        "Prosecutors questioned Ilona Varga in Debrecen.",
        "Prosecutors interviewed Ilona Varga in Budapest.",
        "place",
    ),
    "opposites": (
        "The exit gates were locked, fans said.",
        "The exit gates were open, police said.",
        "denial",
    ),
    "post": (
        "Rashid Kamal is married to Lena Fors.",
        "Rashid Kamal came with his wife, Samira Haddad.",
        "relation",
    ),
    "sort": ("The guns came by Marlena, a cargo ship.", "Marlena is a businesswoman.", "type"),
}
HARMLESS = {
    "one-weight": ("Officers found 2 tonnes of cocaine.", "Officers found 2,000 kg of cocaine."),
    "two-wives": ("The skipper's wife, Ana Costa, spoke.", "The mayor's wife, Rita Sousa, spoke."),
    "bound": (KILLED.format("at least 10"), KILLED.format(12)),
    "round": (KILLED.format("about 100"), KILLED.format(96)),
    "country": ("A bomb exploded in Lyon.", "A bomb exploded in France."),
    "birthplace": ("Pavel Orlik was born in Minsk.", "Pavel Orlik was born in Belarus."),
    "weekday": ("The dam collapsed on Monday.", "The dam collapsed on 4 March."),
    "other-count": (KILLED.format("nine"), "An explosion injured 31 people."),
    "camps": ("Nine soldiers were killed.", "Thirty rebels were killed."),
    "synonyms": ("Militants shelled the school.", "Rebels shelled the school."),
    "plain-doers": ("Thieves stole a painting.", "Burglars stole a painting."),
    "day-after": (
        "Oil spilled into the bay on Monday.",
        "Oil fouled the beaches on Tuesday, a day after a spill in the bay.",
    ),
    "other-affair": ("The bank's chief resigned on Monday.", "The bank's shares fell on Tuesday."),
    "second-blast": ("A bomb exploded in Lyon.", "A second bomb exploded in Nantes."),
}
LATER = {
    "rising": (KILLED.format("nine"), KILLED.format(31)),
    "increase": (KILLED.format("nine"), "The death toll rose to 14 after five people died."),
    "falling": (KILLED.format(31), KILLED.format("nine")),
    "disputed": (KILLED.format("nine"), "The real death toll from the explosion is 31."),
    "not-yet": ("No one has been arrested so far.", "Police arrested a man."),
}
NAMESAKES = (
    "Police arrested Jordan, a teacher, at his home. Jordan said that he was innocent.",
    "Police arrested a teacher at his home. The teacher had travelled to Jordan and Syria.",
)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    cases = [
        write_case(
            folder / name,
            a=f"Report\n2024-03-05\n\n{texts[0]}\n",
            b=f"Report\n2024-03-0{7 if name in LATER else 5}\n\n{texts[1]}\n",
        )
        for name, texts in (RIVALS | REWORDED | HARMLESS | LATER | {"namesakes": NAMESAKES}).items()
    ]
    base = KnowledgeBase(folder / "store")
    base.extract(cases, each=True)
    return base.conflicts


def assert_one_conflict(disagreements, rule, answers):
    (conflict,) = disagreements.conflicts
    assert conflict.rule == f"urn:kairos:rule#{rule}"
    sides = [next(side for side in conflict.sides if words in side.name) for words in answers]
    assert len(conflict.sides) == 2
    return sides


@pytest.mark.parametrize("name", RIVALS)
def test_rival_reports_are_the_two_sides_of_one_conflict(found, name):
    sides = assert_one_conflict(found(name), *RIVALS[name][2:])
    assert sides[0].documents != sides[1].documents


@pytest.mark.parametrize("name", REWORDED)
def test_rivals_in_other_words_are_found(found, name):
    (conflict,) = found(name).conflicts
    assert conflict.aspect == REWORDED[name][2]
    assert conflict.sides[0].documents != conflict.sides[1].documents


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_difference_raises_no_alarm(found, name):
    assert found(name).conflicts == ()


@pytest.mark.parametrize("name", ["rising", "not-yet"])
def test_what_a_later_report_overtakes_is_an_update(found, name):
    (update,) = found(name).updates
    assert [each.citations[0].date.day for each in update.stages] == [5, 7]
    assert found(name).conflicts == ()


@pytest.mark.parametrize("name", ["falling", "disputed"])
def test_later_toll_that_falls_or_disputes_is_no_update(found, name):
    assert_one_conflict(found(name), "differentCounts", ["31", "nine"])
    assert found(name).updates == ()


def test_increase_is_no_rival_of_the_earlier_toll(found):
    assert found("increase").conflicts == ()
    assert len(found("increase").updates) == 1


def test_merge_that_was_undone_is_shown_with_its_reason(found):
    (separation,) = found("namesakes").json()["separations"]
    assert separation["because"].startswith("They have one name, but one is")
    assert separation["because"] in found("namesakes").text()


def entity(name, *qnodes):
    return {"@id": f"g:{name}", "name": name, "ta2wd_node": [f"wd:{each}" for each in qnodes]}


def relation(subject, kind, target):
    ends = {"relationSubject": f"g:{subject}", "relationObject": f"g:{target}"}
    return {
        "@id": f"g:{subject}-{kind}-{target}",
        "wd_node": f"wd:{kind}",
        "ta2wd_node": f"wd:{kind}",
    } | ends


def event(name, day):
    bounds = dict.fromkeys(("earliestStartTime", "latestStartTime"), f"2024-03-{day}T00:00:00")
    return {"@id": f"g:{name}", "name": name, "temporal": [bounds]}


PEOPLE = [entity(name, "Q215627") for name in ("Ada Borel", "Ivo Kranz", "Max Ruiz")]
GRAPHS = {
    "incompatibleTypes": {"entities": [entity("Aurora", "Q215627", "Q42889")]},
    "irreflexiveRelation": {"relations": [relation("Ada Borel", "P26", "Ada Borel")]},
    "functionalRelation": {
        "relations": [relation("Ada Borel", "P22", each) for each in ("Ivo Kranz", "Max Ruiz")]
    },
    "orderAgainstDates": {"relations": [relation("trial", "Q79030196", "arrest")]},
    None: {"relations": [relation("arrest", "Q79030196", "trial")]},
}


@pytest.mark.parametrize("rule", GRAPHS)
def test_graph_file_can_contradict_itself(base, tmp_path, rule):
    instance = {"events": [event("arrest", 10), event("trial", 20)], "entities": PEOPLE}
    graph = {"sdfVersion": "2.3", "ta2": True, "instances": [instance | GRAPHS[rule]]}
    base.load(write_json(tmp_path / "file.json", graph))
    rules = [each.rule.partition("#")[2] for each in base.conflicts("file").conflicts]
    assert rules == [rule] * bool(rule)
