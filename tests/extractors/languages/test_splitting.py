import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kairos_extractors.text.segmentation import segment


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("es", ["¿Qué pasó?", "«¡Fuera!» —gritó el Sr. Gómez en EE. UU.", "El jefe llegó tarde."]),
        ("es", ["Lima, 3 mar (EFE).-", "Llegó a las 3 p. m. con J. Ruiz."]),
        ("ru", ["«Победа!» — сказал В.Путин в г. Туле в 2019 г.", "Он живёт на ул. Мира."]),
        ("ru", ["Ущерб — 5 млн руб., т.е. половина.", "— Нет, — ответил он."]),
        ("uk", ["Це на вул. Шевченка у м. Львів.", "Т. Шевченко жив у 1840 р. в Києві."]),
    ],
)
def test_sentences_survive_abbreviations_initials_and_dashes(code, sentences):
    text = " ".join(sentences)
    segments = segment(text, code)
    assert [text[slice(*segments.span(each))] for each in segments.sentences] == sentences


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("es", "¡Dáselo al jefe del 3,5%!", "¡ Dáselo al jefe del 3,5 % !"),
        (
            "ru",
            "из-за 20-летнего Су-24 в Нью-Йорке 10-15",
            "из-за 20-летнего Су-24 в Нью-Йорке 10 - 15",
        ),
        ("uk", "п’ять об'єктів імʼя «Київ»", "п’ять об'єктів імʼя « Київ »"),
    ],
)
def test_a_word_keeps_its_clitics_hyphens_and_apostrophes(code, text, words):
    assert segment(text, code).words == tuple(words.split())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(["es", "ru", "uk"]), st.text("аБіїéÑ¿«»—-'’.,!1 \n\u0301", max_size=60))
def test_every_visible_character_is_in_one_word(code, text):
    segments = segment(text, code)
    assert "".join(segments.words) == "".join(text.split())
    assert [word for each in segments.sentences for word in each] == [*range(len(segments.words))]
