"""What a case answers across sentences, and what it leaves open."""

import click

from kairos_kg.cli.options import echo_view, knowledge_base, store_option, text_or_json
from kairos_kg.model.questions import DEFAULT_QUESTIONS


@click.command()
@click.argument("case")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=DEFAULT_QUESTIONS,
    show_default=True,
    help="How many answered questions to give, and how many open ones.",
)
@text_or_json
@store_option
def questions(case: str, top: int, form: str) -> None:
    """Ask what takes several sentences to answer, and what is still open."""
    echo_view(knowledge_base().questions(case, top=top), form)
