"""Every model that the settings call for: whether it is ready, and making it so."""

import os
import shutil
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from huggingface_hub import is_offline_mode, try_to_load_from_cache

from kairos_extractors.text import extractor as text
from kairos_extractors.text.language import LANGUAGES
from kairos_extractors.text.translation.rereading import second_reading
from kairos_kg.encoders.cache import cache_folder
from kairos_kg.encoders.entailment import Entailment
from kairos_kg.encoders.objects import ObjectDetector
from kairos_kg.encoders.pictures import CaptionEncoder, PictureEncoder
from kairos_kg.encoders.sentences import SentenceEncoder
from kairos_kg.encoders.sound_tagger import SoundTagger
from kairos_kg.encoders.tagger import Tagger, read_spec, tagger_fingerprint
from kairos_kg.encoders.translation import Translator
from kairos_kg.encoders.whisper import Whisper
from kairos_kg.linking.sources import Gazetteer, gazetteer_fingerprint
from kairos_kg.matching.weights import tuned_encoder
from kairos_kg.model.errors import ModelError, NotFoundError
from kairos_kg.pipeline.extras import lacking
from kairos_kg.views.checkup import Check, Checkup, Health

USES = ("english", "languages", "speech", "pictures", "claims")
_MEDIA_USES = ("speech", "pictures")


@dataclass(frozen=True)
class Model:
    """`setting` chooses `name`. `trial` runs the model, which prepares it if need be.

    `key` is its folder in the cache. With none, it runs from what the hub's client downloaded.
    """

    job: str
    use: str
    setting: str
    name: str
    key: str | None
    trial: Callable[[], object]

    @property
    def folder(self) -> Path | None:
        return cache_folder() / "models" / self.key if self.key else None

    @property
    def is_at_hand(self) -> bool:
        """Whether it can be prepared with no network."""
        if not self.setting or Path(self.name).is_dir():
            return True
        try:
            return isinstance(try_to_load_from_cache(self.name, "config.json"), str)
        except ValueError:  # it is no name of the hub's
            return False

    def check(self, status: Health, found: str, remedy: str = "") -> Check:
        chosen = f"{self.name} (${self.setting})" if self.setting else self.name
        return Check("models", self.job, status, f"{chosen} {found}", remedy)


def models() -> Iterator[Model]:
    """Nothing is loaded or fetched."""
    for job, setting, encoder in (
        ("sentences", "KAIROS_SENTENCE_MODEL", SentenceEncoder()),
        ("matcher", "KAIROS_MATCHER_ENCODER", tuned_encoder()),
    ):
        trial = partial(encoder.encode, ["a trial"])
        yield Model(job, "english", setting, encoder.model, encoder.fingerprint, trial)
    yield _tagger("English tagger", "english", "KAIROS_TAGGER", text.ENGLISH_WEIGHTS)
    key = f"gazetteer-{gazetteer_fingerprint()}"
    yield Model("places", "english", "", "the built-in gazetteer", key, _look_up_a_place)
    setting = "KAIROS_MULTILINGUAL_TAGGER"
    yield _tagger("multilingual tagger", "languages", setting, text.MULTILINGUAL_WEIGHTS)
    for language in LANGUAGES[1:]:
        if second_reading(language, text.TextExtractor):
            own, setting = Translator(language), f"KAIROS_TRANSLATOR_{language.upper()}"
            job = f"translation from {language}"
            yield Model(job, "languages", setting, own.model, None, partial(own.translate, "1"))
    judge = Entailment()
    asking = partial(judge.judge, [("a trial", "a trial")])
    yield Model("inference", "claims", "KAIROS_NLI_MODEL", judge.model, judge.fingerprint, asking)
    if not lacking("media"):
        yield from _media_models()


def _tagger(job: str, use: str, setting: str, shipped: Path) -> Model:
    weights = Path(os.environ.get(setting) or shipped)
    encoder = os.environ.get(f"{setting}_ENCODER") or None
    key, name = tagger_fingerprint(weights, encoder), encoder or read_spec(weights).encoder
    return Model(job, use, f"{setting}_ENCODER", name, key, partial(Tagger, weights, encoder))


def _look_up_a_place() -> None:
    with Gazetteer() as places:
        places.spellings("lima")


def _media_models() -> Iterator[Model]:
    blank = np.zeros((64, 64, 3), np.uint8)
    speech, sounds, objects = Whisper(), SoundTagger(), ObjectDetector()
    pictures, captions = PictureEncoder(), CaptionEncoder()
    for job, use, setting, model, trial in (
        ("speech", "speech", "SPEECH", speech, speech.load),
        ("sounds", "speech", "SOUND", sounds, sounds.load),
        ("pictures", "pictures", "PICTURE", pictures, partial(pictures.encode, blank)),
        ("picture phrases", "pictures", "PICTURE", captions, partial(captions.encode, ["a trial"])),
        ("objects", "pictures", "OBJECT", objects, partial(objects.detect, blank, 1)),
    ):
        if model is not sounds or sounds.wanted:
            yield Model(job, use, f"KAIROS_{setting}_MODEL", model.model, model.fingerprint, trial)


def readiness(model: Model) -> Check:
    remedy = f"`kairos fetch models --for {model.use}`"
    if model.folder.is_dir() if model.folder else model.is_at_hand:
        return model.check(Health.OK, "is ready")
    if model.is_at_hand:
        return model.check(
            Health.NOTE, "will be prepared at its first use", f"{remedy} does it now"
        )
    if model.name.startswith(("/", ".", "~")):
        return model.check(Health.WRONG, "is no folder", f"mend or unset ${model.setting}")
    if not is_offline_mode():
        return model.check(Health.NOTE, "will be fetched at its first use", f"{remedy} does it now")
    return model.check(
        Health.WRONG if model.use == "english" else Health.NOTE,
        "is missing, and $HF_HUB_OFFLINE forbids fetching it",
        f"run {remedy} where there is a network, and copy the cache here",
    )


def fetch_models(uses: Collection[str], again: bool) -> Checkup:
    """Prepare and try each model of these uses, or of all. A failure does not stop the rest."""
    for use in uses:
        if use not in USES:
            raise NotFoundError("use", use, USES)
        if use in _MEDIA_USES and lacking("media"):
            raise ModelError(f'the models for {use} need an extra: pip install "kairos-kg[media]"')
    return Checkup(tuple(_fetched(m, again) for m in models() if not uses or m.use in uses))


def _fetched(model: Model, again: bool) -> Check:
    if again and model.folder and model.folder.is_dir():
        shutil.rmtree(model.folder)
    try:
        model.trial()
    except ModelError as error:
        remedy = f"try again with a network, or set ${model.setting} to a folder that holds it"
        cause = str(error).splitlines()[0]
        return model.check(Health.WRONG, f"is missing: {cause}", remedy if model.setting else "")
    return model.check(Health.OK, "is ready")
