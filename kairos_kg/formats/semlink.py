"""Reads SemLink's mappings: PropBank to VerbNet, VerbNet to FrameNet, and their roles."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kairos_kg.formats.files import json_text, parse_json, plain_json, read_bytes
from kairos_kg.model.errors import InputError
from kairos_kg.model.frames import ElementLink, FrameLink, RolesetLink, SemLink, SlotLink

_HEAD = 4096
_ROLE_MAPPING = "verbnetRoles-framenetFEs_RoleMappingData"
_CLASS = re.compile(r"(\d+(?:\.\d+)*)(?:-\d+)*")
_MEMBER = re.compile(rf"{_CLASS.pattern}-([^\W\d][\w'-]*)")
_ROLESET = re.compile(r"([^\W\d][\w'-]*)\.(?:\d+|LV)")
_OPENING = re.compile(
    rf'\s*\{{\s*"(?:{_ROLESET.pattern}"\s*:|{_MEMBER.pattern}"\s*:)'
    rf"|\s*(?:<[?!][^<]*)*<(?:!DOCTYPE\s+)?{_ROLE_MAPPING}"
)


def is_semlink(path: Path) -> bool:
    """By its first key or its root element, so that a damaged one is refused as what it is."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    return bool(_OPENING.match(plain_json(_opening(head))))


def semlink_files(folder: Path) -> list[Path]:
    """The mappings in a copy of SemLink's repository, whose other files are no documents."""
    mappings = [each for each in sorted(folder.glob("instances/*.json")) if is_semlink(each)]
    roles = sorted(folder.glob("other_resources/*.txt")) if mappings else []
    return [*mappings, *filter(is_semlink, roles)]


def _opening(data: bytes) -> str:
    return data[:_HEAD].decode(json.detect_encoding(data), "replace")


def read_semlink(path: Path) -> list[SemLink]:
    """The links of any one of the three files, in an order that does not depend on the file's."""
    data = read_bytes(path)
    if _opening(data).lstrip().startswith("<"):
        return [*sorted(set(_element_links(data, path)))]
    mapping, *more = parse_json(json_text(data, path), path)
    if more:
        raise InputError(path, "has more after its first JSON value; a SemLink file is one object")
    if _ROLESET.fullmatch(next(iter(mapping))):
        return [*sorted(set(_roleset_links(mapping, path)))]
    return [*sorted(_frame_links(mapping, path))]


def _roleset_links(mapping: dict[str, Any], path: Path) -> Iterator[RolesetLink]:
    for roleset, classes in mapping.items():
        verb = _parts(_ROLESET, roleset, path, 'a roleset such as "abduct.01"')[1]
        if not isinstance(classes, dict) or not all(map(_is_role_map, classes.values())):
            example = '{"10.5": {"ARG0": "agent"}}'
            raise InputError(path, f'"{roleset}" must map classes to roles, as in {example}')
        for name, roles in classes.items():
            number = _class_number(name, path)
            named = ((slot.strip().upper(), role.strip().lower()) for slot, role in roles.items())
            slots = (SlotLink(slot, role) for slot, role in named if role and slot[:3] == "ARG")
            yield RolesetLink(roleset, number, f"{number}-{verb}", tuple(sorted(slots)))


def _is_role_map(roles: Any) -> bool:
    return isinstance(roles, dict) and all(isinstance(role, str) for role in roles.values())


def _frame_links(mapping: dict[str, Any], path: Path) -> list[FrameLink]:
    evoked: dict[str, set[str]] = defaultdict(set)
    for member, frames in mapping.items():
        parts = _parts(_MEMBER, member, path, 'a class and verb such as "10.5-abduct"')
        if not isinstance(frames, list) or not all(isinstance(each, str) for each in frames):
            raise InputError(path, f'"{member}" must list frames, as in ["Kidnapping"]')
        evoked[f"{parts[1]}-{parts[2]}"].update(filter(None, map(str.strip, frames)))
    return [FrameLink(member, tuple(sorted(own))) for member, own in evoked.items() if own]


def _element_links(data: bytes, path: Path) -> Iterator[ElementLink]:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(json_text(data, path).lstrip())
    except DefusedXmlException as error:
        raise InputError(path, "declares XML entities, which are refused; remove them") from error
    except ElementTree.ParseError as error:
        raise InputError(path, f"is broken XML: {error}", error.position[0]) from error
    for entry in root.iter("vncls"):
        for role in entry.iter("role"):
            given = entry.attrib | role.attrib
            for name in sorted({"class", "fnframe", "fnrole", "vnrole"} - given.keys()):
                raise InputError(path, f'a role of the class {given.get("class")} lacks "{name}"')
            if given["fnrole"] and given["vnrole"]:
                number = _class_number(given["class"], path)
                yield ElementLink(
                    number, given["fnframe"], given["vnrole"].lower(), given["fnrole"]
                )


def _class_number(name: str, path: Path) -> str:
    return _parts(_CLASS, name, path, 'a VerbNet class such as "42.1-1"')[1]


def _parts(form: re.Pattern[str], text: str, path: Path, expected: str) -> re.Match[str]:
    if not (found := form.fullmatch(text)):
        raise InputError(path, f'"{text}" is not {expected}')
    return found
