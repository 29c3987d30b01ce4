"""Counts which LDC category each trigger has in WikiEvents."""

import json
from collections import Counter, defaultdict

from kairos_kg.fusion.categories import USAGE_FILE
from kairos_kg.fusion.event_types import ldc_category
from kairos_kg.model.stems import stems
from training.corpora.wikievents import read_wikievents


def write_usage() -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in read_wikievents("train"):
        for event in document.events:
            trigger = " ".join(document.words[word] for word in event.words)
            counts[" ".join(stems(trigger))][ldc_category(event.kind)] += 1
    lines = (
        f" {json.dumps(key)}: {json.dumps(own, sort_keys=True)}"
        for key, own in sorted(counts.items())
        if key
    )
    USAGE_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
