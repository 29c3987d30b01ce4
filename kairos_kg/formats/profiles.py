"""Reads a complex event profile of the Schema Learning Corpus, which is plain text.

    Title: Move House
    Step 1 PackBoxes: The household packs. Expected event types: Movement
    Ordering: Required; Should precede Step 2

A field may start a line or follow another on the same line, and may run over several lines.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kairos_kg.formats.documents.article import MAX_CHARACTERS, too_long
from kairos_kg.model.errors import InputError
from kairos_kg.model.progress import warn
from kairos_kg.model.tree import MAX_LEVELS, MAX_STEPS

_NUMBER = r"\d{1,6}(?:\.\d{1,6})*+"
_BULLET = r"^[^\w\n]{0,40}+(?:o[ \t]+)?"
_COLON = r"\**[ \t]{0,9}:\**"
_FIELD = re.compile(
    rf"{_BULLET}(?:Sub-?)?step[ \t]+(?P<step>{_NUMBER})"
    r"(?:[.:)]?[ \t]+(?P<name>(?:(?! Expected | Ordering\b)[^:\n]){1,200}+))?:\**"
    rf"|{_BULLET}(?P<head>ID|Title|Description|Scope(?: of event)?){_COLON}"
    rf"|(?:{_BULLET}|\*{{0,2}}\b)(?P<part>Expected\s+(?:event\s+)?types?|Ordering){_COLON}"
    rf"|(?:{_BULLET}|\b)(?P<caption>Figure \d+:)",
    re.IGNORECASE | re.MULTILINE,
)
_UNNAMED = re.compile(rf"{_BULLET}Step[ \t]+{_NUMBER}[ \t]+[A-Z].*", re.MULTILINE)
_ORDERING = re.compile(
    r"\b(?:(?P<optional>optional|inferred|not required)|(?P<required>required|mandatory)"
    r"|(?P<repeatable>repeat\w*|recur\w*)|(?P<negated>not|never|cannot|\w+n['’]t)"
    r"|(?P<after>preceded by|follow(?!ed by)\w*|after)"
    r"|(?P<before>followed by|preced\w*|before|prior)"
    rf"|(?P<during>concurrent\w*|simultaneous\w*|overlap\w*|during)|(?P<step>{_NUMBER}))\b",
    re.IGNORECASE,
)
_TYPE = re.compile(r"(?:[^,;(]|\([^)]*\)?)+")


@dataclass(frozen=True)
class Ordering:
    """What a step's ordering says of one other step. It may allow more than one of the three."""

    other: str
    line: int
    before: bool
    after: bool
    during: bool


@dataclass(frozen=True)
class ProfileStep:
    number: str
    line: int
    name: str
    description: str
    types: tuple[str, ...] = ()
    ordering_text: str = ""
    orderings: tuple[Ordering, ...] = ()
    optional: bool = False
    required: bool = False
    repeatable: bool = False

    @property
    def parent(self) -> str:
        return self.number.rpartition(".")[0]


@dataclass(frozen=True)
class Profile:
    file: Path
    id: str
    title: str
    description: str
    scope: str
    steps: tuple[ProfileStep, ...]


def read_profile(text: str, file: Path) -> Profile:
    if len(text) > MAX_CHARACTERS:
        raise too_long(file)
    head: dict[str, str] = {}
    steps: dict[str, ProfileStep] = {}
    for found, value, line in _fields(text, file):
        if number := found["step"]:
            _check_number(number, steps, file, line)
            name = (found["name"] or "").strip("* \t") or value.rstrip(".")
            steps[number] = ProfileStep(number, line, name, value or name)
        elif key := (found["head"] or "").lower().partition(" ")[0]:
            if steps and key == "description":
                last = next(reversed(steps.values()))
                steps[last.number] = replace(last, description=value)
            elif key in head:
                cause = f'has a second "{found["head"]}:"; keep each profile in a file of its own'
                raise InputError(file, cause, line)
            else:
                head[key] = value
        elif not steps:
            raise InputError(file, f'"{found["part"]}:" stands before the first step', line)
        else:
            last = next(reversed(steps.values()))
            is_order = found["part"].lower() == "ordering"
            steps[last.number] = (
                _ordered(last, value, file, line) if is_order else _typed(last, value)
            )
    if not steps:
        raise InputError(file, 'has no steps; one is written as "Step 1 Name: what happens"')
    if not head.get("title"):
        raise InputError(file, 'has no title; add a line such as "Title: Move House"', 1)
    for ordering in (each for step in steps.values() for each in step.orderings):
        if ordering.other not in steps:
            cause = f"the ordering names Step {ordering.other}, which the profile does not have"
            raise InputError(file, cause, ordering.line)
    about = (head.get(key, "") for key in ("id", "title", "description", "scope"))
    return Profile(file, *about, tuple(steps.values()))  # type: ignore[call-arg, arg-type]


def _fields(text: str, file: Path) -> Iterator[tuple[re.Match[str], str, int]]:
    text = re.sub(r"[^\S\n]", " ", "\n".join(text.splitlines()))
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    fields = list(_FIELD.finditer(text))
    ends = [*(found.start() for found in fields[1:]), len(text)]
    known = {found.start() for found in fields}
    for found, end in zip(fields, ends, strict=False):
        if found["caption"]:
            continue
        if (stray := _UNNAMED.search(text, found.end(), end)) and stray.start() not in known:
            cause = 'a step needs a colon after its name, as in "Step 1 Name: what happens"'
            raise InputError(file, cause, bisect_right(starts, stray.start()))
        value = " ".join(text[found.end() : end].split()).strip("*•- ")
        yield found, value, bisect_right(starts, found.end() - 1)


def _check_number(number: str, steps: dict[str, ProfileStep], file: Path, line: int) -> None:
    parent = number.rpartition(".")[0]
    if number in steps:
        raise InputError(file, f"Step {number} is already on line {steps[number].line}", line)
    if parent and parent not in steps:
        raise InputError(
            file, f"Step {number} is a substep, but no Step {parent} is above it", line
        )
    if len(steps) >= MAX_STEPS or number.count(".") + 2 > MAX_LEVELS:
        cause = f"is past the limit of {MAX_STEPS:,} steps, {MAX_LEVELS} levels deep"
        raise InputError(file, cause, line)


def _typed(step: ProfileStep, text: str) -> ProfileStep:
    names = (name.strip(" .") for name in _TYPE.findall(text))
    return replace(step, types=(*step.types, *filter(None, names)))


def _ordered(step: ProfileStep, text: str, file: Path, line: int) -> ProfileStep:
    flags, orderings = set[str](), list(step.orderings)
    for clause in filter(str.strip, re.split(r";|\.(?: |$)", text)):
        words = [(found.lastgroup or "", found[0]) for found in _ORDERING.finditer(clause)]
        kinds = {kind for kind, _ in words}
        found = list(_orderings(words, line))
        flags |= kinds if "negated" not in kinds else set()
        names_steps = bool(kinds & {"before", "after", "during", "step"})
        if not kinds or "negated" in kinds or (names_steps and not found):
            warn(f'{file}:{line}: "{clause.strip()}" is not understood, and is kept as a comment')
        else:
            orderings += found
    if {"optional", "required"} <= flags:
        raise InputError(file, f"Step {step.number} is said to be both optional and required", line)
    marks = dict.fromkeys(flags & {"optional", "required", "repeatable"}, True)
    said = "; ".join(filter(None, (step.ordering_text, text)))
    return replace(step, ordering_text=said, orderings=tuple(orderings), **marks)  # type: ignore[arg-type]


def _orderings(words: list[tuple[str, str]], line: int) -> Iterator[Ordering]:
    """The verbs before a run of step numbers hold for each of them."""
    verbs, previous = set[str](), ""
    for kind, word in words:
        if kind in ("before", "after", "during"):
            verbs = {kind} if previous == "step" else verbs | {kind}
        elif kind == "step" and verbs:
            yield Ordering(word, line, "before" in verbs, "after" in verbs, "during" in verbs)
        previous = kind
