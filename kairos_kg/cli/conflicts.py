"""Where sources disagree, how far each is trusted, and the hypotheses that follow."""

from pathlib import Path

import click

from kairos_kg.cli.options import (
    PATH,
    echo_view,
    knowledge_base,
    store_option,
    text_json_or_aif,
    text_or_json,
)
from kairos_kg.model.conflicts import DEFAULT_HYPOTHESES, DEFAULT_SIZE


@click.command()
@click.argument("case")
@text_or_json
@store_option
def conflicts(case: str, form: str) -> None:
    """Show where a case's sources disagree, side by side."""
    echo_view(knowledge_base().conflicts(case), form)


@click.command()
@click.argument("case")
@click.option("--need", type=PATH, help="A statement of information need. Default: the conflicts.")
@click.option("--top", default=DEFAULT_HYPOTHESES, show_default=True, help="How many to give.")
@click.option(
    "--size", default=DEFAULT_SIZE, show_default=True, help="The most events and relations in one."
)
@text_json_or_aif
@click.option("-o", "--output", type=PATH, metavar="DIR", help="For aif: a file for each, in here.")
@store_option
def hypotheses(
    case: str, need: Path | None, top: int, size: int, output: Path | None, form: str
) -> None:
    """Rank competing accounts of a case, each consistent in itself."""
    if output and form != "aif":
        raise click.UsageError("--output is for --format aif")
    found = knowledge_base().hypotheses(case, need=need, top=top, size=size)
    if output:
        click.echo("\n".join(map(str, found.write_aif(output))) or found.heading())
    elif form == "aif":
        click.echo(found.aif(), nl=False)
    else:
        echo_view(found, form)


@click.command()
@click.argument("case")
@click.argument("pattern", required=False)
@click.argument("value", type=float, required=False)
@click.option("--reset", is_flag=True, help="Take back the setting for PATTERN.")
@text_or_json
@store_option
def trust(case: str, pattern: str | None, value: float | None, reset: bool, form: str) -> None:
    """Set the trust, from 0 to 1, in some of a case's documents.

    PATTERN is a document's name, or a quoted pattern such as 'blogs/*'. With none, list the trust
    in each document.
    """
    if (pattern is not None) != (reset or value is not None) or (reset and value is not None):
        raise click.UsageError("give PATTERN and either VALUE or --reset, or else none of them")
    echo_view(knowledge_base().trust(case, pattern, value), form)
