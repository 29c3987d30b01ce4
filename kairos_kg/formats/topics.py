"""Reads a user's topics: each a line that ends with a colon, over templates that have an X.

>>> parse_topics("Blame:\\n  X caused the crash  # who?\\nX people died", "topics")[1]
Topic(name='Blame', template='X people died')
"""

import re
import unicodedata
from pathlib import Path

from kairos_kg.formats.documents.article import text_of
from kairos_kg.formats.files import read_bytes
from kairos_kg.model.claims import Topic
from kairos_kg.model.errors import InputError

MAX_TEMPLATES = 500
MAX_LINE = 300


def read_topics(path: Path) -> tuple[Topic, ...]:
    return parse_topics(text_of(read_bytes(path), path), str(path))


def parse_topics(text: str, file: str) -> tuple[Topic, ...]:
    """A template above the first topic is a topic of its own."""
    topics: dict[Topic, None] = {}
    name, empty = "", 0
    for number, written in enumerate(re.split(r"\r\n?|\n", text), 1):
        uncommented = re.split(r"(?:^|\s)#", written, maxsplit=1)[0]
        line = " ".join(unicodedata.normalize("NFC", uncommented).split())
        if len(line) > MAX_LINE:
            raise InputError(file, f"a line has at most {MAX_LINE} characters", number)
        if line.endswith(":"):
            if empty:
                break
            name, empty = line.rstrip(" :"), number
        elif line:
            if len(re.findall(r"\bX\b", line)) != 1 or " " not in line:
                cause = 'a template is a sentence with one capital X, as in "X caused the fire"'
                raise InputError(file, f"{cause}, and a topic ends with a colon", number)
            topics[Topic(name or line, line)], empty = None, 0
        if len(topics) > MAX_TEMPLATES:
            raise InputError(file, f"has more than the limit of {MAX_TEMPLATES} templates", number)
    if empty:
        raise InputError(file, f'the topic "{name}" has no template under it', empty)
    if not topics:
        raise InputError(file, 'has no template, such as "X caused the fire"')
    return tuple(topics)
