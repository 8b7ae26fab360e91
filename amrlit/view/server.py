"""The web application: two JSON endpoints, the page, and the page that documents them."""

import asyncio
from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from amrlit.errors import AmrlitError
from amrlit.parser.parser import Parser, Text
from amrlit.parser.result import Parse
from amrlit.view.batching import Batcher, Overloaded
from amrlit.view.explanation import explain
from amrlit.view.schema import ExplainReply, ExplainRequest, ParseReply, ParseRequest, Refusal

MAX_BODY = 128 * 1024

_FILES = {
    "/": ("index.html", "text/html"),
    "/docs": ("docs.html", "text/html"),
    "/index.js": ("index.js", "text/javascript"),
    "/docs.js": ("docs.js", "text/javascript"),
    "/common.js": ("common.js", "text/javascript"),
    "/style.css": ("style.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": f"The body is larger than {MAX_BODY:,} bytes."},
    422: {"model": Refusal, "description": "The body does not have this form."},
    503: {"model": Refusal, "description": "Too many requests are waiting."},
}


def create_app(parser: Parser) -> FastAPI:
    """An ASGI application that serves this parser."""
    app = FastAPI(
        title="amrlit",
        summary="Parses English into Abstract Meaning Representation.",
        version=version("amrlit"),
        max_body_size=MAX_BODY,
        docs_url=None,  # FastAPI's own pages load their scripts from another site
        redoc_url=None,
        exception_handlers={RequestValidationError: _invalid, AmrlitError: _unusable},
    )
    system = parser.models[0].tables.system

    def parse_numbered(batch: list[tuple[str, Text]]) -> list[Parse]:
        return parser.parse([text for _, text in batch], ids=[name for name, _ in batch])

    batcher = Batcher(parse_numbered)

    async def parses_of(sentences: Sequence[Text]) -> Sequence[Parse]:
        try:
            return await batcher.submit([(str(n), text) for n, text in enumerate(sentences, 1)])
        except Overloaded:
            busy = "too many requests are waiting. Try again shortly."
            raise HTTPException(503, busy, {"Retry-After": "1"}) from None

    @app.post("/parse", response_model=ParseReply, responses=_REFUSALS)
    async def parse_sentences(request: ParseRequest) -> Response:
        """A graph for each sentence. Concurrent requests are parsed together."""
        parses = await parses_of(request.sentences)
        return JSONResponse({"parses": [parse.to_json() for parse in parses]})

    @app.post("/explain", response_model=ExplainReply, responses=_REFUSALS)
    async def explain_sentence(request: ExplainRequest) -> Response:
        """One sentence's graph, with its picture and the actions that built it."""
        (parse,) = await parses_of([request.sentence])
        return JSONResponse(await asyncio.to_thread(explain, parse, system))

    for path, (name, media_type) in _FILES.items():
        app.get(path, include_in_schema=False)(_page_file(name, media_type))
    return app


def _page_file(name: str, media_type: str) -> Callable[[], Response]:
    content = (files("amrlit.view") / "page" / name).read_bytes()
    return lambda: Response(content, headers=_HEADERS, media_type=media_type)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """Names the faults. FastAPI's own reply repeats the input, which JSON cannot always hold."""
    faults = [f"{'.'.join(map(str, e['loc'][:3]))}: {e['msg']}" for e in error.errors()[:4]]
    if isinstance(error.body, bytes):
        faults = ["send JSON, with the header 'Content-Type: application/json'."]
    return JSONResponse({"detail": "; ".join(faults).encode(errors="replace").decode()}, 422)


async def _unusable(request: Request, error: AmrlitError) -> Response:
    return JSONResponse({"detail": str(error)}, 422)
