"""Damage that keeps enough of a file's structure to get past its first checks."""

import copy
import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

_WORDS = (
    *(
        "",
        " ",
        "\0",
        "\t",
        "\n",
        "\u2028",
        "\ufeff",
        "\x1b[2J",
        "\uffff",
        "İ",
        "ß",
        "🔥",
        "e\u0301",
    ),
    *("0", "-1", "1.5", "1e999", "nan", "inf", "٣", "²", "9" * 20, "9" * 5000, "00", "1-", "1;2"),
    *("0001-01-01T00:00:00+14:00", "9998-12-31T23:59:59-12:00", "2019-02-30", "2019-13-xx", "xxxx"),
    *("2020-01-01T00:00:00Z", "0001", "P1Y", "PT", "P99999999999D", "none", "true", "xor"),
    *("Q0", "wd:", "wd:Q79030196", "a|b", "http://[", "x:y z", "%", "#", "/", ".", "..", "~2"),
    *("<", ">", "&", '"', "\\", "{0}", "(", ")", "[", "]", "*", "?", ":", "=", ",", "x" * 300),
)
_VALUES: tuple[object, ...] = (
    None,
    True,
    False,
    0,
    -1,
    2,
    0.5,
    1e308,
    10**400,
    float("nan"),
    [],
    {},
    [[]],
    [{}],
)
_TOKEN = re.compile(r"\w+|\s+|.")
_STRETCH = 30_000  # enough for a quadratic pattern to take seconds


def mutated_json(dice: Random, text: str) -> bytes:
    """JSON Lines are taken as a list of documents."""
    documents = [json.loads(line) for line in text.splitlines()] if _is_lines(text) else None
    root = documents or [json.loads(text)]
    for _ in range(dice.choice((1, 1, 2, 3, 6))):
        if places := list(_places(root)):
            _change(dice, places)
    written = "\n".join(map(json.dumps, root))
    return mutated_text(dice, written) if dice.random() < 0.05 else written.encode()


def _is_lines(text: str) -> bool:
    return text.partition("\n")[0].endswith("}")


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _change(dice: Random, places: list[tuple[Any, Any]]) -> None:
    (holder, key), (other, other_key) = dice.choice(places), dice.choice(places)
    value, borrowed = holder[key], copy.deepcopy(other[other_key])
    # An id in the place of another makes cycles, second parents and repeated ids.
    ids = [each[name] for each, name in places if name in ("@id", "id")]
    match dice.randrange(10):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(dice.choice(_VALUES))
        case 2:
            holder[key] = dice.choice(_WORDS)
        case 3 | 4 if ids and isinstance(value, str):
            holder[key] = copy.deepcopy(dice.choice(ids))
        case 5:
            holder[key] = dice.choice([[value], [value, borrowed], {"@id": value}])
        case 6 if isinstance(holder, list):
            holder.insert(key, copy.deepcopy(value))
        case 6 | 7 if isinstance(holder, dict) and isinstance(other_key, str):
            holder[other_key] = dice.choice([borrowed, copy.deepcopy(value)])
        case 8 if isinstance(value, str):
            holder[key] = _with_token_changed(dice, value)
        case 8 if isinstance(value, int):
            holder[key] = value + dice.randint(-3, 3)
        case _:
            holder[key] = borrowed


def mutated_text(dice: Random, text: str) -> bytes:
    """Changes lines and tokens, which is the structure of XML and Turtle too, and then bytes."""
    for _ in range(dice.choice((1, 1, 2, 3))):
        text = (_with_line_changed if dice.random() < 0.3 else _with_token_changed)(dice, text)
    data = text.encode(dice.choice(["utf-8"] * 20 + ["utf-8-sig", "utf-16", "utf-16-be"]))
    at = dice.randrange(len(data) + 1)
    return dice.choice([data] * 20 + [data[:at], data[:at] + dice.randbytes(1) + data[at + 1 :]])


def _with_line_changed(dice: Random, text: str) -> str:
    lines = text.split("\n")
    line = dice.choice(lines)
    if dice.random() < 0.6:
        lines.remove(line)
    if dice.random() < 0.7:
        lines.insert(dice.randint(0, len(lines)), line)
    return "\n".join(lines)


def _with_token_changed(dice: Random, text: str) -> str:
    tokens = _TOKEN.findall(text) or [""]
    token = tokens[at := dice.randrange(len(tokens))]
    alike = [each for each in tokens if each[:1] == token[:1] or each.isdigit() & token.isdigit()]
    word = dice.choice(_WORDS)
    stretched = (unit := dice.choice([token, word, token + " "]) or " ") * (_STRETCH // len(unit))
    choices = ["", word, token + word, dice.choice(tokens), dice.choice(alike), stretched]
    (tokens[at],) = dice.choices(choices, [6, 8, 4, 6, 12, 1])
    return "".join(tokens)
