"""The whole path, on a tiny Marian model that has learnt three sentences by heart."""

import json
import shutil

import pytest

from kairos_kg import KnowledgeBase
from kairos_kg.encoders.translation import Translator
from kairos_kg.model.errors import ModelError

sentencepiece = pytest.importorskip("sentencepiece")

PAIRS = {
    "Полиция задержала Генри Хьюза.": "Police arrested Henry Hughes.",
    "Бомба взорвалась на рынке.": "A bomb exploded at the market.",
    "Врачи спасли десять человек.": "Doctors saved ten people.",
}


def tokenizer_in(folder):
    """As opus-mt has it: two SentencePiece models and one vocabulary, which ends with <pad>."""
    from transformers import MarianTokenizer

    pieces = ["</s>", "<unk>"]
    for name, texts in (("source", PAIRS), ("target", PAIRS.values())):
        with (folder / f"{name}.spm").open("wb") as file:
            settings = {"vocab_size": 60, "model_type": "bpe", "minloglevel": 2, "num_threads": 1}
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(texts), model_writer=file, **settings
            )
        model = sentencepiece.SentencePieceProcessor(str(folder / f"{name}.spm"))
        pieces += [model.id_to_piece(number) for number in range(3, model.vocab_size())]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys([*pieces, "<pad>"]))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    return MarianTokenizer(*files, source_lang="ru", target_lang="en")


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    import torch
    from transformers import MarianConfig, MarianMTModel

    from kairos_kg.encoders.export import quietly

    folder = tmp_path_factory.mktemp("marian")
    with quietly():
        tokenizer = tokenizer_in(tmp_path_factory.mktemp("pieces"))
        pad = tokenizer.pad_token_id
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
        config = MarianConfig(
            vocab_size=pad + 1, d_model=32, max_position_embeddings=128, dropout=0.0,
            scale_embedding=True, activation_function="swish",
            pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, forced_eos_token_id=0,
            **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
        )  # fmt: skip
        torch.manual_seed(0)
        model = MarianMTModel(config)
        batch = tokenizer(
            [*PAIRS], text_target=[*PAIRS.values()], padding=True, return_tensors="pt"
        )
        batch["labels"][batch["labels"] == pad] = -100
        optimiser = torch.optim.Adam(model.parameters(), 0.01)
        for _ in range(120):
            optimiser.zero_grad()
            model(**batch).loss.backward()
            optimiser.step()
        model.generation_config.update(bad_words_ids=[[pad]], max_length=128, num_beams=6)
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    return folder


def test_model_in_a_folder_translates(marian):
    translator = Translator("ru", str(marian))
    assert {source: translator.translate(source) for source in PAIRS} == PAIRS


def test_weights_in_the_older_pickle_format_load_too(marian, tmp_path):
    import torch
    from safetensors.torch import load_file

    folder = shutil.copytree(marian, tmp_path / "old")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    source, english = next(iter(PAIRS.items()))
    assert Translator("ru", str(folder)).translate(source) == english


def test_sentence_longer_than_the_model_takes_is_not_cut_short(marian):
    assert Translator("ru", str(marian)).translate("Бомба взорвалась " * 100) == ""


@pytest.mark.parametrize("damage", ["unlink", "garble"])
@pytest.mark.parametrize("file", ["config.json", "source.spm", "vocab.json", "model.safetensors"])
def test_damaged_model_is_named_with_its_setting(marian, tmp_path, file, damage):
    path = shutil.copytree(marian, tmp_path / "broken") / file
    path.unlink() if damage == "unlink" else path.write_bytes(b"cut off")
    with pytest.raises(ModelError, match=r"broken.*\$KAIROS_TRANSLATOR_RU"):
        Translator("ru", str(path.parent)).translate("Бомба взорвалась на рынке.")


def test_a_missing_model_is_reported_and_its_arrival_gives_english_names(
    marian, tmp_path, monkeypatch, caplog
):
    (story := tmp_path / "story.txt").write_text(" ".join(PAIRS), "utf-8")
    (models := tmp_path / "models").mkdir()
    monkeypatch.setenv("KAIROS_TRANSLATE", "ru")
    monkeypatch.setenv("KAIROS_TRANSLATOR_RU", str(models))

    def exported():
        base = KnowledgeBase(tmp_path / "store")
        caplog.clear()
        base.extract(story, case="raid")
        base.export("raid", format="sdf", output=tmp_path / "raid.json")
        (instance,) = json.loads((tmp_path / "raid.json").read_text("utf-8"))["instances"]
        return {each.get("origName"): each["name"] for each in instance["entities"]}

    for _ in range(2):  # what was read in part is not taken to be up to date
        names = exported()
        assert "story.txt: was read only in part" in caplog.text
    assert names
    assert "Henry Hughes" not in names.values()

    shutil.copytree(marian, models, dirs_exist_ok=True)
    assert exported()["Генри Хьюза"] == "Henry Hughes"
    assert "in part" not in caplog.text
