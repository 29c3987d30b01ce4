"""Options and output that several commands share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import click

if TYPE_CHECKING:
    from kairos_kg.knowledge_base import KnowledgeBase
    from kairos_kg.views.report import CaseReport, Results

# Whether a file exists is for the readers to say, so that it is a refused input and not bad usage.
PATH = click.Path(path_type=Path, readable=False)


def _remember_store(ctx: click.Context, _: click.Parameter, value: str | None) -> None:
    if value:
        ctx.meta["store"] = value


store_option = click.option(
    "--store",
    metavar="DIR|URL",
    expose_value=False,
    callback=_remember_store,
    help="A folder or a SPARQL server. Default: $KAIROS_STORE, or else ./kairos.store.",
)
report_format = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sdf"]),
    default="text",
    help="A report to read, one line of JSON for each case, or SDF 2.3 TA2 output.",
)
text_or_json = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
text_json_or_aif = click.option(
    "--format", "form", type=click.Choice(["text", "json", "aif"]), default="text"
)
types_option = click.option(
    "--types", type=PATH, multiple=True, help="Load this XPO overlay or type file first."
)


class View(Protocol):
    def text(self) -> str: ...
    def json(self) -> object: ...


def knowledge_base() -> "KnowledgeBase":
    """The knowledge base that `--store` names, before or after the command."""
    from kairos_kg.knowledge_base import KnowledgeBase

    return KnowledgeBase(click.get_current_context().meta.get("store"))


def echo_json(value: object) -> None:
    # Escaped, because some characters that JSON allows in a string end a line for other tools.
    click.echo(json.dumps(value))


def echo_view(view: View, form: str) -> None:
    if form == "json":
        echo_json(view.json())
    else:
        click.echo(view.text())


def echo_reports(reports: "Sequence[CaseReport]", form: str) -> None:
    indent = None if len(reports) > 1 else 2
    for number, report in enumerate(reports, 1):
        if form == "text":
            click.echo(report.text() + "\n" * (number < len(reports)))
        elif form == "json":
            echo_json(report.json())
        else:
            click.echo(json.dumps(report.sdf(), indent=indent, ensure_ascii=False))


def exit_on_failures(results: "Results") -> None:
    for failure in results.failures:
        click.echo(f"error: {failure}", err=True)
    if results.failures:
        click.echo("The other files were stored.", err=True)
        raise click.exceptions.Exit(1)
