"""One story in four languages: whether fusion gives its events once, and the same schema.

The stories are model-written. The rules were set on all but `UNSEEN`.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from kairos_kg import KnowledgeBase
from kairos_kg.model.names import document_of

STORIES = Path(__file__).with_name("stories")
UNSEEN = ("protest",)


def languages(split: str) -> Iterator[str]:
    """Each telling is run as a case by itself, and then all four as one."""
    folders = (each for each in STORIES.iterdir() if (each.name in UNSEEN) == (split == "test"))
    with tempfile.TemporaryDirectory() as store:
        base = KnowledgeBase(Path(store, "store"))
        for folder in sorted(folders):
            for path in (*sorted(folder.glob("*.txt")), folder):
                (report,) = base.run(path, case=f"{folder.name}-{path.stem}")
                schema, events = report.json()["schema"], report.graph.events
                chosen = f"{schema['name']} ({schema['confidence']:.0%})" if schema else "no schema"
                told = path.stem if path.is_file() else "together"
                yield f"{folder.name}, {told}: {len(events)} events, {chosen}"
            tellers = [len(set(map(document_of, event.sources))) for event in events]
            counts = ", ".join(f"{tellers.count(n)} from {n}" for n in (4, 3, 2, 1))
            yield f"{folder.name}, events by the languages that they come from: {counts}"
