"""Files of a given size. Each function writes one into a folder, and returns its path."""

import json
from pathlib import Path

SENTENCE = "The river rose and the town was flooded. "


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def _prose(characters: int) -> str:
    return (SENTENCE * (characters // len(SENTENCE) + 1))[:characters]


def _step(number: int, children: range | list[int], **more: object) -> dict[str, object]:
    below = {"children": [f"t:{n}" for n in children], "children_gate": "or"} if children else {}
    return {"@id": f"t:{number}", "name": f"step {number % 7}", **below, **more}


def _schema(path: Path, steps: list[dict[str, object]]) -> Path:
    return written(path, json.dumps({"sdfVersion": "3.0", "events": steps}))


def tree(folder: Path, steps: int) -> Path:
    """Twenty children to a step. The names repeat, so that the encoder's time is left out."""
    below = (range(20 * n + 1, min(20 * n + 21, steps)) for n in range(steps))
    return _schema(folder / "tree.json", [_step(n, each) for n, each in enumerate(below)])


def chain(folder: Path, levels: int) -> Path:
    steps = [_step(n, range(n + 1, min(n + 2, levels))) for n in range(levels)]
    return _schema(folder / "chain.json", steps)


def references(folder: Path, depth: int) -> Path:
    for n in range(depth + 1):
        onward = {"subschema": f"{n + 1}.json"} if n < depth else {}
        _schema(folder / f"{n}.json", [_step(0, [1]), _step(1, [], privateData=onward)])
    return folder / "0.json"


def nested(folder: Path, depth: int) -> Path:
    comment = json.loads("[" * (depth - 3) + "0" + "]" * (depth - 3))
    return _schema(folder / "nested.json", [_step(0, [], comment=comment)])


def _beside_a_step(values: str) -> str:
    return f'{{"sdfVersion":"3.0","events":[{{"@id":"t:0"}}],"comment":[{values}0]}}'


def padded(folder: Path, size: int) -> Path:
    values = f'"{"x" * 97}",' * (size // 100 - 1)
    return written(folder / "padded.json", _beside_a_step(values).ljust(size))


def empty_objects(folder: Path, marks: int) -> Path:
    """The most memory for so many commas and opening brackets, six of which are the schema's."""
    pairs, odd = divmod(marks - 6, 2)
    return written(folder / "empty.json", _beside_a_step("{}," * pairs + "0," * odd))


def graph(folder: Path, events: int) -> Path:
    observed = [_step(n, [], provenance="p", outlinks=[f"t:{n + 1}"]) for n in range(events)]
    document = {"sdfVersion": "2.3", "instances": [{"events": observed}]}
    return written(folder / "graph.json", json.dumps(document))


def profile(folder: Path, steps: int) -> Path:
    lines = (f"Step {n} Act: it happens. Ordering: Required\n" for n in range(1, steps + 1))
    return written(folder / "profile.txt", "Title: Long\n" + "".join(lines))


def article(folder: Path, characters: int) -> Path:
    return written(folder / "article.txt", _prose(characters))


def records(folder: Path, size: int) -> Path:
    line = json.dumps({"text": _prose(4000), "date": "2024-03-04"}) + "\n"
    return written(folder / "articles.jsonl", (line * (size // len(line))).ljust(size))


def mention_lines(folder: Path, size: int) -> Path:
    events = [{"start": n, "end": n + 9, "type": "flood"} for n in range(0, 4000, 200)]
    line = json.dumps({"document": "d", "text": _prose(4000), "events": events}) + "\n"
    return written(folder / "mentions.jsonl", (line * (size // len(line))).ljust(size))


def short_rows(folder: Path, rows: int) -> Path:
    return written(folder / "rows.csv", "text\n" + "it is in the town\n" * rows)


def blank_lines(folder: Path, lines: int) -> Path:
    return written(folder / "blank.jsonl", json.dumps({"text": SENTENCE}) + "\n" * lines)


def annotation(folder: Path, lines: int) -> Path:
    article(folder, 5_000_000)
    starts = (n // 5 * len(SENTENCE) + n % 5 for n in range(lines))
    marks = (f"T{n}\tThing {start} {start + 9}\n" for n, start in enumerate(starts))
    return written(folder / "article.ann", "".join(marks))


def ltf(folder: Path, tags: int) -> Path:
    segment = f'<SEG start_char="0"><ORIGINAL_TEXT>{SENTENCE}</ORIGINAL_TEXT></SEG>'
    return written(folder / "a.ltf.xml", f"<DOC>{segment}{'<TOKEN/>' * (tags - 6)}</DOC>")


def page_of_elements(folder: Path, elements: int) -> Path:
    paragraphs = "".join(f"<p>{n}: {SENTENCE}</p>" for n in range(elements - 3))
    return written(
        folder / "page.html", f"<html><body><article>{paragraphs}</article></body></html>"
    )


def page_of_bytes(folder: Path, size: int) -> Path:
    script = f"<script>{'x' * 2**20}</script>" * (size // 2**20 - 1)
    page = f"<html>{script}<body><p>{_prose(4000)}</p></body></html>"
    return written(folder / "page.html", page.ljust(size))


def page_of_levels(folder: Path, levels: int) -> Path:
    return written(folder / "page.html", f"<html><body>{'<div>' * (levels - 3)}<p>{_prose(4000)}")


def pdf(folder: Path, pages: int) -> Path:
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path := folder / "long.pdf"))
    for _ in range(pages):
        canvas.drawString(50, 700, SENTENCE)
        canvas.showPage()
    canvas.save()
    return path


def word(folder: Path, megabytes: int) -> Path:
    """Short paragraphs, which unpack to nearly so many megabytes."""
    from zipfile import ZIP_DEFLATED, ZipFile

    import docx

    docx.Document().save(str(blank := folder / "blank.docx"))
    paragraph = b"<w:p><w:r><w:t>Rain.</w:t></w:r></w:p>".ljust(64)
    body = b"<w:body>" + paragraph * ((megabytes - 1) * 2**20 // 64)
    with ZipFile(blank) as old, ZipFile(path := folder / "long.docx", "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", body))
    return path


def folders(folder: Path, levels: int) -> Path:
    (deepest := folder.joinpath("top", *"f" * levels)).mkdir(parents=True)
    article(deepest, 100)
    return folder / "top"


def need(folder: Path, characters: int) -> Path:
    return written(folder / "a.need", ("event: attack" + "\nagent: ?who" * 8000).ljust(characters))


def lexicon(folder: Path, lines: int) -> Path:
    triggers = (f"\nen: word{n}" for n in range(lines - 1))
    return written(folder / "a.lexicon", "[Q678146]" + "".join(triggers))


def long_query(folder: Path, size: int) -> Path:
    values = '"flood" ' * (size // 8 - 5)
    return written(folder / "a.rq", f"SELECT * {{ VALUES ?x {{ {values} }} }}".ljust(size))


def deep_query(folder: Path, levels: int) -> Path:
    return written(folder / "a.rq", "ASK " + "{" * levels + " ?s ?p ?o " + "}" * levels)


def wide_query(folder: Path, operators: int) -> Path:
    return written(folder / "a.rq", f"SELECT (1{' + 1' * (operators - 1)} AS ?n) {{}}")
