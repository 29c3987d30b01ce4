"""Looking at cases, overruling them and deleting them."""

from dataclasses import asdict
from typing import Any

import click

from kairos_kg.cli.options import (
    echo_json,
    echo_reports,
    knowledge_base,
    report_format,
    store_option,
    text_or_json,
)


@click.command("list")
@text_or_json
@store_option
def list_(form: str) -> None:
    """List the cases, schemas and types in the store."""
    from kairos_kg.views.listings import holdings_text

    held = knowledge_base().list()
    echo_json(asdict(held)) if form == "json" else click.echo(holdings_text(held))


@click.command()
@click.argument("case")
@report_format
@store_option
def show(case: str, form: str) -> None:
    """Print the report on a stored case."""
    echo_reports([knowledge_base().show(case)], form)


@click.command()
@click.argument("case")
@text_or_json
@store_option
def changes(case: str, form: str) -> None:
    """Tell what the last update of a case brought."""
    from kairos_kg.views.listings import update_text

    update = knowledge_base().changes(case)
    listed = {"case": case, "changes": list(map(asdict, update.changes))}
    echo_json(listed) if form == "json" else click.echo(update_text(update))


@click.command()
@click.argument("case")
@click.option("--event", help="Why this event matches its step, or none.")
@click.option("--step", help="Why this step is seen, predicted or ruled out.")
@text_or_json
@store_option
def explain(case: str, event: str | None, step: str | None, form: str) -> None:
    """Say why: the signals, the rules and the source sentences.

    With no option, explain the choice of schema.
    """
    found = knowledge_base().explain(case, event=event, step=step)
    echo_json(asdict(found)) if form == "json" else click.echo(found.text())


@click.command()
@click.argument("case")
@click.option("--schema", metavar="NAME", help="This is the case's schema.")
@click.option("--event", help="With --step: this event is that step.")
@click.option("--step", help="Alone: this step has happened, or will.")
@click.option(
    "--merge",
    nargs=2,
    metavar="EVENT EVENT",
    help="These are one event. With --reject, the second is a mention: DOCUMENT:START-END.",
)
@click.option("--document", metavar="NAME", help="This set-aside document belongs to the case.")
@click.option("--reject", is_flag=True, help="Say the opposite. With --event alone: it is no step.")
@click.option("--note", default="", help="Why. It is exported only on request.")
@click.option("--undo", type=int, metavar="NUMBER", help="Take back a correction.")
@store_option
def correct(case: str, **options: Any) -> None:
    """Pin or reject a schema, match, merge or prediction.

    With no option, list the case's corrections.
    """
    from kairos_kg.views.listings import corrections_text

    base, given = knowledge_base(), any(options.values()) or options["undo"] is not None
    report = base.correct(case, **options) if given else base.show(case)
    click.echo(f"{report.heading()}\n\n{corrections_text(report)}")


@click.command()
@click.argument("case", required=False)
@click.option("--document", metavar="NAME", help="Only this document of the case.")
@click.option("--schema", metavar="NAME", help="A schema.")
@click.option("--library", metavar="NAME", help="A library and its schemas.")
@click.option("--types", metavar="NAME", help="A type file, by its file name.")
@click.option("--reference", metavar="NAME", help="A reference graph, by its file name.")
@click.option("--frames", metavar="NAME", help="A SemLink file, by its file name.")
@store_option
def remove(**options: Any) -> None:
    """Erase a case, document, schema, library, type file, reference graph or SemLink file."""
    if not any(options.values()):
        raise click.UsageError(
            "name a case, or give --schema, --library, --types, --reference or --frames"
        )
    knowledge_base().remove(**options)
