"""The SPARQL 1.1 protocol, as a client. An answer arrives whole, or it is an error."""

import os
from collections.abc import Iterable, Sequence
from urllib.parse import unquote, urlencode, urlsplit

import pyoxigraph
import urllib3
from pyoxigraph import Quad, QueryBoolean, QueryResultsFormat, QuerySolutions, RdfFormat

from kairos_kg.model.errors import StoreError
from kairos_kg.model.vocabulary import PREFIXES

Parameters = Sequence[tuple[str, str]]
_SECONDS = 300
_CONNECT_SECONDS = 10
_PROLOGUE = "".join(f"PREFIX {name}: <{base}> " for name, base in PREFIXES.items())
# With these, Virtuoso marks an answer that it has cut at its row limit or its time limit.
_PARTIAL = ("X-SPARQL-MaxRows", "X-SQL-State")


class Endpoint:
    """`address` is the URL without its password, for messages."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            host, _ = parts.netloc.rpartition("@")[2], parts.port
        except ValueError as error:
            raise StoreError("the store's URL has no valid host and port") from error
        self.address = parts._replace(netloc=host, path=parts.path.rstrip("/")).geturl()
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise StoreError(f"{self.address}: a store is a folder, or an http or https URL")
        # A bare host is laid out as Oxigraph is. Other servers take both at one URL.
        path = parts.path.rstrip("/") or "/query"
        sibling = f"{path.removesuffix('/query')}/update" if path.endswith("/query") else path
        self._query, self._update = (
            parts._replace(netloc=host, path=each).geturl() for each in (path, sibling)
        )
        login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
        self._headers = urllib3.make_headers(
            basic_auth=login if parts.username else None, basic_auth_encoding="utf-8"
        )
        try:
            self._seconds = float(os.environ.get("KAIROS_STORE_TIMEOUT") or _SECONDS)
            timeout = urllib3.Timeout(min(_CONNECT_SECONDS, self._seconds), read=self._seconds)
        except ValueError as error:
            raise StoreError("KAIROS_STORE_TIMEOUT must be a number of seconds above 0") from error
        self._pool = urllib3.PoolManager(maxsize=8, retries=False, timeout=timeout)

    def results(self, text: str, parameters: Parameters = ()) -> QuerySolutions | QueryBoolean:
        """It asks for JSON, in which a cut can be told from a short answer."""
        body = self._ask(text, parameters, QueryResultsFormat.JSON.media_type)
        try:
            whole = pyoxigraph.parse_query_results(body, QueryResultsFormat.JSON)
            return pyoxigraph.parse_query_results(
                whole.serialize(format=QueryResultsFormat.TSV), QueryResultsFormat.TSV
            )
        except (OSError, SyntaxError) as error:
            raise self._cut_off(body) from error

    def rows(self, text: str, parameters: Parameters = ()) -> QuerySolutions:
        if not isinstance(found := self.results(text, parameters), QuerySolutions):
            raise self.failure("it answered a SELECT query with yes or no")
        return found

    def holds(self, pattern: str, parameters: Parameters = ()) -> bool:
        return any(True for _ in self.rows(f"SELECT (1 AS ?y) {{ {pattern} }} LIMIT 1", parameters))

    def triples(self, text: str, parameters: Parameters) -> list[Quad]:
        body = self._ask(text, parameters, RdfFormat.N_TRIPLES.media_type)
        try:
            return list(pyoxigraph.parse(body, RdfFormat.N_TRIPLES))
        except SyntaxError as error:
            raise self._cut_off(body) from error

    def update(self, operations: Iterable[str]) -> None:
        """One request, which the server applies wholly or not at all."""
        body = _PROLOGUE + " ;\n".join(operations)
        self._post(self._update, body, {"Content-Type": "application/sparql-update"})

    def failure(self, cause: str) -> StoreError:
        return StoreError(f"{self.address}: cannot use the store: {cause}")

    def _ask(self, text: str, parameters: Parameters, accept: str) -> bytes:
        form = urlencode([("query", _PROLOGUE + text), *parameters])
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": accept}
        return self._post(self._query, form, headers)

    def _post(self, url: str, body: str, headers: dict[str, str]) -> bytes:
        try:
            reply = self._pool.request(
                "POST", url, body=body.encode(), headers=self._headers | headers
            )
        except urllib3.exceptions.NewConnectionError as error:
            raise self.failure(f"no server answers there ({error.__cause__})") from error
        except urllib3.exceptions.TimeoutError as error:
            cause = f"no answer in {self._seconds:g} s; KAIROS_STORE_TIMEOUT sets that limit"
            raise self.failure(cause) from error
        except urllib3.exceptions.HTTPError as error:
            raise self.failure(f"the reply was cut off ({error})") from error
        if reply.status >= 300:
            raise self.failure(f"HTTP {reply.status} from {url}: {_line(reply.data[:300])}")
        if any(header in reply.headers for header in _PARTIAL):
            raise self.failure("the server cut its answer at a limit of rows or time; raise those")
        return reply.data

    def _cut_off(self, body: bytes) -> StoreError:
        return self.failure(f'the reply is cut off or is not SPARQL. It ends "{_line(body[-80:])}"')


def _line(data: bytes) -> str:
    return " ".join(data.decode(errors="replace").split())
