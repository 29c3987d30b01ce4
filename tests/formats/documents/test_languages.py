import datetime

import pytest

from kairos_kg.formats.documents.dates import dateline, parse_date
from kairos_kg.formats.documents.language import language_of

MARCH_4 = datetime.date(2024, 3, 4)
BODIES = {
    "es": "Una bomba estalló junto al mercado de la ciudad y mató a doce personas el lunes.",
    "ru": "В понедельник у городского рынка взорвалась бомба, погибли двенадцать человек.",
    "uk": "У понеділок біля міського ринку вибухнула бомба, загинули дванадцять людей.",
    "en": "A bomb went off beside the market on Monday and killed twelve people who were there.",
}
TEXTS = {
    "ru": [
        "Взрыв в Киеве",
        "Пожар на складе",
        "Никто не пострадал.",
        "Полиция задержала мужчину",
        "ПОГИБЛИ ПЯТЬ ЧЕЛОВЕК",
        "Протест у парламента",
        "Boeing 737 упал под Ростовом",
        "Мэр ответил по-украински: «Ми відбудуємо все, що вони зруйнували, і місто житиме далі».",
        "Посол написал в сети: “They have said that this was not the end and that it would go on”.",
    ],
    "uk": [
        "Вибух у Києві",
        "Пожежа на складі",
        "Ніхто не постраждав.",
        "Загинули двоє людей",
        "ЗАГИНУЛИ П’ЯТЬ ЛЮДЕЙ",
        "Сталася пожежа",
        "Свідок розповів журналістам російською: «Мы услышали взрыв и сразу выбежали на улицу».",
    ],
    "es": [
        "Explosión en Madrid",
        "No hubo heridos.",
        "Mueren doce en un atentado",
        "La policía detiene a dos sospechosos",
        "INCENDIO FORESTAL OBLIGA A EVACUAR EL PUEBLO",
        "¿Qué pasó?",
        'El embajador escribió en su cuenta: "They have said that this was not the end of it".',
    ],
    "en": [
        "The mayor said that they would rebuild: «Ми відбудуємо все, що вони зруйнували, до зими».",
        'She told the crowd, "No nos vamos a rendir, porque la ciudad es de todos y del pueblo".',
    ],
    "bg": ["Полицията задържа двама мъже след взрива, който избухна във вторник край пазара."],
    "be": ["У панядзелак каля гарадскога рынку выбухнула бомба, загінулі дванаццаць чалавек."],
    "sr": ["Полиција је ухапсила двојицу мушкараца после експлозије која се догодила у уторак."],
    "pt": [
        "A polícia deteve dois homens depois da explosão que ocorreu na terça-feira no mercado."
    ],
    "it": ["La polizia ha arrestato due uomini dopo l'esplosione avvenuta martedì al mercato."],
    "ca": ["La policia ha detingut dos homes després de l'explosió que hi va haver dimarts."],
}


@pytest.mark.parametrize(("code", "text"), [(c, t) for c, texts in TEXTS.items() for t in texts])
def test_language_is_that_of_the_writer_even_in_a_few_words(code, text):
    assert language_of(text) == code


@pytest.mark.parametrize(
    "headline",
    ["Los Angeles fire spreads", "El Salvador quake kills nine", "Maduro visits Ciudad del Este"],
)
def test_spanish_names_make_no_headline_spanish(headline):
    assert language_of(headline) in {"en", ""}


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("es", "Lunes, 4 de marzo de 2024"),
        ("es", "Publicado el 4 de marzo del 2024 a las 10:15 h"),
        ("es", "Actualizado: 9 de marzo de 2024\nPublicado: 4 mar. 2024"),
        ("es", "CIUDAD DE MÉXICO, 4 de marzo de 2024 (EFE).- Hubo un incendio."),
        ("es", "04/03/2024"),
        ("ru", "4 марта 2024 года"),
        ("ru", "10:15, 4 марта 2024"),
        ("ru", "Опубликовано: 4 марта 2024 г., 10:15 мск"),
        ("ru", "МОСКВА, 4 марта 2024. /ТАСС/. Произошёл пожар."),
        ("ru", "04.03.2024 10:15"),
        ("uk", "Понеділок, 4 березня 2024 р."),
        ("uk", "КИЇВ, 4 березня 2024 року — Сталася пожежа."),
        ("uk", "4 БЕРЕЗНЯ 2024, 10:15"),
    ],
)
def test_date_line_is_read(code, line):
    assert dateline(f"{line}\n\n{BODIES[code]}") == (MARCH_4, "")


@pytest.mark.parametrize(
    "sentence",
    [
        "Как сообщили в полиции, 4 марта 2024 года.",
        "4 марта 2024 года в городе произошёл взрыв.",
        "El 4 de marzo de 2024 estalló una bomba.",
    ],
)
def test_date_in_a_sentence_is_no_date_line(sentence):
    assert dateline(sentence) == (None, "")


def test_english_date_in_numbers_stays_in_doubt():
    date, doubt = dateline(f"04/03/2024\n\n{BODIES['en']}")
    assert date is None
    assert "its day or its month first" in doubt


def test_metadata_may_name_the_month_in_any_of_the_languages():
    written = ["1.º de septiembre de 2023", "1 сентября 2023 г.", "1 вересня 2023"]
    assert {parse_date(each) for each in written} == {datetime.date(2023, 9, 1)}
