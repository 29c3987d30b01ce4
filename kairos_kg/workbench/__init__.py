"""The web application that `kairos serve` offers at /."""

from fastapi import FastAPI
from nicegui import app as pages
from nicegui import ui
from starlette.datastructures import Headers
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from kairos_kg.workbench import query_page, resources
from kairos_kg.workbench.case import home, media
from kairos_kg.workbench.case import page as case_page
from kairos_kg.workbench.frame import MARK, add_style, empty, frame
from kairos_kg.workbench.library import comparing
from kairos_kg.workbench.library import page as library_page
from kairos_kg.workbench.schema import page as schema_page
from kairos_kg.workbench.services import Services

__all__ = ["Services", "mount"]

# A page whose connection drops is kept this long, with whatever was being typed in it.
_RECONNECT_SECONDS = 120


def mount(app: FastAPI, services: Services) -> None:
    """Add the pages below the routes that `app` has. NiceGUI allows this once in a process."""
    add_style()
    for module in (home, case_page, library_page, comparing, schema_page, query_page, resources):
        module.register(services)
    media.register(services)
    ui.run_with(
        app,
        root=_no_such_page,
        title="kairos",
        favicon=MARK,
        language="en-US",
        tailwind=False,
        reconnect_timeout=_RECONNECT_SECONDS,
        cache_control_directives="private, max-age=31536000, immutable",
        show_welcome_message=False,
    )
    # Mounted at /, the pages would also answer a wrong method or path that was meant for the API.
    app.router.routes.pop()
    otherwise = app.router.default

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        is_ours = any(route.matches(scope)[0] is Match.FULL for route in pages.routes)
        is_browser = "text/html" in Headers(scope=scope).get("accept", "")
        await (pages if is_ours or is_browser else otherwise)(scope, receive, send)

    app.router.default = unrouted


def _no_such_page() -> None:
    ui.status_code(404)
    with frame("Cases", "No such page"), empty("search_off", "There is no page at this address."):
        ui.link("Back to Cases", "/")
