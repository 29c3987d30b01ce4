"""Shows where in a picture or a recording a mention is: its box is drawn, and its clip plays."""

import asyncio
import base64
import io
from dataclasses import dataclass
from html import escape

from fastapi import HTTPException
from fastapi.responses import FileResponse
from nicegui import app, ui

from kairos_kg.formats.media.files import MediaFile, is_recording, is_subtitles, require_extra
from kairos_kg.knowledge_base import KnowledgeBase
from kairos_kg.model.citations import in_words
from kairos_kg.model.errors import KairosError
from kairos_kg.model.evidence import Evidence, Mention
from kairos_kg.model.media import Locator
from kairos_kg.workbench.links import address
from kairos_kg.workbench.services import Services
from kairos_kg.workbench.widgets import block, note

_SHOWN_SIDE = 1280
# Whatever a file turns out to hold, a browser that opens it alone must not run it.
_HEADERS = {"Content-Security-Policy": "sandbox", "Cache-Control": "private, no-store"}
_GONE = (
    "The file has been moved or changed since it was read, or did not come with this case. "
    "Run or upload it again to see it here."
)


@dataclass(frozen=True)
class _Shown:
    html: str = ""
    remark: str = ""


def register(services: Services) -> None:
    @app.get("/clip", include_in_schema=False)
    def clip(case: str, document: str) -> FileResponse:
        """The names are looked up in the store, and are never used as a path."""
        try:
            file = services.base.original(case, document)
        except KairosError:
            file = None
        if not file or not is_recording(file.media_type):
            raise HTTPException(404, "this case has no such recording at hand")
        return FileResponse(file.path, media_type=file.media_type, headers=_HEADERS)


async def show_media(
    base: KnowledgeBase, case: str, evidence: Evidence, mention: Mention | None, others: list[str]
) -> None:
    """With no `mention`, the whole picture or a player at rest."""
    shown = await asyncio.to_thread(_shown, base, case, evidence, mention, others)
    with block("media"):
        if shown.html:
            ui.html(shown.html, sanitize=False)
        at = mention.locator if mention else None
        note(" · ".join(filter(None, (in_words(at) if at else "", shown.remark))))


def _shown(
    base: KnowledgeBase, case: str, evidence: Evidence, mention: Mention | None, others: list[str]
) -> _Shown:
    name, at = evidence.document.name, mention.locator if mention else None
    if is_subtitles(evidence.document.media_type):
        # report.srt and report.en.srt go with report.mp4.
        kin = (each for each in others if name.startswith(f"{each.rpartition('.')[0]}."))
        files = ((each, base.original(case, each)) for each in kin)
        name = next((each for each, file in files if file and is_recording(file.media_type)), "")
        if not name:
            return _Shown()
    if not (file := base.original(case, name)):
        return _Shown(remark=_GONE)
    if is_recording(file.media_type) and not (at and at.box):
        return _Shown(_player(file, address("/clip", case=case, document=name), evidence, mention))
    try:
        return _Shown(_picture(file, name, at))
    except KairosError as error:
        return _Shown(remark=str(error).replace(str(file.path), name))


def _player(file: MediaFile, source: str, evidence: Evidence, mention: Mention | None) -> str:
    """A word alone is too short to follow, so the passages that hold it are played."""
    tag, plays = file.media_type.partition("/")[0], ""
    if mention and (at := mention.locator) and at.start is not None:
        start, end = mention.span
        around = [p.locator for p in evidence.passages if p.span.start < end and start < p.span.end]
        first = min(each.start or 0 for each in (at, *around))
        source += f"#t={first:.2f},{max(first + 1, *(each.end or 0 for each in (at, *around))):.2f}"
        plays = " autoplay"
    return f'<{tag} controls preload="metadata" src="{escape(source)}"{plays}></{tag}>'


def _picture(file: MediaFile, name: str, at: Locator | None) -> str:
    """It is drawn again as the models saw it, so no user's SVG ever reaches a browser."""
    require_extra(name)
    from kairos_kg.formats.media.stills import shown_at

    if not (picture := shown_at(file.path, file.media_type, at.start if at else None)):
        return ""
    (image := picture.image.copy()).thumbnail((_SHOWN_SIDE, _SHOWN_SIDE))
    image.save(data := io.BytesIO(), "JPEG", quality=85)
    source = f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"
    (width, height), box = picture.size, at.box if at else None
    drawn = '<rect x="{}" y="{}" width="{}" height="{}"/>'.format(*box) if box else ""
    return (
        f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(name)}">'
        f'<image width="{width}" height="{height}" href="{source}"/>{drawn}</svg>'
    )
