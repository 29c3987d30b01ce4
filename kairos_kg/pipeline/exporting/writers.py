"""How each format is made of a selection. Each imports its own libraries, when it is asked for."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from pyoxigraph import RdfFormat

from kairos_kg.formats.files import replacing_files
from kairos_kg.formats.rdf import write_rdf
from kairos_kg.formats.sdf.splicing import json_file
from kairos_kg.model.errors import KairosError
from kairos_kg.model.names import slug
from kairos_kg.model.property_graph import Edge, Node
from kairos_kg.pipeline.exporting.additions import ontology
from kairos_kg.pipeline.exporting.datasets import dataset
from kairos_kg.pipeline.exporting.selection import Selection


def rdf(syntax: RdfFormat, selection: Selection, output: IO[bytes]) -> None:
    write_rdf(dataset(selection), syntax, output)


def jsonld(selection: Selection, output: IO[bytes]) -> None:
    from kairos_kg.formats.jsonld import write_jsonld

    write_jsonld(dataset(selection), ontology(), output)


def sdf(selection: Selection, output: IO[bytes]) -> None:
    """A case is TA2 output, and a library is one packed file."""
    if selection.library is None:
        (report,) = selection.reports()
        output.write(json_file(report.sdf()).encode())
        return
    from kairos_kg.curation.conversion import library_header
    from kairos_kg.curation.packing import pack
    from kairos_kg.formats.sdf.versions import Version

    if not (schemas := list(selection.schemas())):
        raise KairosError(f'the library "{selection.library}" has no schemas left')
    packed = pack(schemas, Version.V3, library_header(slug(selection.library)))
    output.write(json_file(packed).encode())


def aif(selection: Selection, output: IO[bytes]) -> None:
    from kairos_kg.formats.aif.writing import write_aif

    write_aif(((report.graph, report.citing) for report in selection.reports()), output)


def graphml(selection: Selection, output: IO[bytes]) -> None:
    from kairos_kg.formats.graphml import write_graphml

    write_graphml(_network(selection), output)


def tables(selection: Selection, folder: Path) -> None:
    from kairos_kg.formats.tables import EDGES, NODES, write_tables

    with (
        replacing_files(folder) as scratch,
        (scratch / NODES).open("wb") as nodes,
        (scratch / EDGES).open("wb") as edges,
    ):
        write_tables(_network(selection), nodes, edges)


def html(selection: Selection, output: IO[bytes]) -> None:
    from kairos_kg.views.html_report import html_report

    title = selection.case or selection.library or "All cases"
    schemas = () if selection.library is None else selection.schemas()
    for piece in html_report(
        selection.draft, title, selection.reports(), schemas, selection.private
    ):
        output.write(piece.encode())


def _network(selection: Selection) -> Iterator[Node | Edge]:
    from kairos_kg.views.networks import case_network, schema_network

    for report in selection.reports():
        yield from case_network(report)
    for schema in selection.schemas():
        yield from schema_network(schema)
