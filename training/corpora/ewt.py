"""The English Web Treebank with its PropBank and Universal Decompositional Semantics layers."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from training.corpora.annotated import Annotated, Event, Role, Split, corpus_folder
from training.corpora.conllu import read_conllu

_LISTS = {"train": "files.train", "tune": "files.dev", "test": "files.test"}
_NODE = re.compile(r"(ewt-\w+-\d+)-\w+-pred-(\d+)")
_NODE_OR_ARGUMENT = re.compile(r"(ewt-\w+-\d+)-\w+-(?:pred|arg)-(\d+)")
# Annotators placed starts on a line from 0 to 100; closer than this is no claim of order.
_LEAST_LEAD = 8

_Places = dict[str, tuple[Annotated, range]]


def read_ewt(split: Split) -> list[Annotated]:
    """The documents of one of the treebank's official splits."""
    documents, places = _read_treebank(split)
    _add_event_properties(places)
    _add_event_pairs(places)
    return documents


def read_proto_roles(split: Split) -> Iterator[tuple[Annotated, int, int, Any]]:
    """A predicate's word and an argument's head, with each property's value and confidence."""
    _, places = _read_treebank(split)
    for document, (word, head), found in _layer(
        "normalized/sentence/annotations/protoroles", places, _NODE_OR_ARGUMENT
    ):
        yield document, word, head, found


def _read_treebank(split: Split) -> tuple[list[Annotated], _Places]:
    treebank = corpus_folder("ud-ewt")
    documents = []
    places: _Places = {}
    for name in (treebank / "file-lists" / _LISTS[split]).read_text(encoding="utf-8").split():
        parsed = read_conllu(treebank / "sources" / name)
        document = parsed.document
        genre, file = name.removesuffix(".conllu").split("/")
        skeleton = corpus_folder("propbank-ewt") / "ewt" / genre / "00" / f"{file}.gold_skel"
        if skeleton.exists():
            _add_propbank(document, skeleton)
        for identifier, sentence in zip(parsed.sentence_ids, document.sentences, strict=True):
            places[identifier] = document, sentence
        documents.append(document)
    graphs = json.loads((corpus_folder("uds") / "ud_ids.json").read_bytes())
    places = {
        graph: places[ids["sentence_id"]]
        for graph, ids in graphs.items()
        if ids["sentence_id"] in places
    }
    return documents, places


def _add_propbank(document: Annotated, path: Path) -> None:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    for sentence, block in zip(document.sentences, blocks, strict=False):
        rows = [line.split() for line in block.strip().split("\n")]
        if len(rows) != len(sentence):
            continue
        senses = {word: row[7] for word, row in zip(sentence, rows, strict=True) if row[7] != "-"}
        document.tags["predicate"].update({w: "yes" if w in senses else "no" for w in sentence})
        for column, (word, sense) in enumerate(senses.items(), start=8):
            roles = tuple(_bracketed([row[column] for row in rows], sentence.start))
            document.predicates.append(Event((word,), sense, roles))


def _bracketed(cells: list[str], first_word: int) -> Iterator[Role]:
    label, start = "", 0
    for word, cell in enumerate(cells, start=first_word):
        if cell.startswith("("):
            label, start = cell[1:].split("*")[0].split("(")[0], word
        if cell.endswith(")"):
            yield Role(label, range(start, word + 1))


def _layer(
    name: str, places: _Places, node: re.Pattern[str] = _NODE
) -> Iterator[tuple[Annotated, list[int], Any]]:
    """Each annotation of one predicate, or of a pair, that lies in these sentences."""
    with zipfile.ZipFile(corpus_folder("uds") / "2.0" / f"{name}.zip") as archive:
        data = json.loads(archive.read(archive.namelist()[0]))["data"]
    for annotations in data.values():
        for key, annotation in annotations.items():
            nodes = node.findall(key)
            if len(nodes) == key.count("%%") + 1 and all(
                graph in places and int(number) <= len(places[graph][1]) for graph, number in nodes
            ):
                words = [places[graph][1][int(number) - 1] for graph, number in nodes]
                yield places[nodes[0][0]][0], words, next(iter(annotation.values()))


def _add_event_properties(places: _Places) -> None:
    for document, (word,), found in _layer("normalized/sentence/annotations/factuality", places):
        document.values["factuality"][word] = found["factual"]["value"]
    for document, (word,), found in _layer("normalized/sentence/annotations/genericity", places):
        for name in ("particular", "hypothetical", "dynamic"):
            document.values[name][word] = found[f"pred-{name}"]["value"]
    for document, (word,), found in _layer("normalized/sentence/annotations/time", places):
        _, likeliest = max((score["value"], name) for name, score in found.items())
        document.tags["duration"][word] = likeliest.removeprefix("dur-")


def _add_event_pairs(places: _Places) -> None:
    for document, (one, other), found in _layer("raw/document/annotations/time", places):
        starts = [mean(found[f"rel-start{n}"]["value"].values()) for n in (1, 2)]
        if starts[0] + _LEAST_LEAD <= starts[1]:
            document.order(one, other)
        elif starts[1] + _LEAST_LEAD <= starts[0]:
            document.order(other, one)
    mereology = "normalized/document/annotations/event_structure_mereology"
    for document, (one, other), found in _layer(mereology, places):
        holds = found["pred1_contains_pred2"]["value"] > 0
        held = found["pred2_contains_pred1"]["value"] > 0
        label = "no" if holds == held else "whole" if holds == (one < other) else "part"
        document.pairs["part"][min(one, other), max(one, other)] = label
