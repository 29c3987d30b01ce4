"""The names in a query's text. They serve for hints and limits; Oxigraph alone judges syntax."""

import re
from dataclasses import dataclass

from pyoxigraph import NamedNode

from kairos_kg.model.vocabulary import PREFIXES
from kairos_kg.store.protocol import Dataset

_TOKEN = re.compile(
    r"""
    \#[^\r\n]* | [?$@]\w+
    | \"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")? | '''(?:[^'\\]|\\.|'(?!''))*+(?:''')?
    | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?
    | (?i:prefix)\s+(?P<declared>[\w.-]*+):\s*+<(?P<base>[^<>\s]*+)>
    | <(?P<iri>[^<>"{}|^`\\\s]*+)>
    | (?P<prefix>[\w-]*+):(?P<local>(?:[\w:%-]|\\.|\.(?=\w))*+)
    | [\w-]++ | (?P<open>[({\[]) | (?P<close>[)}\]]) | (?P<operator>[|&+*/]+)
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Names:
    """`depth` is how deeply the query's brackets nest. `operators` counts groups too."""

    iris: tuple[str, ...]
    prefixes: tuple[str, ...]
    undeclared: tuple[str, ...]
    depth: int
    operators: int


def dataset_in(text: str) -> Dataset:
    """The graphs that a valid query names with FROM and FROM NAMED.

    >>> dataset_in('PREFIX a: <urn:a/> ASK FROM a:x from named <urn:y> { ?s ?p "FROM <urn:z>" }')
    Dataset(default=(<NamedNode value=urn:a/x>,), named=(<NamedNode value=urn:y>,))
    """
    prologue, previous = "", ""
    graphs: dict[str, list[NamedNode]] = {"from": [], "named": []}
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "base":
            prologue += token[0]
        elif previous in graphs and token.lastgroup in ("iri", "local"):
            graphs[previous] += map(NamedNode, names_in(prologue + token[0]).iris)
        previous = previous if token[0].startswith("#") else token[0].lower()
    return Dataset(tuple(graphs["from"]), tuple(graphs["named"]))


def names_in(text: str) -> Names:
    """Strings and comments name nothing.

    >>> names_in('ASK { ?e a kairos:Event ; foaf:name "rdfs:label" } # <urn:x>').iris
    ('urn:kairos:ontology#Event',)
    """
    bases, iris, undeclared = dict(PREFIXES), [], []
    depth = deepest = operators = 0
    for token in _TOKEN.finditer(text):
        operators += token.lastgroup == "operator" or token[0] == "{"
        match token.lastgroup:
            case "base":
                bases[token["declared"]] = token["base"]
            case "iri":
                iris.append(token["iri"])
            case "local" if token["prefix"] not in bases:
                undeclared += [token["prefix"]] * (token["prefix"] != "_")
            case "local" if token["local"]:
                iris.append(bases[token["prefix"]] + token["local"].replace("\\", ""))
            case "open":
                deepest = max(deepest, depth := depth + 1)
            case "close":
                depth -= 1
    return Names(tuple(dict.fromkeys(iris)), tuple(bases), tuple(undeclared), deepest, operators)
