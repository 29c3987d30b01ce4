import random
import shutil
import unicodedata

import pytest

from kairos_kg.model.errors import InputError
from training.corpora.annotated import from_text
from training.corpora.news import FOLDER, read_news
from training.tagger.curriculum import Course, news_course, steps

SEARCH = "[0o la policía] busca* [1p a un hombre [ acusado*1 [2 de matar*?0 [1p a Luis Gil]]]]."


@pytest.fixture
def read(tmp_path):
    def read(markup, language="es"):
        shutil.copy(FOLDER / f"{language}.toml", tmp_path)
        (tmp_path / f"{language}.txt").write_bytes(markup.encode())
        return read_news(tmp_path / f"{language}.txt", held_out=False)

    return read


def phrase(document, words):
    return " ".join(document.words[word] for word in words)


def frames(document):
    return {
        phrase(document, p.words): {
            r.label: phrase(document, r.words) for r in p.roles if r.label != "V"
        }
        for p in document.predicates
    }


def test_clause_borrows_the_noun_that_it_describes(read):
    (document,) = read(SEARCH)
    assert frames(document) == {
        "busca": {"ARG0": "La policía", "ARG1": "a un hombre acusado de matar a Luis Gil"},
        "acusado": {"ARG1": "un hombre", "ARG2": "de matar a Luis Gil"},
        "matar": {"ARG0": "un hombre", "ARG1": "a Luis Gil"},
    }


def test_entities_leave_out_their_preposition(read):
    (document,) = read(SEARCH)
    assert [
        (phrase(document, e.words), document.words[e.head], e.kind) for e in document.entities
    ] == [
        ("La policía", "policía", "organization"),
        ("un hombre acusado de matar a Luis Gil", "hombre", "person"),
        ("Luis Gil", "Luis", "person"),
    ]


def test_tree_follows_from_the_brackets(read):
    (document,) = read("[1p его] не задержала*! [0o местная полиция [l Тулы]].", "ru")
    pos, relations = document.tags["pos"], document.tags["relation"]
    assert [
        (word, pos[n], relations[n], document.words[document.parents[n]])
        for n, word in enumerate(document.words)
    ] == [
        ("Его", "PRON", "obj", "задержала"),
        ("не", "PART", "advmod", "задержала"),
        ("задержала", "VERB", "root", "задержала"),
        ("местная", "ADJ", "amod", "полиция"),
        ("полиция", "NOUN", "nsubj", "задержала"),
        ("Тулы", "PROPN", "nmod", "полиция"),
        (".", "PUNCT", "punct", "задержала"),
    ]
    assert frames(document)["задержала"]["ARGM-NEG"] == "не"
    assert document.values["factuality"][2] < -1


def test_second_verb_shares_the_subject_of_the_first(read):
    (document,) = read("[Sp він] прибув*. | [0p водій] втік* [& і сховав*0 [1b авто]].", "uk")
    assert len(document.sentences) == 2
    assert frames(document)["сховав"] == {"ARG0": "Водій", "ARG1": "авто"}


def test_empty_file_is_refused(read):
    with pytest.raises(InputError, match="no sentence"):
        read("\n")


def test_file_saved_on_another_system_reads_the_same(read):
    plain = f"{SEARCH}\n\n{SEARCH}\n"
    assert read("\ufeff" + plain.replace("\n", " \r\n")) == read(plain)
    assert read(unicodedata.normalize("NFD", plain)) == read(plain)


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("[0p Ana huyó*", "not closed"),
        ("Ana] huyó*", "closes nothing"),
        ("[Xp Ana] huyó*", "known label"),
        ("huyó* gritó*", "second head"),
        ("huyó*7", "known label"),
        ("huyó* [L en ]", "no word of its own"),
        ("huyó* |", "no word of its own"),
    ],
)
def test_wrong_markup_is_refused_with_its_line(read, markup, cause):
    with pytest.raises(InputError, match=f"es.txt.*3.*{cause}"):
        read(f"{SEARCH}\n\n{markup}")


def test_damaged_markup_is_read_or_refused_and_never_crashes(read):
    chance = random.Random(0)
    refused = 0
    for _ in range(200):
        start = chance.randrange(len(SEARCH))
        damage = chance.choice(["", "]", "[R ", "*", " , ", "|"])
        try:
            read(SEARCH[:start] + damage + SEARCH[start + chance.randrange(9) :])
        except InputError:
            refused += 1
    assert 0 < refused < 200


@pytest.mark.parametrize("language", ["es", "ru", "uk"])
def test_a_tenth_of_the_news_is_held_out(language):
    taught, held_out = (
        [
            phrase(document, sentence)
            for document in read_news(FOLDER / f"{language}.txt", held_out=held_out)
            for sentence in document.sentences
        ]
        for held_out in (False, True)
    )
    assert len(taught) + len(held_out) > 500
    assert 0.08 < len(held_out) / (len(taught) + len(held_out)) < 0.12
    assert not set(taught) & set(held_out)


def test_news_leaves_the_first_half_alone_and_then_takes_only_its_share():
    english = [Course([from_text("en", "Ann fled Rome. " * 500)], (0.96, 0.96), 60)]
    news = news_course(FOLDER / "es.txt")
    mixed = list(steps([*english, news], 0, 400))
    assert mixed[:200] == list(steps(english, 0, 400))[:200]
    late = [passage for step in mixed[200:] for passage in step]
    foreign = sum(len(passage) for passage in late if passage.document.name != "en")
    assert foreign / sum(map(len, late)) == pytest.approx(news.shares[1], rel=0.1)
