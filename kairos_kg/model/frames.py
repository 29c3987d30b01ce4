"""SemLink's three mappings. Each comes from a file of its own, and a query joins them.

A class is VerbNet's number without subclasses, on which the three files do not agree.
"""

from dataclasses import dataclass
from typing import Annotated

from kairos_kg.model.mapping import Resource
from kairos_kg.model.vocabulary import K


@dataclass(frozen=True, order=True)
class SlotLink(Resource):
    """A PropBank slot, such as ARG0, and the VerbNet role that it is."""

    slot: Annotated[str, K.linkedSlot]
    thematic_role: str


@dataclass(frozen=True, order=True)
class RolesetLink(Resource):
    """A PropBank roleset, and a verb of a VerbNet class that it is, such as "10.5-abduct"."""

    roleset: Annotated[str, K.linkedRoleset]
    verb_class: str
    member: Annotated[str, K.linkedMember]
    slots: Annotated[tuple[SlotLink, ...], K.slotLink] = ()


@dataclass(frozen=True, order=True)
class FrameLink(Resource):
    """A verb of a VerbNet class, and the FrameNet frames that it evokes."""

    member: Annotated[str, K.evokingMember]
    frames: Annotated[tuple[str, ...], K.frame]


@dataclass(frozen=True, order=True)
class ElementLink(Resource):
    """A role of a VerbNet class, and the element that it is in a frame."""

    verb_class: str
    frame: Annotated[str, K.elementOf]
    thematic_role: str
    frame_element: str


SemLink = RolesetLink | FrameLink | ElementLink
