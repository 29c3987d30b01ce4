"""Who claims what."""

from pathlib import Path

import click

from kairos_kg.cli.options import PATH, echo_view, knowledge_base, store_option, text_json_or_aif


@click.command()
@click.argument("case")
@click.option("--topics", type=PATH, help="Templates with an X. They stay with the case.")
@click.option("--no-topics", is_flag=True, help="Go back to topics from the events' types.")
@text_json_or_aif
@store_option
def claims(case: str, topics: Path | None, no_topics: bool, form: str) -> None:
    """Show who claims what in a case, and which claims support or refute one another."""
    if topics and no_topics:
        raise click.UsageError("give --topics or --no-topics, and not both")
    found = knowledge_base().claims(case, topics=() if no_topics else topics)
    if form == "aif":
        click.echo(found.aif(), nl=False)
    else:
        echo_view(found, form)
