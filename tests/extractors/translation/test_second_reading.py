"""Real taggers and real English. Only the translator is a table."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kairos_extractors.text import TextExtractor, extractor_for
from kairos_extractors.text.translation import SecondReading, second_reading
from kairos_extractors.text.translation.parallel import translated
from kairos_kg.intake.plugins import checked
from kairos_kg.model.english import in_english
from kairos_kg.model.errors import KairosError
from kairos_kg.model.evidence import Document, Span
from kairos_kg.model.parts import Modality

SPANISH = {
    "Un coche bomba estalló el lunes en Járkov.": "A car bomb exploded in Kharkiv on Monday.",
    "El alcalde Ígor Térejov visitó el hospital.": "Mayor Igor Terekhov visited the hospital.",
    "Después huyó a Polonia.": "He then fled to Poland.",
    "La policía no detuvo al conductor.": "The police did not arrest the driver.",
}
RUSSIAN = {
    "Под Тверью погибли не менее 10 человек.": "At least 10 people were killed near Tver.",
    "Подозреваемого задержала полиция.": "Police detained the suspect.",
    "Парламент поддержал решение Генри Хьюза.": "Parliament backed Henry Hughes's decision.",
}


@pytest.fixture(scope="module")
def extractors():
    return {language: extractor_for(language) for language in ("en", "es", "ru")}


@pytest.fixture(scope="module")
def read(extractors):
    def both(language, table, translate=None):
        text, day = " ".join(table), datetime.date(2024, 3, 6)
        own = extractors[language]
        native = own.extract(Document(name="a.txt", text=text, language=language, date=day))
        second = SecondReading(language, translate or table.__getitem__, extractors["en"].extract)
        return native, second.added_to(native, own.tagger)

    return both


def event(evidence, word):
    (found,) = (e for e in evidence.events if e.span.of(evidence.document.text) == word)
    return found


def fillers(evidence, word):
    text, arguments = evidence.document.text, event(evidence, word).arguments
    return {each.name: each.filler.of(text) for each in arguments if each.filler}


def place(evidence, words):
    start = evidence.document.text.index(words)
    return Span(start, start + len(words))


def test_words_are_linked_across_a_change_of_order(read, extractors):
    native, _ = read("ru", RUSSIAN)
    parallel = translated(native, "ru", RUSSIAN.__getitem__, extractors["ru"].tagger)
    pairs = {
        (parallel.english.words[e], parallel.source.words[s]) for e, s in parallel.links.items()
    }
    assert pairs >= {
        ("killed", "погибли"),
        ("people", "человек"),
        ("Tver", "Тверью"),
        ("Police", "полиция"),
        ("suspect", "Подозреваемого"),
    }


def test_an_event_that_both_find_is_one_mention_and_surer(read):
    native, both = read("es", SPANISH)
    assert event(both, "estalló").confidence > min(event(native, "estalló").confidence, 0.999)
    assert event(both, "estalló").time.earliest_start == datetime.datetime(2024, 3, 4)
    assert {each.span for each in native.events} <= {each.span for each in both.events}
    assert {each.span for each in native.entities} <= {each.span for each in both.entities}


def test_roles_point_at_the_words_of_the_source(read):
    _, both = read("ru", RUSSIAN)
    roles = fillers(both, "задержала")
    assert (roles["ARG0"], roles["ARG1"]) == ("полиция", "Подозреваемого")


def test_a_subject_that_spanish_leaves_out_is_inferred_from_the_english_pronoun(read):
    _, both = read("es", SPANISH)
    (subject,) = (each for each in event(both, "huyó").arguments if each.name == "ARG0")
    assert subject.inferred
    assert "Ígor" in subject.filler.of(both.document.text)


def test_an_event_that_only_the_translation_shows_is_added(extractors):
    text = "La policía detuvo al conductor."
    own = extractors["es"]
    blind = own.extract(Document(name="a.txt", text=text, language="es"), triggers=[])
    second = SecondReading("es", lambda _: "Police arrested the driver.", extractors["en"].extract)
    both = second.added_to(blind, own.tagger)
    assert event(both, "detuvo").roleset == "arrest.01"
    assert event(both, "detuvo").sentence == Span(0, len(text))
    assert "conductor" in fillers(both, "detuvo")["ARG1"]


def test_a_not_that_the_translation_loses_is_kept(read):
    _, both = read("es", {"La policía no detuvo al conductor.": "The police arrested the driver."})
    assert Modality.NEGATED in event(both, "detuvo").modality


def test_names_get_their_english_spelling(read):
    native, both = read("ru", RUSSIAN)
    name = place(both, "Генри Хьюза")
    assert native.english(name) != "Henry Hughes"
    assert both.english(name) == "Henry Hughes"


def test_a_sentence_in_the_same_order_takes_the_translation_whole(read):
    _, both = read("es", SPANISH)
    assert both.english(place(both, "Después huyó a Polonia.")) == "He then fled to Poland."
    assert both.english(place(both, "huyó")) == "fled"


def test_a_sentence_in_another_order_still_says_who_did_what(read):
    _, both = read("ru", RUSSIAN)
    sentence = both.english(place(both, "Подозреваемого задержала полиция."))
    assert sentence.lower() == "suspect was detained by police."


@pytest.mark.parametrize("english", ["", "Subscribe today for weekly gardening recipes."])
def test_an_empty_or_made_up_translation_changes_nothing(read, english):
    native, both = read("ru", RUSSIAN, lambda _: english)
    assert (both.events, both.glosses) == (native.events, native.glosses)
    assert set(both.entities) == set(native.entities)


def test_an_endless_sentence_is_translated_in_parts_cut_at_commas(read):
    asked = []
    read("es", ["la policía detuvo al conductor, " * 40], lambda part: asked.append(part) or "")
    assert len(asked) > 2
    assert all(part.endswith(",") and len(part.split()) <= 80 for part in asked)


@settings(max_examples=15)
@given(st.randoms(use_true_random=False), st.sampled_from([("es", SPANISH), ("ru", RUSSIAN)]))
def test_any_garbled_translation_gives_consistent_evidence(read, random, story):
    language, table = story

    def garbled(sentence):
        words = table[sentence].split()
        for _ in range(random.randrange(3)):
            words.insert(random.randrange(len(words)), random.choice([*words, "he", "attack", "("]))
            words.pop(random.randrange(len(words)))
        return " ".join(words)

    _, both = read(language, table, garbled)
    checked(both, None, both.document, "a.txt")
    mentions = {each.span for each in (*both.events, *both.entities, *both.times)}
    assert {a.filler for each in both.events for a in each.arguments} <= {*mentions, None}
    assert all(each.span.holds(each.head) for each in both.entities)
    assert all(each.sentence.holds(each.span) for each in both.events)
    ends = [offset for gloss in both.glosses for offset in gloss.span]
    assert ends == sorted(ends)
    english = in_english(both).evidence
    assert all(each.span.of(english.document.text).strip() for each in english.events)


@pytest.mark.parametrize(
    ("setting", "expected"), [("", []), ("0", []), ("all", ["es", "ru"]), ("RU, uk", ["ru"])]
)
def test_setting_chooses_the_languages(monkeypatch, setting, expected):
    monkeypatch.setenv("KAIROS_TRANSLATE", setting)
    assert [code for code in ("es", "ru") if second_reading(code, TextExtractor)] == expected


def test_mistyped_setting_is_refused(monkeypatch):
    monkeypatch.setenv("KAIROS_TRANSLATE", "russian")
    with pytest.raises(KairosError, match="some of: es, ru, uk"):
        second_reading("ru", TextExtractor)
