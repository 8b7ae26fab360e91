"""`amrlit serve`: a JSON endpoint and a page for a parser."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    models: Annotated[
        list[Path] | None,
        typer.Option("--model", help="A model folder. Repeat it for an ensemble."),
    ] = None,
    device: Annotated[str, typer.Option(help="Where the network runs: cpu, cuda, cuda:1.")] = "cpu",
    host: Annotated[
        str, typer.Option(help="The address to listen on. Whoever reaches it may use the server.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Serve the parser over HTTP, with a page that shows graphs and actions."""
    from importlib.util import find_spec

    import amrlit

    if missing := [name for name in ("fastapi", "uvicorn", "pygraphviz") if not find_spec(name)]:
        raise amrlit.AmrlitError(
            f"the server needs {', '.join(missing)}. Install with: pip install 'amrlit[serve]'"
        )
    from amrlit.view.listening import listen, make_server, url_of
    from amrlit.view.server import create_app

    with listen(host, port) as listener:
        server = make_server(create_app(amrlit.load(*models or [], device=device)))
        typer.echo(f"Serving on {url_of(listener)} (Ctrl-C stops)", err=True)
        server.run([listener])
