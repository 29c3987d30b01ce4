import pytest

from kairos_kg.formats.needs import MAX_FRAMES, parse_need, read_need
from kairos_kg.model.errors import InputError

NEED = """# Who attacked the town?
?town = Zürich, "Dovrin, Old Town"
event: attack | shelling
  agent: ?who
  place: ?town
relation: member of
  subject: ?who
  object: Red Hand
"""


def test_need_has_entry_points_frames_and_their_lines():
    need = parse_need(NEED, "need")
    assert need.entry_points[0].names == ("Zürich", "Dovrin, Old Town")
    assert [(f.is_relation, f.kinds, f.line) for f in need.frames] == [
        (False, ("attack", "shelling"), 3),
        (True, ("member of",), 6),
    ]
    assert [slot.variable for slot in need.frames[1].slots] == ["?who", None]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    typed = NEED.replace('"Dovrin, Old Town"', "“Dovrin, Old Town”").replace("event:", "Event:")
    (path := tmp_path / "need.txt").write_text(typed, encoding, newline="\r\n")
    assert read_need(path) == parse_need(NEED, str(path))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("agent: ?who", 1, "comes before any"),
        ("event: attack\n\nwho did it", 3, "cannot read"),
        ("event:", 1, "needs a kind"),
        ("event: attack\nagent:", 2, "nothing after the colon"),
        ("event: attack\nagent: ?two words", 2, "is no variable"),
        ('event: attack\nagent: "Red Hand', 2, "quotation mark"),
        ("?a = X\n?a = Y\nevent: attack\nagent: ?a", 2, "already given on line 1"),
        ("event: attack\n?a = X", 2, "no role uses"),
        ("relation: spouse\nsubject: ?a", 1, '"object:"'),
        ("relation: spouse\nagent: ?a", 2, 'no "agent"'),
        ("event: attack\n" * (MAX_FRAMES + 1), MAX_FRAMES + 1, "limit"),
        ("# nothing", None, "asks for nothing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_malformed_need_is_refused_with_its_line_and_cause(text, line, cause):
    with pytest.raises(InputError) as refused:
        parse_need(text, "need.txt")
    assert refused.value.line == line
    assert cause in refused.value.cause
