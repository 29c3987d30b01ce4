"""Rebuilds the tagger's weights: `python -m training.tagger --work FOLDER`."""

import logging
from pathlib import Path

import click

from kairos_kg.encoders.tagger_weights import save_network
from training.corpora.brat import read_brat_folder
from training.corpora.frames import read_frames
from training.corpora.news import FOLDER
from training.tagger.curriculum import Course, labelled, news_course, read_courses
from training.tagger.joint import Schedule, train_jointly
from training.tagger.labels import label_triggers, make_spec


@click.command()
@click.option("--work", type=Path, required=True, help="For checkpoints. Name it again to resume.")
@click.option("--encoder", default="distilbert/distilroberta-base", show_default=True)
@click.option("--steps", default=5500, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--brat", type=Path, multiple=True, help="A folder of your own triggers to learn too."
)
@click.option(
    "--news",
    type=click.Choice(sorted(path.stem for path in FOLDER.glob("*.txt"))),
    multiple=True,
    help="A language of training/news to learn too, in the second half of the steps.",
)
def main(
    *,
    work: Path,
    encoder: str,
    steps: int,
    seed: int,
    brat: tuple[Path, ...],
    news: tuple[str, ...],
) -> None:
    """Train the tagger on the corpora in $KAIROS_DATA, on a GPU if there is one."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    work.mkdir(parents=True, exist_ok=True)
    rolesets = read_frames()
    courses = read_courses(rolesets)
    for folder in brat:
        courses.append(
            Course(labelled(read_brat_folder(folder), label_triggers), (0.04, 0.04), 110)
        )
    spec = make_spec(encoder, [d for course in courses for d in course.documents], rolesets)
    courses += [news_course(FOLDER / f"{language}.txt") for language in sorted(set(news))]
    network = train_jointly(spec, courses, rolesets, Schedule(steps, seed), work / "joint.pt")
    save_network(network, spec, work / "tagger.safetensors")


main()
