"""Finds conflicts and revisions: read the reports, judge them in pairs, sort out the sides."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from kairos_kg.hypotheses.contrasts import Contrast, contrasts, fitted, with_contrasts
from kairos_kg.hypotheses.counts import counts
from kairos_kg.hypotheses.culprits import culprits
from kairos_kg.hypotheses.disputes import conflicts_of, revisions_of
from kairos_kg.hypotheses.graph_reports import Ancestry, GraphFiles
from kairos_kg.hypotheses.judging import Judge, Verdicts
from kairos_kg.hypotheses.matching import Matching
from kairos_kg.hypotheses.occurrences import Likeness
from kairos_kg.hypotheses.places import Geography
from kairos_kg.hypotheses.reading import Reading
from kairos_kg.hypotheses.reports import Report, Succession, Topic, Voice
from kairos_kg.hypotheses.settings import Moment
from kairos_kg.hypotheses.stances import affirmations, circumstances, denials, successions
from kairos_kg.hypotheses.tellings import Told
from kairos_kg.hypotheses.ties import relations, sorts, tied_names
from kairos_kg.model.conflicts import Aspect, Conflict, Revision
from kairos_kg.model.evidence import Evidence
from kairos_kg.model.graph import Entity, Event, GraphG
from kairos_kg.model.vocabulary import Iri

GRAPH_FILE = "application/ld+json"
_DATES_TRIED = 6


@dataclass(frozen=True)
class Knowledge:
    """What is looked up outside the case, and only for the few pairs that need it."""

    alike: Likeness
    geography: Geography
    ancestry: Ancestry


def find_conflicts(
    graph: GraphG, evidence: Mapping[Iri, Evidence], knowledge: Knowledge
) -> tuple[list[Conflict], list[Revision]]:
    verdicts = with_contrasts(*examine(graph, evidence, knowledge), fitted())
    return list(conflicts_of(graph.iri, verdicts)), list(revisions_of(graph.iri, verdicts))


def examine(
    graph: GraphG, evidence: Mapping[Iri, Evidence], knowledge: Knowledge
) -> tuple[Verdicts, list[Contrast]]:
    """What the lexicon pairs, judged; and all that differs in the openings, still to be weighed."""
    things: list[Event | Entity] = [*graph.events, *graph.entities]
    fused = {source: thing for thing in things for source in thing.sources}
    kept = {iri: evidence[iri] for iri in sorted(evidence) if iri not in graph.set_aside}
    files = {iri: None for iri, own in kept.items() if own.document.media_type == GRAPH_FILE}
    readings = (Reading(iri, own, fused) for iri, own in kept.items() if iri not in files)
    told = [Told(sentence) for reading in readings for sentence in reading.sentences]
    stated = {
        (r.subject, q, o): r.iri for r in graph.relations for q in r.qnodes for o in r.objects
    }
    reports = list(GraphFiles(graph, files, knowledge.ancestry).reports())
    readers = (counts, culprits, circumstances, successions, denials, sorts)
    read = {each: [report for reader in readers for report in reader(each)] for each in told}
    for each, own in read.items():
        reports += (*own, *relations(each, stated))
    reports += affirmations(told, reports)
    matching = Matching(knowledge.alike)
    reports += _dated_orders(reports, matching)
    tied = {pair for each in told for pair in tied_names(each)}
    judge = Judge(matching, knowledge.geography, tied)
    return judge.verdicts(reports), contrasts(read, judge)


def _dated_orders(reports: Sequence[Report], matching: Matching) -> list[Report]:
    """For each order that a text states, the order in which other sentences date its two events."""
    dates: dict[str, dict[object, Report]] = defaultdict(dict)
    for report in reports:
        if isinstance(report.value, Moment) and report.value.first_day and not report.topic.aside:
            dates[report.topic.concept.key].setdefault((report.value, report.topic.subject), report)

    def dated(topic: Topic, order: Report) -> Iterator[tuple[Report, Moment]]:
        for each in list(dates[topic.concept.key].values())[:_DATES_TRIED]:
            assert isinstance(each.value, Moment)
            is_own = each.citation.document == order.citation.document
            if (
                not is_own
                and each.topic.another == topic.another
                and matching.same_event(topic, each.topic)
            ):
                yield each, each.value

    found = []
    for order in (each for each in reports if each.topic.then and not each.topic.strict):
        assert order.topic.then
        for (first, start), (second, end) in product(
            dated(order.topic, order), dated(order.topic.then, order)
        ):
            if first.voice.document == second.voice.document and (end.last_day or 0) < (
                start.first_day or 0
            ):
                words = (f"{each.topic.clause} ({each.words})" for each in (second, first))
                report = replace(
                    second,
                    aspect=Aspect.ORDER,
                    topic=order.topic,
                    value=Succession(forward=False, dated=True),
                    words=", and ".join(words),
                    voice=Voice(second.voice.document),
                    also=(first.citation,),
                )
                found.append(report)
    return found
