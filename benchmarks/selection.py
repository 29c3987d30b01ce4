"""Whether the chosen schema is right, on held-out news or else on the development stories."""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.encoders.vectors import library_vectors
from kairos_kg.intake.evidence import Extraction
from kairos_kg.intake.inputs import InputReader
from kairos_kg.model.corrections import Corrections
from kairos_kg.model.names import case_iri
from kairos_kg.pipeline.stages import Stages
from kairos_kg.store.catalogue import Content, NamedGraph
from kairos_kg.store.draft import Draft
from kairos_kg.views.report import CaseReport
from kairos_kg.views.text import table
from training.matching.news import Story, stories
from training.matching.scenarios import load_scenarios, training_draft


@dataclass(frozen=True)
class Choice:
    """A library to choose from, and the names of the schemas in it that are acceptable."""

    name: str
    library: Sequence[NamedGraph]
    right: frozenset[str]


def choices(draft: Draft, fits: Mapping[str, Sequence[str]]) -> Iterator[Choice]:
    """One for each library. A schema marked `?` is neither right nor wrong, so it is taken out."""
    for name, stems in fits.items():
        named = frozenset(f"{name}/{stem}" for stem in stems)
        own = (each for each in draft.entries(Content.SCHEMA) if each.name.startswith(f"{name}/"))
        library = [each for each in own if f"{each.name}?" not in named]
        yield Choice(name, library, named.intersection(each.name for each in library))


def extracted(stages: Stages, told: Iterable[Story]) -> Iterator[tuple[Story, CaseReport]]:
    """Each story as the real extractor reads it. Its case lasts until the next is asked for."""
    extraction = Extraction()
    for story in told:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{number}.txt") for number in range(len(story.texts))]
            for file, text in zip(files, story.texts, strict=True):
                file.write_text(text, "utf-8")
            inputs = InputReader().cases(files, f"{story.source} {story.form}", each=False)
            (report,) = stages.take_in(extraction, inputs, ())
        yield story, report
        stages.draft.revert(case_iri(report.case))


def tallies(stages: Stages, told: Iterable[Story]) -> dict[str, Counter[str]]:
    """Counts for each library, each form of story, and each band of the best one's confidence."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for story, report in extracted(stages, told):
        graph, case = report.graph, stages.stored(report.case)
        for choice in choices(stages.draft, story.fits):
            found = stages.matcher.match(
                graph, choice.library, Corrections(iri=graph.iri), case.cache, case.headlines(graph)
            )
            outcome = Counter(choices=1, fits=int(bool(choice.right)))
            groups = [f"library {choice.name}", f"form {story.form}"]
            if chosen := found.chosen:
                outcome.update(chosen=1, right=int(chosen.full_name in choice.right))
                groups.append("confidence " + ("≥ 80%" if chosen.confidence >= 0.8 else "< 80%"))
            else:
                outcome.update(none=int(not choice.right))
            for group in groups:
                counts[group].update(outcome)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    development = parser.parse_args().development
    load_scenarios(draft := training_draft())
    stages = Stages(draft, SentenceEncoder(), lambda _: library_vectors().path)
    counts = tallies(stages, (each for each in stories() if each.held_out != development))
    rows = [
        [
            group,
            f"{n['right']}/{n['chosen']}",
            f"{n['right']}/{n['fits']}",
            f"{n['none']}/{n['choices'] - n['fits']}",
        ]
        for group, n in sorted(counts.items())
    ]
    print(table(["", "precision", "recall", "rightly none"], rows))


if __name__ == "__main__":
    main()
