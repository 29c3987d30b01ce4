"""A run's documents, held on disk and not in memory while they are sorted into cases."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from kairos_kg.intake.inputs import CaseInputs, Input
from kairos_kg.model.errors import StoreError
from kairos_kg.model.lazy import Lazily

_TABLE = """
CREATE TABLE inputs (origin, record, content, case_name, data, UNIQUE (origin, record));
CREATE INDEX contents ON inputs (content);
CREATE INDEX cases ON inputs (case_name);
"""


class Corpus:
    """A run's documents, in a private temporary database."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_TABLE)

    def add(self, inputs: Iterable[Input]) -> None:
        rows = (
            (each.origin, each.document.name.partition("#")[2], each.content, pickle.dumps(each))
            for each in map(Input.located, inputs)
        )
        self._database.executemany("INSERT OR IGNORE INTO inputs VALUES (?, ?, ?, NULL, ?)", rows)

    def __bool__(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM inputs").fetchone())

    def has(self, content: str) -> bool:
        query = "SELECT 1 FROM inputs WHERE content = ?"
        return bool(self._database.execute(query, (content,)).fetchone())

    def place(self, case_of: Callable[[str], str | None]) -> None:
        self._database.create_function("case_of", 1, case_of)
        self._database.execute("UPDATE inputs SET case_name = case_of(content)")

    def unplaced(self) -> list[int]:
        """The first document with each content that has no case."""
        query = "SELECT min(rowid) FROM inputs WHERE case_name IS NULL GROUP BY content ORDER BY 1"
        return [number for (number,) in self._database.execute(query)]

    def inputs(self, column: str, value: object) -> list[Input]:
        query = f"SELECT data FROM inputs WHERE {column} = ? ORDER BY rowid"
        return [pickle.loads(data) for (data,) in self._database.execute(query, (value,))]

    def cases(self) -> Sequence[CaseInputs]:
        query = (
            "SELECT case_name FROM inputs WHERE case_name NOTNULL GROUP BY 1 ORDER BY min(rowid)"
        )
        names = [name for (name,) in self._database.execute(query)]
        return Lazily(lambda name: CaseInputs(name, None, self.inputs("case_name", name)), names)


@contextmanager
def held_corpus(inputs: Iterable[Input]) -> Iterator[Corpus]:
    try:
        # With no name, SQLite uses an unlinked file, so nothing is left if we are killed.
        with closing(sqlite3.connect("")) as database:
            (corpus := Corpus(database)).add(inputs)
            yield corpus
    except sqlite3.Error as error:
        raise StoreError(f"cannot hold the corpus in $TMPDIR: {error}") from error
