import unicodedata
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kairos_extractors.text.grammar import grammar_of
from kairos_extractors.text.quantities import quantity_of
from kairos_extractors.text.times import find_times
from kairos_kg.model.evidence import Quantity

WEDNESDAY = date(2019, 3, 13)

# Each line is a sentence with its time in brackets, and the value of that time.
TIMES = {
    "es": """
        Ocurrió [el 5 de marzo de 2024]. 2024-03-05
        Ocurrió [el martes, 1º de mayo del 2018]. 2018-05-01
        Ocurrió [el cinco de marzo]. 2019-03-05
        Ocurrió [el 03/04/2024]. 2024-04-03
        Ocurrió [el pasado 20 de marzo]. 2018-03-20
        Ocurrió [el día 30]. 2019-01-30
        Votarán [el día 20]. 2019-03-20
        Ocurrió [hace tres días]. 2019-03-10
        Ocurrió [hace un año]. 2018
        Ocurrió [el lunes pasado]. 2019-03-11
        Ocurrió [el pasado miercoles]. 2019-03-06
        Ocurrió [anteayer]. 2019-03-11
        Ocurrió [anoche]. 2019-03-12TNI
        Ocurrió [esta mañana]. 2019-03-13TMO
        Llegará [mañana por la mañana]. 2019-03-14TMO
        Ocurrió en [la madrugada del domingo]. 2019-03-10TMO
        Ocurrió [la noche del viernes al sábado]. 2019-03-08TNI
        Ocurrió [el viernes]. 2019-03-08
        Dijo que [el viernes] se celebrará. 2019-03-15
        Ocurrió [la semana pasada]. 2019-W10
        Ocurrió [el fin de semana]. 2019-W10-WE
        Ocurrió en [julio]. 2018-07
        Ocurrió a [finales de enero]. 2019-01
        Ocurrió en [marzo del año pasado]. 2018-03
        Ocurrió en [1998]. 1998
        Ocurrió en [los años ochenta]. 198
        Ocurrió en [el siglo XIX]. 18
        Creció en [el segundo trimestre de 2018]. 2018-Q2
        Ocurrió [el lunes a las 9:30 horas]. 2019-03-11T09:30
        Ocurrió a [las tres y media de la tarde del lunes]. 2019-03-11T15:30
        Ocurrió [ayer a las 11 de la noche]. 2019-03-12T23:00
        Duró [del 5 al 7 de marzo]. P3D
        Ardió durante [dos horas y media]. PT150M
        Murió [dos días] después del ataque. P2D
        Creció en [las últimas 24 horas]. PT24H
        Se reúnen [cada lunes]. XXXX-WXX-1
    """,
    "ru": """
        Это было [5 марта 2024 года]. 2024-03-05
        Это было [5-го марта]. 2019-03-05
        Это было [двадцать третьего февраля]. 2019-02-23
        Это было [03.04.2024]. 2024-04-03
        Это было [03.04.18]. 2018-04-03
        Это было во [вторник, 12 марта]. 2019-03-12
        Это было в [ночь на 5 марта]. 2019-03-04TNI
        Это было в [ночь на 1 января 2019 года]. 2018-12-31TNI
        Это было в [ночь с пятницы на субботу]. 2019-03-08TNI
        Это было в [ночь на 5 марта в 2:30]. 2019-03-05T02:30
        Это было [три дня назад]. 2019-03-10
        Это было [год назад]. 2018
        Это было [позавчера]. 2019-03-11
        Это было [вчера вечером]. 2019-03-12TEV
        Это было [утром в понедельник]. 2019-03-11TMO
        Это было в [прошлую пятницу]. 2019-03-08
        Он заявил, что в [пятницу] состоится суд. 2019-03-15
        Суд состоится [через два дня]. 2019-03-15
        Это было на [прошлой неделе]. 2019-W10
        Это было в [декабре прошлого года]. 2018-12
        Это было в [конце января]. 2019-01
        Это было [летом 2014 года]. 2014-SU
        Он работал до [2015 года]. 2015
        Он работал в [2010-2012 годах]. P3Y
        Это было в [1990-х годах]. 199
        Это было в [XIX веке]. 18
        Это было [вчера в 9:30 мск]. 2019-03-12T09:30
        Это было [вчера в 3 часа дня]. 2019-03-12T15:00
        Это было [вчера в 11 часов дня]. 2019-03-12T11:00
        Это было [12 марта около двух часов ночи]. 2019-03-12T02:00
        Это шло [с 5 по 7 марта]. P3D
        Его тушили в течение [трёх часов]. PT3H
        Его тушили [полчаса]. PT30M
        Он умер через [два дня] после взрыва. P2D
        Их выявили за [минувшие сутки]. P1D
    """,
    "uk": """
        Це сталося [5 березня 2024 року]. 2024-03-05
        Це сталося [двадцять четвертого лютого 2022 р.] 2022-02-24
        Це сталося [03.04.2024]. 2024-04-03
        Це сталося [позавчора]. 2019-03-11
        Це сталося у [п’ятницю]. 2019-03-08
        Це сталося у [пʼятницю ввечері]. 2019-03-08TEV
        Суд відбудеться у [п'ятницю]. 2019-03-15
        Це сталося в [ніч проти 5 березня]. 2019-03-04TNI
        Це сталося [вночі 5 березня]. 2019-03-05
        Це сталося [п'ять днів тому]. 2019-03-08
        Це сталося [торік]. 2018
        Це сталося [минулого тижня]. 2019-W10
        Це сталося [наприкінці лютого]. 2019-02
        Це сталося у [2014 році]. 2014
        Це сталося [восени 2017 року]. 2017-FA
        Це сталося [вчора о 9:30]. 2019-03-12T09:30
        Це сталося [вчора о п'ятій ранку]. 2019-03-12T05:00
        Це сталося [12 березня о 17 годині]. 2019-03-12T17:00
        Бій тривав [півтори години]. PT90M
        Їх виявили за [останні два тижні]. P2W
    """,
}
NO_TIMES = {
    "es": [
        "Habló Julio Iglesias en Santo Domingo.",
        "Marcharon por la Plaza de Mayo y la avenida 9 de Julio.",
        "Trabaja por la mañana.",
        "Murió un hombre de 45 años.",
        "Rescataron a las tres personas.",
        "Evacuaron a más de 2000 personas.",
    ],
    "ru": [
        "Это вредит окружающей среде и защите среды.",
        "Он умер в возрасте 84 лет.",
        "Погиб 45-летний водитель с улицы 8 Марта.",
        "Они выиграли со счетом 21:15.",
        "Эвакуированы 1985 человек.",
        "Накануне выборов он молчал.",
    ],
    "uk": ["Він помер у віці 84 років.", "Стояв лютий мороз.", "Лишилося 2000 абонентів."],
}


def read(text, language):
    return [(t.span.of(text), t.value) for t in find_times(text, WEDNESDAY, language)]


@pytest.mark.parametrize(
    ("language", "line"),
    [(code, line.strip()) for code, lines in TIMES.items() for line in lines.strip().splitlines()],
)
def test_time_is_found_and_resolved(language, line):
    marked, _, value = line.rpartition(" ")
    words = marked[marked.index("[") + 1 : marked.index("]")]
    assert read(marked.replace("[", "").replace("]", ""), language) == [(words, value)]


@pytest.mark.parametrize(
    ("language", "text"), [(code, text) for code, texts in NO_TIMES.items() for text in texts]
)
def test_names_ages_scores_and_counts_are_no_times(language, text):
    assert read(text, language) == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "Cayó el 5 de marzo. Dos días después murió."),
        ("es", "Cayó el 6 de marzo. Murió al día siguiente."),
        ("ru", "Он упал 5 марта. Через два дня он умер."),
        ("uk", "Він упав 6 березня. Наступного дня він помер."),
    ],
)
def test_a_story_counts_from_its_last_date(language, text):
    assert read(text, language)[-1][1] == "2019-03-07"


@pytest.mark.parametrize(
    ("language", "text", "english"),
    [
        ("es", "Arde desde el lunes.", "It burns since Monday."),
        ("ru", "Он горит с понедельника.", "It burns since Monday."),
        ("uk", "Це триватиме до п'ятниці.", "It will last until Friday."),
        ("es", "Cayó antes del 5 de marzo.", "It fell before 5 March."),
        ("ru", "Это шло с ноября по февраль 2004 года.", "It ran from November to February 2004."),
        ("ru", "Он работал с 2010 до 2015 года.", "He worked from 2010 to 2015."),
        ("es", "Ardió durante dos semanas.", "It burned for two weeks."),
        ("uk", "Це сталося вчора близько 15:00.", "It fell yesterday at about 3 p.m."),
    ],
)
def test_bounds_are_those_of_the_same_sentence_in_english(language, text, english):
    expected = [time.time for time in find_times(english, WEDNESDAY)]
    assert [time.time for time in find_times(text, WEDNESDAY, language)] == expected


@pytest.mark.parametrize(
    "respell",
    [str.upper, lambda text: unicodedata.normalize("NFD", text), lambda t: t.replace(" ", "\xa0")],
)
@pytest.mark.parametrize(
    ("language", "text"),
    [("es", "Fue hace veintidós días."), ("ru", "Это было прошлой зимой."), ("uk", "Цієї ночі.")],
)
def test_capitals_loose_accents_and_hard_spaces_change_nothing(language, text, respell):
    ((_, value),) = read(text, language)
    assert value
    assert [found for _, found in read(respell(text), language)] == [value]


@pytest.mark.parametrize(
    ("language", "phrase", "expected"),
    [
        ("es", "al menos 12 personas", Quantity(12, None)),
        ("es", "al menos un muerto", Quantity(1, None)),
        ("es", "más de mil vecinos", Quantity(1000, None)),
        ("es", "1.200 soldados", Quantity(1200, 1200)),
        ("es", "1,200 soldados", Quantity(1200, 1200)),
        ("es", "unas 3,5 toneladas", Quantity(3.5, 3.5, True, "tonne")),
        ("es", "0,125 litros", Quantity(0.125, 0.125, unit="litre")),
        ("es", "doscientas treinta y cinco casas", Quantity(235, 235)),
        ("es", "dos mil quinientos millones de euros", Quantity(2.5e9, 2.5e9, unit="EUR")),
        ("es", "entre veinte y treinta heridos", Quantity(20, 30)),
        ("es", "decenas de heridos", Quantity(20, 99, True)),
        ("es", "un centenar de agentes", Quantity(100, 100, True)),
        ("es", "un total de 40 casos", Quantity(40, 40)),
        ("es", "el 40 % de los votos", Quantity(40, 40, unit="%")),
        ("es", "un hombre", None),
        ("es", "el vuelo 370", None),
        ("es", "el 5 de marzo", None),
        ("ru", "не менее 12 человек", Quantity(12, None)),
        ("ru", "двое полицейских", Quantity(2, 2)),
        ("ru", "1 200 жителей", Quantity(1200, 1200)),
        ("ru", "более 1,5 тыс. гектаров", Quantity(1500, None, unit="hectare")),
        ("ru", "около двухсот пятидесяти домов", Quantity(250, 250, True)),
        ("ru", "тысячи людей", Quantity(2000, 9999, True)),
        ("ru", "более тысячи людей", Quantity(1000, None)),
        ("ru", "две тысячи людей", Quantity(2000, 2000)),
        ("ru", "от 10 до 15 человек", Quantity(10, 15)),
        ("ru", "45-летний водитель", None),
        ("ru", "2019 год", None),
        ("uk", "щонайменше п’ятеро людей", Quantity(5, None)),
        ("uk", "близько 300 мешканців", Quantity(300, 300, True)),
        ("uk", "понад 2\u00a0500 000 грн", Quantity(2.5e6, None, unit="UAH")),
        ("uk", "кілька десятків будинків", Quantity(20, 99, True)),
        ("uk", "93-я бригада", None),
    ],
)
def test_amount_of_a_phrase(language, phrase, expected):
    assert quantity_of(phrase, language) == expected


@pytest.mark.parametrize("language", TIMES)
@settings(max_examples=60)
@given(data=st.data())
def test_any_text_gives_ordered_spans_and_possible_bounds(language, data):
    grammar = grammar_of(language)
    known = sorted([*grammar.entries, *grammar.numerals, *grammar.scales])
    odd = ["0", "31", "1,5", "1 000", "0001", "2019", "9:30", "31.02.2019", "9" * 30, "\u0301"]
    common = TIMES[language].replace("[", "").replace("]", " ").split()
    words = st.sampled_from(known) | st.sampled_from(odd) | st.sampled_from(common)
    text, position = " ".join(data.draw(st.lists(words, max_size=40))), 0
    quantity_of(text, language)
    for mention in find_times(text, WEDNESDAY, language):
        assert position <= mention.span.start < mention.span.end <= len(text)
        position, time = mention.span.end, mention.time
        assert not (time.earliest_start and time.latest_end) or (
            time.earliest_start <= time.latest_end
        )
