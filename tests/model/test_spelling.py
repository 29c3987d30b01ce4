import random
from itertools import combinations

import pytest

from kairos_kg.model.spelling import name_key, plain, same_name, similarity

ONE_NAME = """
Kyiv, Kiev, Київ, Киев, Киеве, Києві, Киевом
Zelensky, Zelenski, Zelenskyy, Zelenskiy, Зеленский, Зеленского, Зеленський, Зеленським
Kharkiv, Járkov, Kharkov, Харків, Харькове, Харкові
Kherson, Jersón, Херсоні
Luhansk, Lugansk, Луганська
Odesa, Odessa, Одессе, Одесою
Putin, Путина, Путіним, Путиным
Biden, Байдена
Trump, Трампом
Johnson, Джонсону
Mohammed, Muhammad, Mohamed
al-Qaeda, Al Qaida, Аль-Каида
Ibrahim, Ибрагим, Ибрагимом
Zaporizhzhia, Zaporizhia, Запоріжжі
Mariupol, Mariúpol, Мариуполе
Sergei Lavrov, Sergey Lavrov, Serguéi Lavrov, Сергея Лаврова
Donetsk, Донецке, Донецьку
Washington, Вашингтоне
Iraq, Irak, Ираке
"""
TWO_NAMES = """
Iran Iraq, Austria Australia, Niger Nigeria, Slovakia Slovenia, Mali Malawi, Ireland Iceland
Gambia Zambia, India Indiana, Maria Mario, Daniel Daniela, Tim Tom, Kent Kant, Biden Baden
Oman Amman, Iran Oran, Paris Perez, Иран Ирак, Австрии Australia, Obama Osama, MH17 MH370
Hamas Hama, China Ghana, Guinea Guyana, Russia Prussia, Sudan Sweden, Chad Chan, 1991 191
"""


@pytest.mark.parametrize("line", ONE_NAME.strip().splitlines())
def test_spellings_of_one_name_share_a_key_and_are_alike(line):
    usual, *others = line.split(", ")
    assert [each for each in others if not same_name(usual, each)] == []
    assert {name_key(each) for each in others} == {name_key(usual)}


def test_names_that_only_look_alike_stay_apart():
    pairs = [pair.split() for pair in TWO_NAMES.strip().replace("\n", ", ").split(", ")]
    assert [pair for pair in pairs if same_name(*pair)] == []


def test_every_word_must_agree():
    assert not same_name("North Korea", "South Korea")
    assert not same_name("Zelensky", "Volodymyr Zelensky")
    assert same_name("Abdul Rahman", "Abdulrahman")


def test_a_script_that_is_not_transliterated_is_compared_as_written():
    assert plain("東京") == "東京"
    assert similarity("東京", "東京") == 1
    assert not same_name("東京", "北京")


def test_similarity_is_symmetric_and_bounded_on_any_text():
    chance = random.Random(0)
    texts = ["".join(chance.choices("aeiykhjmv киевомьї'.-7é", k=size % 9)) for size in range(60)]
    for one, other in combinations(texts, 2):
        assert 0 <= similarity(one, other) == similarity(other, one) <= 1
        assert isinstance(name_key(one), str)
