"""The main job, and its stages one by one."""

import datetime
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from kairos_kg.cli.options import (
    PATH,
    echo_reports,
    exit_on_failures,
    knowledge_base,
    report_format,
    store_option,
    types_option,
)
from kairos_kg.model.errors import KairosError

if TYPE_CHECKING:
    from kairos_kg.views.report import Results

_NEXT = """
Try next:
  kairos explain demo                   why this schema
  kairos query next-steps --case demo   what to look for, from SPARQL
  kairos export demo --format trig      the whole case as RDF
  kairos run FOLDER                     your own articles, or a graph G"""

inputs_argument = click.argument("inputs", nargs=-1, required=True, type=PATH)
case_option = click.option("--case", help="Add all inputs to this case. Default: the first's stem.")
each_option = click.option("--each", is_flag=True, help="Make each input a case of its own.")
split_option = click.option(
    "--split", is_flag=True, help="Sort the documents into cases by incident, and list the cases."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Work in N processes on this machine.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on the Dask cluster that has this scheduler."
)
schemas_option = click.option(
    "--schemas",
    type=PATH,
    multiple=True,
    help="Load this file or folder, and choose only among these. Default: all schemas.",
)
use_option = click.option(
    "--use", metavar="NAME|FILE", help="Skip selection and use this schema; add #STEP for one part."
)
date_option = click.option(
    "--date",
    type=click.DateTime(["%Y-%m-%d"]),
    callback=lambda _, __, value: value and datetime.datetime.date(value),
    help="The date of documents that give none.",
)
_TOP = click.IntRange(min=0)


def _check_case(options: dict[str, Any]) -> None:
    from kairos_kg.pipeline.taking import Arrangement

    try:
        Arrangement(*(options[field.name] for field in fields(Arrangement)))
    except KairosError as error:
        raise click.UsageError(str(error)) from error


def _echo_cases(results: "Results") -> None:
    from kairos_kg.views.listings import corpus_text

    click.echo(corpus_text(results.cases))


def _echo_stored(results: "Results") -> None:
    if results.cases:
        _echo_cases(results)
    else:
        for report in results:
            click.echo(report.heading())
    exit_on_failures(results)


@click.command()
@report_format
@store_option
def demo(form: str) -> None:
    """Do the main job on a bundled case."""
    echo_reports([knowledge_base().demo()], form)
    click.echo(_NEXT, err=True)


@click.command()
@inputs_argument
@case_option
@each_option
@split_option
@workers_option
@scheduler_option
@schemas_option
@use_option
@types_option
@click.option("--top", type=_TOP, default=25, show_default=True, help="Leaf steps to predict.")
@date_option
@report_format
@store_option
def run(form: str, **options: Any) -> None:
    """Read or extract, fuse, match, predict and report.

    INPUTS are documents, graphs G, AIF, mention lines, or folders of them.
    """
    _check_case(options)
    results = knowledge_base().run(**options)
    if results.cases and form == "text":
        _echo_cases(results)
    else:
        echo_reports(results, form)
    exit_on_failures(results)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--library", help="The name for the schemas' library. Default: their folder's.")
@click.option("--case", help="Add all graphs to this case. Default: each is a case of its own.")
@store_option
def load(**options: Any) -> None:
    """Store schemas, types, references, graphs G, TA2 output, AIF, mentions, brat or an export."""
    _echo_stored(knowledge_base().load(**options))


@click.command()
@inputs_argument
@case_option
@each_option
@split_option
@workers_option
@scheduler_option
@types_option
@date_option
@store_option
def extract(**options: Any) -> None:
    """Add documents to a case and fuse them into its graph G."""
    _check_case(options)
    _echo_stored(knowledge_base().extract(**options))


@click.command()
@click.argument("case")
@schemas_option
@use_option
@report_format
@store_option
def match(form: str, **options: Any) -> None:
    """Choose a schema for a case and match its events."""
    echo_reports([knowledge_base().match(**options)], form)


@click.command()
@click.argument("case")
@click.option("--top", type=_TOP, help="Leaf steps to predict. Default: as last time, or 25.")
@click.option("--assume", metavar="STEP", multiple=True, help="Suppose that this has happened.")
@click.option("--deny", metavar="STEP", multiple=True, help="Suppose that this cannot happen.")
@report_format
@store_option
def predict(form: str, **options: Any) -> None:
    """Predict what is missing or comes next.

    With --assume or --deny, nothing is stored.
    """
    echo_reports([knowledge_base().predict(**options)], form)
