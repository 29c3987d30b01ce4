"""How the cost of questions grows with a case, and a sample of them to judge.

python -m benchmarks.questions growth
python -m benchmarks.questions sample ARTICLE…
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from kairos_kg import KnowledgeBase
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.graph import GraphG
from kairos_kg.model.mapping import Resource, to_rdf
from kairos_kg.model.names import case_iri, document_iri
from kairos_kg.model.vocabulary import Iri
from kairos_kg.pipeline.transactions import transact
from kairos_kg.store.catalogue import Content, NamedGraph, case_graph, graph_of
from kairos_kg.store.draft import Draft

_COPIES = (10, 167)
_NAMES = ("Gap", "Mills", "Ridge", "Lake")
_ANSWERED, _OPEN = 5, 2


def _retold(evidence: Evidence, copy: int) -> Evidence:
    """With other names of the same length, so that the sentences differ and the offsets hold."""
    text, name = evidence.document.text, f"{copy}-{evidence.document.name}"
    for word in _NAMES:
        text = text.replace(word, f"{word[:-2]}{chr(97 + copy // 26)}{chr(97 + copy % 26)}")
    return replace(evidence, document=replace(evidence.document, name=name, text=text))


def _store_copies(draft: Draft, graph: GraphG, documents: list[Evidence], copies: int) -> None:
    """The hardest shape of case: every event and entity is told again in every copy."""

    def put(iri: Iri, content: Content, name: str, resource: Resource, node: Iri) -> None:
        entry = NamedGraph(iri=iri, content=content, fingerprint=name, name=name, owner=graph.iri)
        draft.put(entry, to_rdf(resource, node))

    def spread(sources: tuple[Iri, ...]) -> tuple[Iri, ...]:
        moved = (s.replace("/document/", f"/document/{n}-") for n in range(copies) for s in sources)
        return tuple(sorted(map(Iri, moved)))

    for each in (_retold(evidence, copy) for copy in range(copies) for evidence in documents):
        node = document_iri("demo", each.document.name)
        put(graph_of(node), Content.EVIDENCE, each.document.name, each, node)
    whole = replace(
        graph,
        events=tuple(replace(each, sources=spread(each.sources)) for each in graph.events),
        entities=tuple(replace(each, sources=spread(each.sources)) for each in graph.entities),
    )
    put(case_graph("demo", Content.GRAPH_G), Content.GRAPH_G, "demo", whole, case_iri("demo"))


def growth(folder: Path) -> None:
    demo = KnowledgeBase(folder / "demo")
    graph = demo.demo().graph
    documents = [demo.evidence("demo", name) for name in demo.documents("demo")]
    demo.questions("demo")  # loads the dictionary
    for copies in _COPIES:
        base = KnowledgeBase(folder / str(copies))
        transact(base.store, lambda d, n=copies: _store_copies(d, graph, documents, n))  # type: ignore[misc]
        start = time.process_time()
        found = base.questions("demo")
        spent, count = time.process_time() - start, copies * len(documents)
        print(
            f"{count} documents: {found.all_answered:,} questions in {spent:.2f} CPU seconds, "
            f"{1000 * spent / count:.1f} ms a document"
        )


def sample(folder: Path, articles: list[str]) -> None:
    base = KnowledgeBase(folder / "store")
    for report in base.run(articles, each=True):
        found = base.questions(report.case)
        print(f"{report.case}: {found.all_answered} answered, {found.all_open} open")
        for each in found.answered[:_ANSWERED]:
            print(f"  [{each.basis}] {each.name} → {each.answer}")
            print(*(f"      {' '.join(s.text.split())}" for s in each.evidence), sep="\n")
        for each in found.open[:_OPEN]:
            print(f"  [{each.basis}] {each.name}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        match sys.argv[1:]:
            case ["growth"]:
                growth(Path(scratch))
            case ["sample", *articles] if articles:
                sample(Path(scratch), articles)
            case _:
                raise SystemExit(__doc__)
