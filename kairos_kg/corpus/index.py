"""The gists of a store's documents, each with its case, and a nearest-neighbour index of them.

It is one SQLite file, and a cache: `reconcile` and `add` rebuild it from the store. A document is
known by its content. One that is here but not yet in the store is planned, which lets a run that
was stopped go on with the same cases.
"""

import fcntl
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kairos_kg.model.errors import KairosError, StoreError
from kairos_kg.model.progress import announce

if TYPE_CHECKING:
    from usearch.index import Index as Neighbours

    from kairos_kg.corpus.gists import Gist

# The saved neighbour index must fit SQLite's limit of a gigabyte for one value.
MAX_DOCUMENTS = 1_000_000
_UNSAVED = 200
_TABLES = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS documents
    (id INTEGER PRIMARY KEY AUTOINCREMENT, content UNIQUE, case_name, is_copy, gist);
CREATE INDEX IF NOT EXISTS placed ON documents (content, case_name);
CREATE INDEX IF NOT EXISTS members ON documents (case_name, is_copy);
CREATE TABLE IF NOT EXISTS graphs (version PRIMARY KEY, content, case_name) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS holders ON graphs (content, case_name);
CREATE TABLE IF NOT EXISTS saved (name PRIMARY KEY, value);
"""


@dataclass(frozen=True)
class Member:
    """`case` is empty while the document is being sorted."""

    number: int
    case: str
    gist: "Gist"


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._neighbours: Neighbours | None = None
        self._unsaved = 0

    def require_method(self, method: str) -> None:
        """Gists that were made in another way cannot be compared with new ones."""
        if self._saved("method") != method:
            for table in ("documents", "graphs", "saved"):
                self._database.execute(f"DELETE FROM {table}")
            self._save("method", method)

    def reconcile(self, versions: Iterable[str]) -> list[str]:
        """Given the versions of all stored documents, forget the others and return the new."""
        run = self._database.execute
        run("CREATE TEMP TABLE stored (version PRIMARY KEY) WITHOUT ROWID")
        self._database.executemany("INSERT INTO stored VALUES (?)", zip(versions))
        run("DELETE FROM graphs WHERE version NOT IN stored")
        new = run("SELECT version FROM stored EXCEPT SELECT version FROM graphs").fetchall()
        run("DROP TABLE stored")
        return [version for (version,) in new]

    def record(self, version: str, content: str, case: str) -> None:
        self._database.execute("INSERT INTO graphs VALUES (?, ?, ?)", (version, content, case))

    def planned(self) -> list[str]:
        """The contents that their case does not hold."""
        query = """SELECT content FROM documents INDEXED BY placed WHERE NOT EXISTS (
            SELECT 1 FROM graphs
            WHERE content = documents.content AND case_name = documents.case_name)"""
        return [content for (content,) in self._database.execute(query)]

    def drop(self, content: str) -> None:
        """The copies in its case go too, since they may be of it. `reconcile` brings them back."""
        query = "SELECT content FROM documents WHERE case_name = ? AND is_copy"
        gone = [(content,), *self._database.execute(query, (self.case_of(content),))]
        for table in ("documents", "graphs"):
            self._database.executemany(f"DELETE FROM {table} WHERE content = ?", gone)

    def forget(self, case: str) -> None:
        for table in ("documents", "graphs"):
            self._database.execute(f"DELETE FROM {table} WHERE case_name = ?", (case,))
        self._database.execute("DELETE FROM saved WHERE name != 'method'")

    def case_of(self, content: str) -> str | None:
        query = "SELECT case_name FROM documents WHERE content = ?"
        return next((str(case) for (case,) in self._database.execute(query, (content,))), None)

    def originals(self, case: str) -> int:
        query = "SELECT count(*) FROM documents WHERE case_name = ? AND NOT is_copy"
        return int(self._database.execute(query, (case,)).fetchone()[0])

    def members(self, case: str, most: int) -> list["Gist"]:
        """The first and the latest of a case's documents that are no copies."""
        query = (
            "SELECT id FROM documents WHERE case_name = ? AND is_copy = 0 ORDER BY id {} LIMIT ?"
        )
        numbers = {
            number
            for order in ("ASC", "DESC")
            for (number,) in self._database.execute(query.format(order), (case, most // 2))
        }
        return [member.gist for member in self._read(sorted(numbers))]

    def nearest(self, gist: "Gist", count: int) -> list[Member]:
        """The nearest first. Copies are left out, or one wire story would crowd out all else."""
        point = gist.point
        return list(self._read(self._loaded(len(point)).search(point, count).keys.tolist()))

    def add(self, content: str, gist: "Gist", case: str, is_copy: bool) -> int:
        neighbours = self._loaded(len(point := gist.point))
        if len(neighbours) >= MAX_DOCUMENTS:
            cause = f"can sort at most {MAX_DOCUMENTS:,} distinct documents"
            raise KairosError(f"one store {cause}; give the rest to another")
        row = content, case, is_copy, gist.packed()
        number = self._database.execute(
            "INSERT INTO documents VALUES (NULL,?,?,?,?)", row
        ).lastrowid
        assert number
        if not is_copy:
            neighbours.add(number, point, threads=1)
            self._unsaved += 1
        return number

    def assign(self, number: int, case: str) -> None:
        self._database.execute("UPDATE documents SET case_name = ? WHERE id = ?", (case, number))

    def checkpoint(self) -> None:
        self._database.commit()

    def finish(self) -> None:
        """A few points are quicker to add again than the whole index is to write."""
        if self._neighbours and self._unsaved >= _UNSAVED:
            self._save("neighbours", self._neighbours.save())
            self._save(
                "last", self._database.execute("SELECT max(id) FROM documents").fetchone()[0]
            )

    def _read(self, numbers: Iterable[int]) -> Iterator[Member]:
        from kairos_kg.corpus.gists import Gist

        query = "SELECT case_name, gist FROM documents WHERE id = ?"
        for number in numbers:
            for case, data in self._database.execute(query, (number,)):
                yield Member(number, case, Gist.unpacked(data))

    def _loaded(self, width: int) -> "Neighbours":
        """One thread adds the points, in order, so that the same history gives the same index."""
        if self._neighbours is None:
            from usearch.index import Index as Neighbours

            self._neighbours = Neighbours(ndim=width, metric="cos", dtype="i8")
            if saved := self._saved("neighbours"):
                self._neighbours.load(saved)
            query = "SELECT id FROM documents WHERE id > ? AND NOT is_copy ORDER BY id"
            later = self._database.execute(query, (self._saved("last") or 0,)).fetchall()
            for member in self._read(number for (number,) in later):
                self._neighbours.add(member.number, member.gist.point, threads=1)
            self._unsaved = len(later)
        return self._neighbours

    def _saved(self, name: str) -> object:
        rows = self._database.execute("SELECT value FROM saved WHERE name = ?", (name,))
        return next((value for (value,) in rows), None)

    def _save(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO saved VALUES (?, ?)", (name, value))


def index_file(store_folder: Path) -> Path:
    return store_folder / "cache" / "corpus.sqlite"


@contextmanager
def open_index(path: Path) -> Iterator[Index]:
    """One process has it at a time. What is done after the last checkpoint is lost on an error."""
    with turn(path.with_suffix(".lock"), "sorting documents"):
        try:
            with closing(sqlite3.connect(path)) as database, database:
                database.executescript(_TABLES)
                yield (index := Index(database))
                index.finish()
        except sqlite3.Error as error:
            cause = f"cannot use this index: {error}. It is safe to delete."
            raise StoreError(f"{path}: {cause}") from error


@contextmanager
def turn(lock: Path, doing: str) -> Iterator[None]:
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        file = lock.open("a")
    except OSError as error:
        raise StoreError(f"{lock}: cannot be written: {error.strerror}") from error
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            announce(f"Waiting for another command, which is {doing} in this store.")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
