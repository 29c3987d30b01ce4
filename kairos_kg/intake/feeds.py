"""Names for a corpus's documents, where a name says little: feeds roll and files are reused."""

from dataclasses import replace

from kairos_kg.intake.inputs import CaseInputs, Input
from kairos_kg.model.duplicates import originals
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.names import case_iri
from kairos_kg.store.catalogue import Content, NamedGraph, thing_in
from kairos_kg.store.draft import Draft


def named_by_content(draft: Draft, case: CaseInputs) -> list[Input]:
    """A text that the case has from the same file keeps its name, and only an edit replaces it."""
    held = {entry.name: entry for entry in draft.entries(Content.EVIDENCE, case_iri(case.name))}
    names = {(e.origin, setting): e.name for e in held.values() for setting in e.settings}
    inputs = list(map(Input.located, case.inputs))
    contents = {each.content for each in inputs}

    def name_of(given: Input) -> str:
        known = held.get(name := given.document.name)
        if known and given.content in known.settings:
            return name
        if earlier := names.get((given.origin, given.content)):
            return earlier
        if not known or known.origin != given.origin:
            return name
        is_edit = contents.isdisjoint(known.settings) and _is_edit(draft, known, given)
        return name if is_edit else f"{given.content[:8]}/{name}"

    return [replace(each, document=replace(each.document, name=name_of(each))) for each in inputs]


def _is_edit(draft: Draft, known: NamedGraph, given: Input) -> bool:
    old = draft.read(Evidence, known.iri, thing_in(known.iri)).document.text
    return not given.media and originals([old, given.document.text]) == [0, 0]
