"""Makes a case's questions when they are asked for, and drops them when the case changes."""

from kairos_kg.model.fingerprints import code_fingerprint, fingerprint
from kairos_kg.model.mapping import to_rdf
from kairos_kg.model.names import case_iri, document_iri, mint
from kairos_kg.model.questions import Questions
from kairos_kg.store.cases import document_names, read_evidence, require_case
from kairos_kg.store.catalogue import Content, case_entry, case_graph
from kairos_kg.store.draft import Draft

_READ = (Content.GRAPH_G, Content.INSTANTIATION, Content.INFERRED)


def questions_of(draft: Draft, case: str) -> Questions:
    require_case(draft, case)
    iri = case_graph(case, Content.QUESTIONS)
    inputs = list(filter(draft.entry, (case_graph(case, each) for each in _READ)))
    stamp = fingerprint(*map(draft.fingerprint, inputs), code_fingerprint("kairos_kg.questions"))
    if draft.fingerprint(iri) == stamp:
        return draft.read(Questions, iri, mint(case_iri(case), "questions"))
    # Every command imports this module, and only this one should pay for the dictionary.
    from kairos_kg.questions.stage import ask
    from kairos_kg.views.report import CaseReport

    report = CaseReport.read(draft, case)
    documents = {
        document_iri(case, name): read_evidence(draft, case, name)
        for name in document_names(draft, case)
        if document_iri(case, name) not in report.graph.set_aside
    }
    found = ask(report.graph, documents, report.instantiation, report.inference)
    draft.put(case_entry(case, Content.QUESTIONS, stamp, inputs), to_rdf(found))
    return found


def drop_stale_questions(draft: Draft) -> None:
    """They quote the documents, so this is also what erases a removed document's sentences."""
    written = draft.changes.written
    for case in {entry.name for entry, _ in written.values() if entry.content in _READ}:
        if (iri := case_graph(case, Content.QUESTIONS)) not in written:
            draft.drop(iri)
