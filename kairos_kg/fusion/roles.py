"""Names a mention's arguments by the roles of its type."""

import re
from dataclasses import dataclass
from functools import cache

from kairos_kg.fusion.event_types import OCCURRENCE, SLOT
from kairos_kg.fusion.sources import CaseMention
from kairos_kg.model.evidence import ArgumentMention
from kairos_kg.model.parts import role_words, slot_of
from kairos_kg.model.types import TypeDefinition

_PROPBANK = re.compile(r"(?:[RC]-)?ARG(?:(\d)|M-(\w+))")
_NUMBERED = re.compile(r"A\d")
_PREPOSITION = re.compile(
    r"about|against|at|by|for|from|in(?:to)?|near|off?|on|over|through|to|with"
)


@dataclass(frozen=True)
class _Layout:
    """Where a template puts each role: before its verb, right after it, or after a preposition."""

    subject: str = ""
    object: str = ""
    after: tuple[tuple[str, str], ...] = ()


def role_names(mention: CaseMention, definition: TypeDefinition | None) -> tuple[str, ...]:
    """One name for each argument. One that the type has no role for keeps its PropBank slot."""
    own = definition if definition and definition.qnode != OCCURRENCE else None
    return tuple(
        (own and _role(argument, mention, own)) or _slot_name(argument.name)
        for argument in mention.event.arguments
    )


def role_in_slot(slot: str, definition: TypeDefinition | None) -> str:
    roles = definition.roles if definition and definition.qnode != OCCURRENCE else ()
    plain = slot if _NUMBERED.fullmatch(slot) else f"AM_{slot}"
    return next((role.name for role in roles if slot_of(role.name) == slot), plain)


def _slot_name(label: str) -> str:
    """ARG0 and ARGM-LOC as XPO spells them: A0 and AM_loc."""
    if found := _PROPBANK.fullmatch(label):
        return f"A{found[1]}" if found[1] else f"AM_{found[2].lower()}"
    return label


def _role(argument: ArgumentMention, mention: CaseMention, definition: TypeDefinition) -> str:
    slot = slot_of(_slot_name(argument.name))
    by_slot = {slot_of(role.name): role.name for role in reversed(definition.roles)}
    if not _PROPBANK.fullmatch(argument.name):
        return by_slot.get(slot) or _annotated_role(argument.name, definition)
    if slot == "tmp":
        return ""
    if mention.event.roleset in definition.rolesets[:1] or (slot == "loc" and slot in by_slot):
        return by_slot.get(slot, "")
    # The numbers of one roleset mean little in another, so go by where the template has each role.
    layout = _layout(definition)
    opening = mention.source.words(argument.span).lower().partition(" ")[0]
    if slot not in ("A0", "A1") and (role := dict(layout.after).get(opening)):
        return role
    if definition.rolesets and slot in ("A0", "A1") and slot in by_slot:
        return by_slot[slot]
    if slot == "A0":
        # The subject of "<A1> died" is not the one who killed.
        taken = slot_of(layout.subject) == "A1" and "A1" in mention.slots
        return "" if taken else layout.subject or by_slot.get(slot, "")
    if slot == "A1":
        return (
            layout.object or by_slot.get(slot) or ("" if "A0" in mention.slots else layout.subject)
        )
    return "" if _NUMBERED.fullmatch(slot) else by_slot.get(slot, "")


def _annotated_role(name: str, definition: TypeDefinition) -> str:
    """The role that an annotation's name, such as "Victim", stands for."""
    wanted = name.lower()
    for role in definition.roles:
        ldc_names = {each.rpartition("/")[2].lower() for each in role.ldc_roles}
        if wanted in ldc_names or wanted in role_words(role.name).split():
            return role.name
    return ""


@cache
def _layout(definition: TypeDefinition) -> _Layout:
    known = {role.name.lower(): role.name for role in definition.roles}
    pieces = SLOT.split(definition.template)
    subject, direct, after = "", "", []
    for position, (words, slot) in enumerate(zip(pieces[::2], pieces[1::2], strict=False)):
        role, last = known.get(slot.lower(), slot), ["", *words.lower().split()][-1]
        if _PREPOSITION.fullmatch(last):
            after.append((last, role))
        if position == 0 and not last:
            subject = role
        elif position == bool(subject) and slot_of(role) != "loc":
            direct = role
    passive = re.match(r"\s*<[^<>]+>\s+(?:was|were|is|are)\s+(?!\w+ing\b)", definition.template)
    if passive:
        return _Layout(dict(after).get("by", ""), subject, tuple(reversed(after)))
    return _Layout(subject, direct, tuple(reversed(after)))
