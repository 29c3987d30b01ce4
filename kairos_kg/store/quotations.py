"""The words in the user's files that an event rests on."""

from collections import defaultdict
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from kairos_kg.model.citations import cited_in, in_words
from kairos_kg.model.evidence import Span
from kairos_kg.model.graph import Event
from kairos_kg.model.media import Locator
from kairos_kg.model.names import last_name
from kairos_kg.model.vocabulary import Iri
from kairos_kg.store.catalogue import graph_of
from kairos_kg.store.citations import locator_of
from kairos_kg.store.draft import Draft


@dataclass(frozen=True, order=True)
class Quotation:
    """`start` and `end` are the trigger's offsets. A graph file gives only a description."""

    document: str
    start: int | None
    end: int | None
    sentence: str
    sentence_start: int | None = None
    locator: Locator | None = field(default=None, compare=False)

    @property
    def trigger(self) -> Span | None:
        """Where in `sentence` the trigger is."""
        if self.start is None or self.end is None or self.sentence_start is None:
            return None
        return Span(self.start - self.sentence_start, self.end - self.sentence_start)

    @property
    def place(self) -> str:
        if self.locator:
            return f"{self.document}, {in_words(self.locator)}"
        return self.document + f":{self.start}-{self.end}" * (self.start is not None)


def quotations(draft: Draft, event: Event) -> list[Quotation]:
    found, mentions = [], defaultdict(list)
    for source in event.sources:
        document, _, span = source.partition("/eventMention/")
        if span:
            mentions[Iri(document)].append(NamedNode(source))
        elif places := cited_in(event.provenance):
            found += [
                Quotation(at.document, start, end, event.description, None, at.locator)
                for at in places
                for start, end in [at.span or (None, None)]
            ]
        else:
            found.append(Quotation(last_name(document), None, None, event.description))
    for document, each in mentions.items():
        found += [
            Quotation(
                last_name(document),
                int(row["start"]),
                int(row["end"]),
                row["sentence"],
                int(last_name(row["node"]).partition("-")[0]),
                locator_of(draft, Iri(row["mention"])),
            )
            for row in draft.select("quotations", graph_of(document), mention=each)
        ]
    distinct = {(each, each.locator): each for each in found}.values()
    return sorted(distinct, key=lambda each: (each.document, each.start or 0, each.place))
