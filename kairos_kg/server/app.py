"""The whole application, and running it."""

import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp

from kairos_kg.formats.paths import PathLike
from kairos_kg.knowledge_base import KnowledgeBase
from kairos_kg.model.errors import InputError, KairosError
from kairos_kg.model.progress import announce, warn
from kairos_kg.server import api, reference, sparql
from kairos_kg.server.failures import explain_failures
from kairos_kg.server.guard import Guard
from kairos_kg.server.pool import QueryPool
from kairos_kg.server.settings import DEFAULT_HOST, DEFAULT_PORT, Access, Limits


class _GuardedApp(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        # Outermost, so that no middleware that is added later can answer unchecked.
        inner = super().build_middleware_stack()
        return Guard(inner, self.state.access, self.state.pool.limits.request_mb)


def create_app(
    base: KnowledgeBase, access: Access | None = None, limits: Limits | None = None
) -> FastAPI:
    """Whatever is mounted on the application later is guarded too.

    `app.state.pool.query` runs a query within the limits.
    """
    pool = QueryPool(base.store.location, limits or Limits())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        pool.warm()
        try:
            yield
        finally:
            pool.close()

    app = _GuardedApp(
        title="kairos-kg",
        version=version("kairos-kg"),
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        # FastAPI's own pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.base, app.state.pool, app.state.access = base, pool, access or Access()
    explain_failures(app)
    for module in (sparql, api, reference):
        app.include_router(module.router)
    return app


def serve(
    base: KnowledgeBase,
    port: int | None,
    host: str | None,
    token: str | None,
    allow_hosts: Sequence[str],
    limits: Limits | None,
    library: PathLike | None = None,
) -> None:
    """Answer requests until interrupted."""
    from kairos_kg import workbench  # importing NiceGUI takes a second, and sets up global state

    access = Access(DEFAULT_HOST if host is None else host, token, tuple(allow_hosts))
    base.store.exists()  # a folder that is no store is refused now, and not at each request
    with _listening(access.host, DEFAULT_PORT if port is None else port) as listener:
        app, shelf = create_app(base, access, limits), base.shelf(library)
        try:
            shelf.publish()
        except InputError as error:  # the workbench is where a curator would mend it
            warn(f"{error}. Cases cannot use this library until that is mended.")
        workbench.mount(app, workbench.Services(base, shelf, app.state.pool.query, api.MODELS))
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(access.host, access.host)
        root = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        key = "?token=TOKEN" if access.token else ""
        announce(f"Serving {base.store.address} at {root}/{key}")
        announce(f"SPARQL is at {root}/sparql and the API at {root}/api. Ctrl-C stops.")
        # A log of requests would hold the token of a browser's first visit.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, timeout_graceful_shutdown=2
        )
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        cause = str(error.strerror or error).partition(" (while")[0]
        raise KairosError(
            f"cannot listen on {host}, port {port}: {cause}. Give another --port or --host."
        ) from error
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
