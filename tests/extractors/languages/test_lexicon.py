import pytest

from kairos_extractors.text import TextExtractor, extractor_for
from kairos_extractors.text.lexicon import read_lexicon
from kairos_kg.model.errors import InputError

LEXICON = """\
# Bombardment, as soldiers speak of it.
[Q678146]
en: pound/VERB, light up
es: machacar
ru: утюжить, накрыть
uk: крити
Attacker = subject:person|organization
Target = object
Weapon = "with", "con", instrumental
"""


@pytest.fixture
def lexicon(tmp_path, monkeypatch):
    path = tmp_path / "team.lexicon"
    path.write_text(LEXICON, "utf-8")
    monkeypatch.setenv("KAIROS_LEXICON", str(path))
    return path


@pytest.fixture
def listed(lexicon, extract, extractors):
    def listed(code, text):
        assert extractors[code].tagger  # kept loaded, for the new extractor to share
        return extract(code, text, extractor_for(code))

    return listed


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("en", "Rebels pounded the town with mortars.", "pounded Rebels town mortars"),
        ("en", "The town was pounded by rebels with mortars.", "pounded rebels town mortars"),
        (
            "es",
            "Los rebeldes machacaron la base con morteros.",
            "machacaron rebeldes base morteros",
        ),
        ("ru", "Боевики утюжили город ракетами.", "утюжили Боевики город ракетами"),
        ("uk", "Бойовики крили місто ракетами.", "крили Бойовики місто ракетами"),
    ],
)
def test_listed_word_gets_its_type_and_roles(listed, event, roles, code, text, words):
    trigger, *fillers = words.split()
    evidence = listed(code, text)
    assert event(evidence, trigger).label == "Q678146"
    assert roles(evidence, trigger) == set(
        zip(["Attacker", "Target", "Weapon"], fillers, strict=True)
    )


def test_listed_event_can_be_denied(listed, event):
    assert event(listed("ru", "Боевики не утюжили город."), "утюжили").modality == ("negated",)


def test_part_of_speech_and_class_restrict_an_entry(listed, roles):
    evidence = listed("en", "He paid ten pounds. Waves pounded the coast. They lit up the base.")
    labelled = [e.span.of(evidence.document.text) for e in evidence.events if e.label]
    assert labelled == ["pounded", "lit up"]
    assert ("Attacker", "Waves") not in roles(evidence, "pounded")


def test_type_and_roles_reach_the_graph(lexicon, base, tmp_path, extractors):
    assert extractors["ru"].tagger
    (tmp_path / "front.txt").write_text("В понедельник боевики утюжили город ракетами.", "utf-8")
    base.extract(tmp_path / "front.txt", case="front")
    rows = base.query("SELECT ?who { ?e kairos:type wd:Q678146 ; role:A0/rdfs:label ?who }")
    assert [row["who"].lower() for row in rows] == ["militants"]


def test_fingerprint_follows_the_entries_of_its_language(lexicon):
    def fingerprints(text):
        lexicon.write_text(text, "utf-8")
        return [extractor_for(code).fingerprint for code in ("en", "ru")]

    english, russian = fingerprints(LEXICON)
    assert fingerprints(f"# A comment.\n{LEXICON}") == [english, russian]
    same, changed = fingerprints(LEXICON.replace("накрыть", "долбить"))
    assert (same, changed == russian) == (english, False)
    assert english != fingerprints(LEXICON.replace("Target", "Place"))[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_as_windows_saves_it_reads_the_same(lexicon, tmp_path, encoding):
    typed = LEXICON.replace("\n", " \r\n").replace('"with"', "“with”").replace("ru:", "RU :")
    (tmp_path / "typed.txt").write_bytes(typed.encode(encoding))
    assert read_lexicon(tmp_path / "typed.txt") == read_lexicon(lexicon)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("en: shell", 1, "a type must come first"),
        ("[Q1\nen: shell", 1, "in brackets"),
        ("[Q1]\nTarget = object", 1, "has no trigger"),
        ("[Q1]\nfr: bombarder", 2, '"fr" is none of the languages'),
        ("[Q1]\nen:", 2, "nothing follows"),
        ("[Q1]\nshell", 2, "expected triggers"),
        ("[Q1]\nen: shell/VREB", 2, "did you mean VERB"),
        ("[Q1]\nen: shell\n\nTarget = objetc", 4, "did you mean object"),
        ("[Q1]\nen: shell\nPlace = in", 3, 'a preposition such as "in"'),
        ("[Q1]\nen: shell\nTarget = object:persn", 3, "did you mean person"),
        ("[Q1]\nen: shell\n[Q2]\nen: shell/VERB", 4, r"already belongs to \[Q1\] at bad.lexicon:2"),
        ("# nothing", None, "is empty"),
    ],
)
def test_malformed_lexicon_is_refused_with_line_and_cause(tmp_path, text, line, cause):
    (path := tmp_path / "bad.lexicon").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        _ = TextExtractor(lexicon=path).fingerprint
    assert (refusal.value.file, refusal.value.line) == (str(path), line)
