"""Trains the encoder and all heads together. A run that is stopped resumes where it saved."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoTokenizer

from kairos_kg.encoders.tagger_input import Windower
from kairos_kg.encoders.tagger_network import Network
from kairos_kg.encoders.tagger_spec import SENSE_WIDTH, TaggerSpec
from kairos_kg.encoders.tagger_weights import load_network, save_network
from training.corpora.frames import Roleset
from training.tagger.batch import make_batch
from training.tagger.curriculum import Course, steps
from training.tagger.encoding import Dropout, encode
from training.tagger.losses import Loss, losses

log = logging.getLogger(__name__)

_WARM_UP = 100
_SAVE_EVERY = 100
_FROZEN_PART = 6
# A task with few items in a step must not count as if it had many.
_FEWEST_ITEMS = 30
_WEIGHTS = defaultdict(
    lambda: 0.3,
    roles=0.4, sense=0.6, parent=0.6, start=0.5, end=0.5, entity=1.5, antecedent=2.0,
    trigger=2.0, news_event=1.0, kairos_event=3.0, timeline_event=1.0, predicate=1.0, lemma=0.6,
    factuality=1.2, order=1.2, overlap=0.6, tense=0.5, time=1.0, role=12.0, plot=3.0, same=1.0,
    part=0.5, signature=0.4, particular=0.15, hypothetical=0.15, dynamic=0.1, duration=0.15,
)  # fmt: skip


@dataclass(frozen=True)
class Schedule:
    """The rate holds for the first two fifths of the steps, and then falls to nothing."""

    steps: int
    seed: int
    encoder_rate: float = 1e-4
    head_rate: float = 1e-3

    @property
    def averaged(self) -> list[int]:
        """The steps whose weights are averaged with the last's, which overfit the small corpora."""
        saves = {round(part * self.steps / _SAVE_EVERY) * _SAVE_EVERY for part in (0.78, 0.6)}
        return sorted((step for step in saves if 0 < step < self.steps), reverse=True)

    def pace(self, step: int) -> float:
        return min((step + 1) / _WARM_UP, 1.0, (1 - step / self.steps) / 0.6)


def load_windower(encoder: str) -> Windower:
    return Windower(AutoTokenizer.from_pretrained(encoder).backend_tokenizer)


def train_jointly(
    spec: TaggerSpec,
    courses: Sequence[Course],
    rolesets: Sequence[Roleset],
    schedule: Schedule,
    checkpoint: Path,
) -> Network:
    """Fit a new network, or finish fitting the one in `checkpoint`."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(schedule.seed)
    windower = load_windower(spec.encoder)
    network = Network(spec, spec.encoder)
    _start_from_glosses(network, rolesets, windower)
    network.to(device)
    optimiser = _optimiser(network)
    dropout = Dropout(0.1, device)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    sums: dict[str, float] = defaultdict(float)
    counts: Counter[str] = Counter()
    for step, passages in islice(
        enumerate(steps(courses, schedule.seed, schedule.steps)), done, None
    ):
        torch.manual_seed((schedule.seed << 20) + step)
        rates = schedule.encoder_rate, schedule.head_rate
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * schedule.pace(step)
        batch = make_batch(passages, windower)
        with torch.autocast(device.type, torch.bfloat16):
            found = list(losses(network, spec, batch, encode(network, batch.windows, dropout)))
        descend(optimiser, found)
        for task, loss, count in found:
            sums[task] += loss.item()
            counts[task] += count
        if step + 1 in schedule.averaged:
            save_network(network, spec, checkpoint.with_suffix(f".{step + 1}.safetensors"))
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == schedule.steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(state | {"step": step + 1}, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            means = (
                f"{task} {sums[task] / count:.3f}" for task, count in sorted((+counts).items())
            )
            log.info("step %d: %s", step + 1, ", ".join(means))
            sums.clear()
            counts.clear()
    earlier = [checkpoint.with_suffix(f".{step}.safetensors") for step in schedule.averaged]
    return _averaged(network.cpu(), earlier)


def _averaged(network: Network, earlier: Sequence[Path]) -> Network:
    states = [network.state_dict(), *(load_network(path)[0].state_dict() for path in earlier)]
    for name, weight in states[0].items():
        # Frozen weights must stay the base model's to the bit, so that they are not stored.
        if not all(torch.equal(weight, state[name]) for state in states):
            weight.copy_(sum((state[name] for state in states[1:]), weight) / len(states))
    return network


def descend(optimiser: torch.optim.Optimizer, found: Sequence[Loss]) -> None:
    """Take one step down the weighted mean losses."""
    counts: Counter[str] = Counter()
    for task, _, count in found:
        counts[task] += count
    terms = [_WEIGHTS[task] * loss / max(counts[task], _FEWEST_ITEMS) for task, loss, _ in found]
    torch.autograd.backward(torch.stack(terms).sum())
    for group in optimiser.param_groups:
        torch.nn.utils.clip_grad_norm_(group["params"], 2.0, foreach=True)
    optimiser.step()
    optimiser.zero_grad()


def _optimiser(network: Network) -> torch.optim.Optimizer:
    network.encoder.embeddings.requires_grad_(False)
    layers = network.encoder.encoder.layer
    layers[: len(layers) // _FROZEN_PART].requires_grad_(False)
    encoder = [p for p in network.encoder.parameters() if p.requires_grad]
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": encoder, "weight_decay": 0.0}, {"params": heads, "weight_decay": 0.05}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


@torch.no_grad()
def _start_from_glosses(network: Network, rolesets: Sequence[Roleset], windower: Windower) -> None:
    """Most rolesets have an example or two, so each starts from the words that define it."""
    embeddings = network.encoder.get_input_embeddings().weight

    def meaning(words: Iterable[str]) -> Tensor:
        mean: Tensor = embeddings[[piece for w in words for piece in windower.pieces(w)]].mean(0)
        return mean

    glosses = torch.stack([meaning(f"{r.gloss} .".replace(",", " ").split()) for r in rolesets])
    reduced, _, _ = torch.pca_lowrank(glosses, q=SENSE_WIDTH)
    network.rolesets.weight.copy_(torch.nn.functional.normalize(reduced))
    # The first sense in a frame file is usually the commonest, and a phrasal verb is rare.
    priors = [
        0.5 * math.log(1 + len(r.examples)) + r.name.endswith(".01") - 1.5 * ("_" in r.name)
        for r in rolesets
    ]
    network.roleset_prior.copy_(torch.tensor(priors))
