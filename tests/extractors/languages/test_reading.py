import datetime
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kairos_extractors.text import extractor_for
from kairos_kg.model.english import in_english
from kairos_kg.model.evidence import Span

ARRESTS = {
    "es": ("La policía detuvo a dos sospechosos el martes.", "detuvo", "policía", "sospechosos"),
    "ru": ("Во вторник полиция задержала двух мужчин.", "задержала", "полиция", "мужчин"),
    "uk": ("У вівторок поліція затримала двох чоловіків.", "затримала", "поліція", "чоловіків"),
}


def rendered(evidence):
    return evidence.english(Span(0, len(evidence.document.text)))


@pytest.mark.parametrize("code", ARRESTS)
def test_event_has_english_sense_roles_and_date_at_its_own_offsets(extract, event, roles, code):
    sentence, verb, agent, patient = ARRESTS[code]
    text = f"\ufeff🚓\r\n\r\n{sentence}"
    evidence = extract(code, text)
    arrest = event(evidence, verb)
    assert arrest.span == (text.index(verb), text.index(verb) + len(verb))
    assert (arrest.lemma, arrest.roleset) in {("arrest", "arrest.01"), ("detain", "detain.01")}
    assert {("ARG0", agent), ("ARG1", patient)} <= roles(evidence, verb)
    assert arrest.time.earliest_start.date() == datetime.date(2024, 3, 5)
    assert [e.quantity.at_least for e in evidence.entities if e.quantity] == [2]


@pytest.mark.parametrize(
    ("code", "text", "english"),
    [
        ("es", ARRESTS["es"][0], "The police arrested two suspects on Tuesday."),
        ("es", "Llevaron a cabo una evacuación.", "Carried out an evacuation."),
        ("es", "No pudieron rescatarlos.", "Could not rescue them."),
        ("es", "Rodearon el palacio presidencial.", "Surrounded the presidential palace."),
        ("es", "El papa condenó el ataque.", "The pope condemned the attack."),
        ("es", "El juez condenó al acusado.", "The judge sentenced the defendant."),
        ("es", "Murieron 1.200 personas.", "Died 1,200 people."),
        ("ru", "Полиция задержала двух подозреваемых.", "Police detained two suspects."),
        ("ru", "Здание больницы разрушено ракетой.", "Building of hospital destroyed by missile."),
        ("ru", "Мэра задержала полиция.", "Mayor was detained by police."),
        ("ru", "Президент не ушёл в отставку.", "President did not resign."),
        ("ru", "ПОЛИЦИЯ ЗАДЕРЖАЛА МЭРА В МОСКВЕ", "Police detained mayor in Moscow"),
        ("uk", "П’ять будинків зруйновані ракетою.", "Five houses destroyed by missile."),
        ("uk", "Ніхто не загинув.", "Nobody died."),
    ],
)
def test_glosses_read_as_english(extract, code, text, english):
    assert rendered(extract(code, text)) == english


@pytest.mark.parametrize(
    ("code", "text", "names"),
    [
        (
            "es",
            "Rosa Flores viajó de Estados Unidos a Moscú.",
            ["Rosa Flores", "United States", "Moscow"],
        ),
        (
            "es",
            "La OTAN recibió a Juan de la Cruz en Alemania.",
            ["NATO", "Juan de la Cruz", "Germany"],
        ),
        (
            "ru",
            "В Киеве говорили с Ангелой Меркель о Германии.",
            ["Kyiv", "Angela Merkel", "Germany"],
        ),
        (
            "ru",
            "Суд оправдал Марию Иванову и Евгения Петрова.",
            ["Maria Ivanova", "Yevgeny Petrov"],
        ),
        (
            "uk",
            "У Києві згадали Тараса Шевченка та Польщу.",
            ["Kyiv", "Taras Shevchenko", "Poland"],
        ),
    ],
)
def test_names_are_in_dictionary_form_and_english_spelling(extract, code, text, names):
    evidence = extract(code, text)
    assert [evidence.english(e.head) for e in evidence.entities if e.form == "name"] == names


def test_a_name_is_one_entity_in_all_its_cases(extract):
    evidence = extract(
        "ru",
        "Иван Петренко прибыл в Польшу. Анна Смирнова встретила Петренко. "
        "Полиция Польши допросила Смирнову.",
    )
    chains = {}
    for entity in (entity for entity in evidence.entities if entity.form == "name"):
        chains.setdefault(entity.chain, []).append(entity.head.of(evidence.document.text))
    assert list(chains.values()) == [
        ["Иван Петренко", "Петренко"],
        ["Польшу", "Польши"],
        ["Анна Смирнова", "Смирнову"],
    ]


def test_entities_are_typed_by_their_english_words(extract):
    evidence = extract("uk", "Журналіст побачив вертоліт над лікарнею у Франції.")
    types = [entity.typings[-1].name for entity in evidence.entities]
    assert types == ["journalist", "helicopter", "hospital", "country"]


def test_case_outranks_word_order(extract, roles):
    evidence = extract("ru", "Мэра задержала полиция. Город был обстрелян боевиками.")
    assert roles(evidence, "задержала") == {("ARG0", "полиция"), ("ARG1", "Мэра")}
    assert ("ARG1", "боевиками") not in roles(evidence, "обстрелян")


def test_speech_is_less_salient_than_what_it_reports(extract, event):
    evidence = extract("es", "El alcalde dijo que un incendio destruyó la escuela.")
    assert event(evidence, "dijo").salience < 0.5 < event(evidence, "destruyó").salience


@pytest.mark.parametrize(
    ("code", "text", "lemma"),
    [
        ("es", "Denunciaron la falsificación.", "falsification"),
        ("ru", "Началась милитаризация.", "militarization"),
    ],
)
def test_word_that_the_glossary_lacks_is_found_by_its_cognate(extract, code, text, lemma):
    assert lemma in rendered(extract(code, text))


@pytest.mark.parametrize(
    ("code", "text"), [("es", "El avión se estrelló en Perú."), ("uk", "Київ евакуює п'ять сімей.")]
)
def test_other_ways_of_typing_a_text_change_nothing(extract, code, text):
    variant = unicodedata.normalize("NFD", text).replace("'", "’").replace(" ", "\u00a0")
    assert rendered(extract(code, variant)) == rendered(extract(code, text))


PIECES = """не нет ни пока без , . « » — ¿ ? no sin ni se a de la del hubo habría va llevó cabo Juan
    Киеве Мэра задержал было бы немає Ана-Марія 12 3,5 x ЗСУ el ataque aéreo що якщо ' - я"""


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.sampled_from(list(ARRESTS)), st.lists(st.sampled_from(PIECES.split()), max_size=14))
def test_any_words_give_glosses_in_order_and_mentions_that_survive_them(extract, code, words):
    evidence = extract(code, " ".join(words))
    spans = [gloss.span for gloss in evidence.glosses]
    assert all(0 <= span.start < span.end <= len(evidence.document.text) for span in spans)
    assert all(one.end <= other.start for one, other in pairwise(spans))
    assert all(mention.lemma for mention in evidence.events)
    for mentions in (evidence.events, evidence.entities, in_english(evidence).evidence.events):
        assert len({mention.span for mention in mentions}) == len(mentions)


def test_three_languages_share_one_model(extractors):
    assert extractors["es"].tagger is extractors["ru"].tagger is extractors["uk"].tagger
    assert len({extractor.fingerprint for extractor in extractors.values()}) == len(extractors)


def test_another_language_is_refused_by_name():
    with pytest.raises(ValueError, match='en, es, ru, uk, and not in "fr"'):
        extractor_for("fr")


def chains_of(evidence):
    chains = {}
    for entity in evidence.entities:
        chains.setdefault(entity.chain, []).append(entity.head.of(evidence.document.text))
    return list(chains.values())


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        (
            "ru",
            "Пилот Андрей Коваленко выжил. Полиция задержала мэра Харькова Игоря Терехова.",
            [["Пилот", "Андрей Коваленко"], ["мэра", "Игоря Терехова"], ["Харькова"]],
        ),
        (
            "es",
            "El presidente Pedro Castillo dimitió. El alcalde, Luis Ortega, condenó el ataque.",
            [["presidente", "Pedro Castillo"], ["alcalde", "Luis Ortega"]],
        ),
        ("ru", "Полиция задержала адвоката Навального.", [["адвоката"]]),
    ],
)
def test_name_after_a_title_is_that_person(extract, code, text, expected):
    chains = chains_of(extract(code, text))
    assert [chain for chain in expected if chain not in chains] == []


def test_english_chain_never_holds_two_peoples_names(extract):
    text = "The pilot, Andriy Kovalenko, died. President Volodymyr Zelensky declared mourning."
    assert not any(
        "Kovalenko" in words and "Zelensky" in words
        for words in map(" ".join, chains_of(extract("en", text)))
    )


def test_person_marked_with_a_is_the_object(extract, roles):
    evidence = extract("es", "La policía detuvo el martes a dos sospechosos.")
    assert ("ARG1", "sospechosos") in roles(evidence, "detuvo")
    assert rendered(evidence) == "The police arrested on Tuesday two suspects."


def test_thing_is_no_event(extract):
    text = "Карети швидкої допомоги евакуювали поранених з-під завалів."
    assert [event.span.of(text) for event in extract("uk", text).events] == ["евакуювали"]
