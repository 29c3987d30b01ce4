"""Reads `rules/visual`, and a team's own folder of such files: what to look for, and the rules."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph
from pyoxigraph import NamedNode

from kairos_kg.model.errors import InputError
from kairos_kg.model.fingerprints import package_folder
from kairos_kg.model.parts import Typing
from kairos_kg.model.vocabulary import PREFIXES, RDF, RDFS, SH, Iri, Namespace

SEE = Namespace("urn:kairos:sight#")
PICTURE = SEE.thePicture
RULE_PREFIXES = {**PREFIXES, "see": "urn:kairos:sight#"}
_PHRASE = re.compile(r"([^\[\]\n]*)\[([^\[\]\n]+)\]([^\[\]\n]*)")
_KINDS = {
    SEE[kind].value for kind in ("Object", "Scene", "Rival", "Graphic", "Cue", "Wording", "Sound")
}


@dataclass(frozen=True)
class Concept:
    """Something that can be found. `kind` is `see:Cue` or the like; `head` is a word of `label`."""

    node: NamedNode
    kind: NamedNode
    label: str
    head: str = ""
    typings: tuple[Typing, ...] = ()
    prompts: tuple[str, ...] = ()
    pattern: re.Pattern[str] | None = None


@dataclass(frozen=True)
class Rule:
    """`phrase` is the words before the trigger, the trigger, and the words after it."""

    name: str
    query: str
    qnode: Iri
    roleset: str
    lemma: str
    phrase: tuple[str, ...]
    weight: float


@dataclass(frozen=True)
class Knowledge:
    concepts: tuple[Concept, ...]
    rules: tuple[Rule, ...]

    def of_kind(self, *kinds: NamedNode) -> list[Concept]:
        return [concept for concept in self.concepts if concept.kind in kinds]

    def object_called(self, label: str) -> Concept:
        known = (own for own in self.of_kind(SEE.Object) if own.label == label)
        thing = Typing(Iri(PREFIXES["wd"] + "Q223557"), "physical object")
        return next(known, Concept(SEE.Thing, SEE.Object, label, label.split()[-1], (thing,)))


@dataclass(frozen=True)
class _Entry:
    """What one file says of one node."""

    file: Path
    iri: str
    said: Mapping[NamedNode, list[str]]

    def all(self, predicate: NamedNode) -> list[str]:
        return self.said.get(predicate, [])

    def one(self, predicate: NamedNode) -> str:
        if len(values := self.all(predicate)) != 1:
            raise self.flaw(f"must have one <{predicate.value}>, and has {len(values)}")
        return values[0]

    def flaw(self, cause: str) -> InputError:
        return InputError(self.file, f"<{self.iri}> {cause}. See docs/vision.md.")


def rule_files() -> list[Path]:
    """Ours, and then those in the folder $KAIROS_VISUAL_RULES."""
    files = sorted((package_folder("kairos_rules") / "visual").glob("*.ttl"))
    if folder := os.environ.get("KAIROS_VISUAL_RULES"):
        if not (own := sorted(Path(folder).glob("*.ttl"))):
            raise InputError(
                folder, "KAIROS_VISUAL_RULES must name a folder with .ttl files in it."
            )
        files += own
    return files


def read_knowledge() -> Knowledge:
    """A later file's account of a name replaces an earlier one's."""
    entries = {entry.iri: entry for file in rule_files() for entry in _entries(file)}
    ordered = [entries[iri] for iri in sorted(entries)]
    return Knowledge(
        tuple(_concept(own, entries) for own in ordered if _KINDS.intersection(own.all(RDF.type))),
        tuple(_rule(own) for own in ordered if SH.SPARQLRule.value in own.all(RDF.type)),
    )


def _entries(file: Path) -> list[_Entry]:
    said: dict[str, dict[NamedNode, list[str]]] = defaultdict(lambda: defaultdict(list))
    try:
        for quad in pyoxigraph.parse(file.read_text("utf-8-sig"), pyoxigraph.RdfFormat.TURTLE):
            if isinstance(quad.subject, NamedNode) and not isinstance(
                quad.object, pyoxigraph.Triple
            ):
                said[quad.subject.value][quad.predicate].append(quad.object.value)
    except (OSError, SyntaxError, UnicodeError) as error:
        raise InputError(file, f"cannot be read as Turtle in UTF-8: {error}") from error
    return [_Entry(file, iri, own) for iri, own in said.items()]


def _concept(entry: _Entry, entries: Mapping[str, _Entry]) -> Concept:
    node, kind = NamedNode(entry.iri), NamedNode(entry.one(RDF.type))
    if kind == SEE.Wording:
        try:
            return Concept(
                node, kind, "", pattern=re.compile(entry.one(SEE.pattern), re.IGNORECASE)
            )
        except re.error as error:
            raise entry.flaw(f"has a pattern that is no regular expression: {error}") from error
    prompts = tuple(entry.all(SEE.prompt))
    if not prompts and kind not in (SEE.Object, SEE.Sound):
        raise entry.flaw("has no see:prompt")
    if kind == SEE.Rival:
        return Concept(node, kind, "", prompts=prompts)
    label = " ".join(entry.one(RDFS.label).split())
    head = [label.rpartition(" ")[2], *entry.all(SEE.head)][-1]
    if not head or head not in label:
        raise entry.flaw("needs a label, with its see:head in it")
    above = [SEE.Place.value] if kind == SEE.Scene else entry.all(SEE.under)
    if unknown := [iri for iri in above if iri not in entries]:
        raise entry.flaw(f"is under <{unknown[0]}>, which no file defines")
    named = [*((entries[iri], entries[iri].one(RDFS.label)) for iri in above), (entry, head)]
    typings = {qnode: name for own, name in reversed(named) for qnode in own.all(SEE.type)}
    coarse_first = tuple(Typing(Iri(qnode), name) for qnode, name in reversed(typings.items()))
    return Concept(node, kind, label, head, coarse_first, prompts)


def _rule(entry: _Entry) -> Rule:
    query = entry.one(SH.construct).replace("$this", str(PICTURE))
    # Oxigraph would call the address, even from a query that is only being tried.
    if "service" in query.lower():
        raise entry.flaw('has "service" in its query, which a rule may not, even in a name')
    try:
        found = pyoxigraph.Store().query(query, prefixes=RULE_PREFIXES)
        weight = float(entry.one(SEE.weight))
    except (SyntaxError, ValueError) as error:
        raise entry.flaw(f"has a faulty query or weight: {error}") from error
    phrase = _PHRASE.fullmatch(entry.one(SEE.phrase))
    if not isinstance(found, pyoxigraph.QueryTriples) or not phrase or not 0 < weight <= 1:
        raise entry.flaw("needs a CONSTRUCT, a phrase with one [trigger], and a weight from 0 to 1")
    name = re.split("[#/:]", entry.iri)[-1]
    words = entry.one(SEE.roleset), entry.one(SEE.lemma)
    return Rule(name, query, Iri(entry.one(SEE.type)), *words, phrase.groups(), weight)
