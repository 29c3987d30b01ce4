"""What is asked of a story whose mentions and links are given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kairos_kg.model.instantiation import Binding, Instantiation, Match, StepInstance
from kairos_kg.model.parts import Modality
from kairos_kg.model.schema import Role, Step
from kairos_kg.questions.steps import step_question
from tests.questions.marked import CASE, iri, questions

HURT = "[ARG1:hurt 1 person|Two miners] were <hurt injure|injured>. "
TREATED = (
    "[ARG0:care 2 person|The doctors] <care treat|treated> [ARG1:care 1 person|them] "
    "[ARG2:care 3 thing|for burns]."
)
BLAST = "[- 9 occurrence|A gas <blast blast|blast>] came at dawn. "
STEP_WORDS = ["The", "crew", "crews", "digs", "dig,", "is", "and", "a", ",", "of", "dying", "-"]


def test_a_pronoun_is_answered_from_the_sentence_before():
    assert questions(HURT + TREATED) == {"Who did the doctors treat for burns?": "two miners"}


def test_what_one_sentence_answers_is_not_asked():
    assert questions(HURT.replace(". ", ", and ") + TREATED.replace("The", "the")) == {}
    assert questions(HURT + TREATED + " In all, doctors treated two miners for burns.") == {}


def test_a_pronoun_that_disagrees_with_its_chain_is_not_resolved():
    assert questions(HURT + TREATED.replace("them", "him")) == {}


@pytest.mark.parametrize("mark", [Modality.NEGATED, Modality.IRREALIS, Modality.HEDGED])
def test_a_question_presupposes_only_what_is_told_as_fact(mark):
    assert questions(HURT + TREATED, modality={"care": (mark,)}) == {}


def test_a_headline_gives_no_wording():
    assert questions(HURT + TREATED.removesuffix(".")) == {}


def test_a_short_description_is_answered_by_its_name():
    story = (
        "[- 1 Organization|Norvik] owns the pit. "
        "[ARG0:shut 1 organization|The company] <shut close|closed> [ARG1:shut 2 thing|a shaft]."
    )
    assert questions(story) == {"Which company closed a shaft?": "Norvik"}


def test_another_mention_of_the_event_gives_its_place():
    story = (
        HURT
        + "[- 4 occurrence|The <hurt2 injury|injuries>] came [ARGM-LOC:hurt2 5 Location|in Osk]."
    )
    assert questions(story) == {"Where were two miners injured?": "in Osk"}


def test_one_sentence_says_who_is_meant_and_another_what_they_did():
    story = (
        "[ARG0:see 1 person|A guard] <see see|saw> [ARG1:see 2 thing|thick smoke]. "
        "[ARG0:ring 1 person|The guard] <ring ring|rang> [ARG1:ring 3 thing|a bell]."
    )
    assert questions(story) == {"What did the guard who saw thick smoke ring?": "a bell"}


def test_a_cause_in_another_sentence_is_asked_with_why():
    found = questions(BLAST + HURT, causes=[("blast", "hurt")])
    assert found == {"Why were two miners injured?": "because of the gas blast"}


def test_a_cause_in_the_same_sentence_is_not_asked():
    story = BLAST.replace(". ", " and ") + HURT.replace("Two", "two")
    assert questions(story, causes=[("blast", "hurt")]) == {}


def test_a_subevent_is_answered_by_its_whole():
    found = questions(BLAST + HURT, parts=[("blast", "hurt")])
    assert found == {"During what event were two miners injured?": "the gas blast"}


def test_order_follows_the_graph_and_not_the_text():
    found = questions(HURT + TREATED, before=[("hurt", "care")])
    treated = "the doctors treated two miners for burns"
    assert found["What happened to two miners after being injured?"] == f"T{treated[1:]}."
    assert found[f"Had two miners been injured by the time {treated}?"].startswith("Yes")
    turned = questions(HURT + TREATED, before=[("care", "hurt")])
    wording = "What happened to two miners after being treated for burns by the doctors?"
    assert turned[wording] == "Two miners were injured."


def test_a_shortened_passive_is_not_taken_for_an_active_verb():
    story = BLAST + "[ARG1:hurt 1 person|Two miners] <hurt injure|injured> in it are well."
    assert questions(story, causes=[("blast", "hurt")]) == {}


def matched(*bound):
    roles = tuple(Role(iri=iri(name), name=name) for name in ("A0_pag", "A1_ppt", "AM_loc"))
    step = StepInstance(iri=iri("step"), instance_of=iri("own"), position=0, roles=roles)
    bindings = tuple(Binding(role=iri(name), filler=iri("someone")) for name in bound)
    match = Match(iri=iri("m"), event=iri("hurt"), step=step.iri, confidence=1, bindings=bindings)
    return Instantiation(iri=iri("i"), case=CASE, steps=(step,), matches=(match,))


def test_only_the_roles_that_a_match_leaves_unfilled_are_open():
    assert list(questions(HURT, matched("A1_ppt"))) == [
        "Who or what injured two miners?",
        "Where were two miners injured?",
    ]
    assert questions(HURT, matched("A1_ppt", "A0_pag")) == {"Where were two miners injured?": ""}


@pytest.mark.parametrize(
    ("name", "description", "is_ahead", "expected"),
    [
        ("", "Fire crews attack the flames.", False, "Did fire crews attack the flames?"),
        ("", "People are ordered home.", True, "Will people be ordered home?"),
        ("", "A man takes the box and opens it.", True, "Will a man take the box and open it?"),
        ("", "During the riot, a shop is looted.", False, "Was a shop looted?"),
        ("Impose Fines", "Aid is cut and fines are set.", False, "Did anyone impose fines?"),
        ("medical_evacuation", "moving the sick", False, "Has there been any medical evacuation?"),
        ("Phase: 2", "", True, 'Will the step "Phase: 2" take place?'),
    ],
)  # fmt: skip
def test_a_step_becomes_a_question(name, description, is_ahead, expected):
    assert (
        step_question(Step(iri=iri("s"), name=name, description=description), is_ahead) == expected
    )


@given(st.text(max_size=12), st.lists(st.sampled_from(STEP_WORDS), max_size=7), st.booleans())
def test_any_step_gives_a_question(name, tokens, is_ahead):
    for text in (name, " ".join(tokens)):
        step = Step(iri=iri("s"), name=text, description=" ".join(tokens))
        assert step_question(step, is_ahead).endswith("?")


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("for ^burns, which were slight", ["Who did the doctors treat for burns?"]),
        ("for 3–4 ^burns", ["Who did the doctors treat for 3–4 burns?"]),
        ("for ^burns a mile (2 km) from home", []),
    ],
)
def test_a_phrase_is_shortened_only_where_it_stays_whole(phrase, expected):
    assert list(questions(HURT + TREATED.replace("for burns", phrase))) == expected
