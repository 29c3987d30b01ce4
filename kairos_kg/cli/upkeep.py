"""Looking after a store."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kairos_kg.cli.options import PATH, knowledge_base, store_option

if TYPE_CHECKING:
    from kairos_kg.store.backups import Contents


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


def _in_words(held: "Contents") -> str:
    from kairos_kg.views.text import counted

    cases, graphs, files = map(counted, held, ("case", "graph", "other file"))
    return f"{cases} in {graphs}, and {files}"
