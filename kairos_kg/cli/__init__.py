"""The `kairos` command: thin callers of `KnowledgeBase`."""

import errno
import gc
import importlib
import logging
import os
import signal
import sys
from typing import Any

import click

from kairos_kg.cli.options import store_option
from kairos_kg.model.errors import KairosError

# Each command's module, in the order of the help. A module is imported only when it is used.
COMMANDS = {
    **dict.fromkeys(("demo", "run", "load", "extract", "match", "predict"), "stages"),
    **dict.fromkeys(("list", "show", "changes", "explain", "correct", "remove"), "cases"),
    **dict.fromkeys(("evaluate", "learn"), "learning"),
    **dict.fromkeys(("conflicts", "trust", "hypotheses"), "conflicts"),
    "claims": "claims",
    "questions": "questions",
    "query": "query",
    "export": "data",
    "draw": "draw",
    "serve": "serve",
    "validate": "validate",
    "schemas": "schemas",
    **dict.fromkeys(("types", "fetch"), "types"),
    **dict.fromkeys(("backup", "restore", "doctor"), "upkeep"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"kairos_kg.cli.{COMMANDS[cmd_name]}")
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except KairosError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(1)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            target = error.filename or "the output"
            click.echo(f"error: cannot write {target}: {error.strerror}", err=True)
            sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115 - or exiting tries again
            ctx.exit(1)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(
            "warning: " * (record.levelno >= logging.WARNING) + record.getMessage(), err=True
        )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kairos-kg", prog_name="kairos")
@store_option
def kairos() -> None:
    """Tell what kind of complex event is unfolding, what has happened, and what is missing or next.

    Start with `kairos demo`.
    """
    log = logging.getLogger("kairos_kg")
    log.handlers, log.propagate = [_Messages()], False
    log.setLevel(logging.INFO)


def main() -> None:
    # Python would hold Ctrl-C until a SPARQL query ends. Dying at once is safe: commits are atomic.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(100_000)  # a run makes millions of small tuples, and almost no cycles
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    kairos(prog_name="kairos")
