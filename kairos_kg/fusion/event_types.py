"""The loaded event types, arranged for comparing with mentions."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kairos_kg.encoders.sentences import SentenceEncoder, Vectors
from kairos_kg.encoders.vectors import library_vectors
from kairos_kg.fusion.sources import roleset_word
from kairos_kg.model.names import type_iri
from kairos_kg.model.parts import role_words
from kairos_kg.model.stems import stems
from kairos_kg.model.types import Kind
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import TYPES, Content
from kairos_kg.store.draft import Draft
from kairos_kg.store.types import TypeIndex, TypeLabel, remembered

OCCURRENCE = type_iri("Q1190554")
SLOT = re.compile(r"<([^<>]+)>")
# XPO's templates hold these where the wording is still to be written.
_PLACEHOLDER = re.compile(r"\(?PREPOSITION\)?")
# LDC's tagsets of different years name some categories differently. XPO mixes them.
_RENAMED = {
    "InitiateJudicialProcess.ChargeIndict": "ChargeIndict",
    "InitiateJudicialProcess.TrialHearing": "TrialHearing",
    "Investigate.InvestigateCrime": "InvestigateCrime",
    "JudicialConsequences.Convict": "Convict",
}
_SHORT_LIST = 1000
Rows = dict[str, list[int]]


@dataclass(frozen=True)
class EventTypes:
    """Every table is indexed by, or lists, positions in `labels`.

    `glosses` are the vectors of each type's name, definition and template together. `verbs` are
    the words with which its template names the event, and `by_verb` is keyed by their first stem.
    `shortlisted` come from a file of chosen types, as opposed to an inventory of thousands,
    and `teams` are those of them that are not built in.
    `catch_alls` are mapped to an LDC type whose last level is Unspecified.
    """

    labels: list[TypeLabel]
    names: Vectors
    glosses: Vectors
    verbs: Vectors
    shortlisted: list[int]
    teams: set[int]
    catch_alls: set[int]
    by_roleset: Rows
    by_sense_word: Rows
    by_name: Rows
    by_verb: Rows
    by_category: Rows


def event_types(draft: Draft, encoder: SentenceEncoder) -> EventTypes:
    known: dict[object, EventTypes] = remembered(draft, "event types")
    if (key := (encoder.fingerprint, *draft.entries(Content.TYPE_SOURCE))) not in known:
        known[key] = _arranged(draft, encoder)
    return known[key]


def _arranged(draft: Draft, encoder: SentenceEncoder) -> EventTypes:
    labels = TypeIndex(draft).labels(Kind.EVENT)
    row = {label.qnode: number for number, label in enumerate(labels)}
    templates: dict[str, str] = {}
    listed: dict[str, bool] = {}  # whether it first came from a file of the user's
    for source in sorted(draft.entries(Content.TYPE_SOURCE), key=lambda entry: entry.sequence):
        found = draft.select("fusion-templates", source.iri)
        templates |= {each["type"]: each["template"] for each in found if "template" in each}
        if len(found) <= _SHORT_LIST:
            listed = {each["type"]: bool(source.origin) for each in found} | listed
    keys = [(row[Iri(each["type"])], each) for each in draft.select("fusion-type-keys", TYPES)]
    rolesets = [(number, each["roleset"]) for number, each in keys if "roleset" in each]
    verbs = [template_verb(templates.get(label.qnode, "")) or label.name for label in labels]
    glosses = [_gloss(label, templates.get(label.qnode, "")) for label in labels]
    vectors = encoder.encode(
        [*(label.name for label in labels), *glosses, *verbs], library_vectors()
    )
    name_vectors, gloss_vectors, verb_vectors = vectors.reshape(3, len(labels), -1)
    return EventTypes(
        labels,
        name_vectors,
        gloss_vectors,
        verb_vectors,
        shortlisted=[number for number, label in enumerate(labels) if label.qnode in listed],
        teams={number for number, label in enumerate(labels) if listed.get(label.qnode)},
        catch_alls={n for n, each in keys if each.get("ldc", "").endswith(".Unspecified")},
        by_roleset=_rows(rolesets),
        by_sense_word=_rows((n, roleset_word(roleset)) for n, roleset in rolesets),
        by_name=_rows((n, " ".join(stems(label.name))) for n, label in enumerate(labels)),
        by_verb=_rows((n, first) for n, verb in enumerate(verbs) for first in stems(verb)[:1]),
        by_category=_rows((n, ldc_category(each["ldc"])) for n, each in keys if "ldc" in each),
    )


def ldc_category(ldc_type: str) -> str:
    """The first two levels of an LDC type, as the KAIROS tagset names them.

    >>> ldc_category("Life.Die.Unspecified"), ldc_category("Justice.JudicialConsequences.Convict")
    ('Life.Die', 'Justice.Convict')
    """
    top, _, rest = ldc_type.partition(".")
    return f"{top}.{_RENAMED.get(rest) or rest.partition('.')[0]}"


def template_verb(template: str) -> str:
    """The first words between a template's slots, without auxiliaries.

    >>> template_verb("<A1_plane> was shot down by <A0>")
    'shot down by'
    """
    for words in SLOT.split(_PLACEHOLDER.sub("", template))[::2]:
        kept = re.sub(
            r"\b(?:was|were|is|are|has|have|had|been|an?|the)\b|[\W_]", " ", words.lower()
        )
        if kept.split():
            return " ".join(kept.split())
    return ""


def _gloss(label: TypeLabel, template: str) -> str:
    sentence = SLOT.sub(lambda slot: role_words(slot[1]), _PLACEHOLDER.sub("", template))
    return " ".join(f"{label.name}: {label.description}. {sentence}".replace("_", " ").split())


def _rows(pairs: Iterable[tuple[int, str]]) -> Rows:
    rows = defaultdict(set)
    for number, key in pairs:
        rows[key].add(number)
    return {key: sorted(numbers) for key, numbers in rows.items()}
