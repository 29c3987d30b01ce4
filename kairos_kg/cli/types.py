"""Finding types, and getting more of them."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from kairos_kg.cli.options import PATH, echo_json, knowledge_base, store_option, text_or_json
from kairos_kg.cli.upkeep import echo_checkup


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--kind", type=click.Choice(["event", "entity", "relation"]))
@click.option("--top", type=click.IntRange(min=1), default=5, help="How many to show. Default: 5.")
@click.option("--similar", is_flag=True, help="After an exact match, show the nearest types too.")
@text_or_json
@store_option
def types(words: tuple[str, ...], kind: str | None, top: int, similar: bool, form: str) -> None:
    """Find types by qnode, label or meaning, with their roles."""
    from kairos_kg.views.types import hits_text

    hits = knowledge_base().types(" ".join(words), kind=kind, top=top, similar=similar)
    if form == "json":
        echo_json([asdict(hit) for hit in hits])
    else:
        click.echo(hits_text(hits))


@click.command()
@click.argument("what", type=click.Choice(["xpo", "wikidata", "models"]))
@click.option("--output", "-o", type=PATH, help="For xpo: a file or folder. Default: here.")
@click.option("--url", help="A mirror of XPO, or a SPARQL endpoint ($KAIROS_WIKIDATA_URL).")
@click.option("--contact", help="For wikidata: your e-mail or web address ($KAIROS_CONTACT).")
@click.option(
    "--for",
    "uses",
    metavar="USE",
    multiple=True,
    help="For models: only those for english, languages, speech, pictures or claims.",
)
@click.option("--force", is_flag=True, help="Fetch again what is there already.")
@store_option
def fetch(what: str, **options: Any) -> None:
    """Get more types, or the models.

    xpo downloads the public XPO overlay of 5,166 event types. wikidata adds labels, aliases and
    ancestors to the qnodes in the store. models downloads, prepares and tries each model, for use
    with no network.
    """
    from kairos_kg.views.checkup import Checkup

    got = knowledge_base().fetch(what, **options)
    if isinstance(got, Checkup):
        echo_checkup(got)
    elif isinstance(got, Path):
        click.echo(got)
        click.echo(f"To use it: kairos load {shlex.quote(str(got))}", err=True)
    else:
        click.echo(
            f"Items: {len(got.items):,}; unknown: {len(got.unknown):,}; requests: {got.requests:,}"
        )
        click.echo("Run a case again to match it with them.", err=True)
