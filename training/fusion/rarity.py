"""Counts how many news articles hold each word stem."""

import json
import math
from collections import Counter, defaultdict

from kairos_kg.fusion.words import RARITY_FILE
from kairos_kg.model.stems import stems
from training.corpora.tdg import read_tdg

_FEWEST_ARTICLES = 4


def write_rarity() -> None:
    articles = read_tdg("train")
    counts = Counter(each for article in articles for each in set(stems(article.text)))
    levels = defaultdict(list)
    for each, count in sorted(counts.items()):
        if count >= _FEWEST_ARTICLES:
            levels[round(2 * math.log(len(articles) / count)) / 2].append(each)
    table = {str(level): " ".join(levels[level]) for level in sorted(levels)}
    RARITY_FILE.write_text(json.dumps(table, indent=1, ensure_ascii=False) + "\n", "utf-8")
