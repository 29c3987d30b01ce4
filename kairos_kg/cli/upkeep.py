"""Looking after a store."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kairos_kg.cli.options import PATH, echo_json, knowledge_base, store_option, text_or_json

if TYPE_CHECKING:
    from kairos_kg.store.backups import Contents
    from kairos_kg.views.checkup import Checkup


@click.command()
@click.argument("file", type=PATH)
@store_option
def backup(file: Path) -> None:
    """Write the whole store, source texts included, to one ZIP file. Others may go on working."""
    click.echo(f"Wrote {_in_words(knowledge_base().backup(file))} to {file}.", err=True)


@click.command()
@click.argument("file", type=PATH)
@store_option
def restore(file: Path) -> None:
    """Fill a new store, in a folder or on a server, from a backup."""
    click.echo(f"Restored {_in_words(knowledge_base().restore(file))}.", err=True)


@click.command()
@text_or_json
@store_option
def doctor(form: str) -> None:
    """Check the store, the models, the extras and the disk. Nothing is fetched."""
    echo_checkup(knowledge_base().doctor(), form)


def echo_checkup(checkup: "Checkup", form: str = "text") -> None:
    if form == "json":
        echo_json([asdict(check) for check in checkup.checks])
    else:
        click.echo(checkup.text())
    if checkup.wrong:
        raise click.exceptions.Exit(1)


def _in_words(held: "Contents") -> str:
    from kairos_kg.views.text import counted

    cases, graphs, files = map(counted, held, ("case", "graph", "other file"))
    return f"{cases} in {graphs}, and {files}"
