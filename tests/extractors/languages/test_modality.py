"""A sentence's code, then the sentence, with a mark on each event that is checked."""

import re

import pytest

from kairos_kg.model.parts import Modality

MARKS = {"+": None, "-": Modality.NEGATED, "?": Modality.HEDGED, ">": Modality.IRREALIS}
SENTENCES = """
es No hubo -heridos en el +ataque.
es Nadie -murió en el +incendio.
es El +ataque no causó -daños.
es La +protesta terminó sin -detenciones.
es No solo +atacaron la base, sino que también +quemaron dos camiones.
es El presidente no ha -dimitido.
es No menos de diez personas +murieron.
es Ningún pasajero resultó -herido.
es Sin embargo, los manifestantes +bloquearon la carretera.
es La +explosión, que no dejó víctimas, +destruyó una casa.
es Los equipos no lograron -rescatar a los mineros.
es La policía evitó el -atentado.
es El gobierno planea >evacuar la zona.
es Los rebeldes van a >atacar la capital.
es Los acusados serán >juzgados en mayo.
es Los detenidos habrían ?comprado las armas en Polonia.
es Presuntamente, el hombre ?robó un banco.
ru При +пожаре никто не -пострадал.
ru -Взрыва не было.
ru В результате +взрыва жертв и -разрушений нет.
ru Боевики не только +атаковали базу, но и +сожгли два грузовика.
ru +Погибли не менее десяти человек.
ru Ни один пассажир не был -ранен.
ru Тем не менее протестующие +перекрыли дорогу.
ru Спасателям не удалось -спасти шахтёров.
ru Он не -стрелял и не -убивал.
ru +Обстрел не прекратился.
ru Бои шли, пока город не +сдался.
ru Преступник пока не -задержан.
ru Власти планируют >эвакуировать город.
ru Если дамбу прорвёт, река >затопит село.
ru Самолёт мог ?упасть в море.
ru Мужчина, предположительно, ?ограбил банк.
uk Ніхто не -загинув.
uk -Руйнувань немає.
uk Внаслідок +обстрілу -пошкоджень не зафіксовано.
uk Бойовики не лише +атакували базу, а й +спалили дві вантажівки.
uk +Загинули не менше десяти людей.
uk Жоден пасажир не -постраждав.
uk Поліція запобігла -теракту.
uk Місто було +обстріляне бойовиками.
uk Мешканців >евакуюватимуть завтра.
uk Затримані нібито ?купили зброю в Польщі.
"""


@pytest.mark.parametrize("line", SENTENCES.strip().splitlines())
def test_only_what_is_denied_planned_or_doubted_is_marked(extract, event, line):
    code, marked = line.split(" ", 1)
    evidence = extract(code, re.sub(r"[-+?>](?=\w)", "", marked))
    for mark, word in re.findall(r"([-+?>])(\w+)", marked):
        mention = event(evidence, word)
        assert mention.modality == ((MARKS[mark],) if MARKS[mark] else ()), word
        assert mark in "?>" or (mention.factuality > 0) == (mark == "+")
