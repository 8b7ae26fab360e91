"""Start `amrlit serve` on loopback, and check what it answers to many concurrent clients.

    python scripts/load_test.py [--model DIR] [--clients 32] [--seconds 60]

The exit status is 1 after any failed request, or any reply that does not belong to its request.
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from amrlit.corpus.datasets import read_source

HOST = "127.0.0.1"
PATIENCE = 120
"""Seconds to wait for the server to start, and for each reply."""


@dataclass
class Tally:
    """What one client saw."""

    sentences: int = 0
    delays: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    mixed_up: list[str] = field(default_factory=list)


@contextmanager
def running_server(options: Sequence[str]) -> Iterator[int]:
    """The port of a new server, which is stopped afterwards."""
    command = [sys.executable, "-c", "from amrlit.cli.main import main; main()", "serve"]
    command += ["--host", HOST, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        watchdog = threading.Timer(PATIENCE, server.kill)
        watchdog.start()
        relay = threading.Thread(target=sys.stderr.writelines, args=[server.stderr])
        try:
            for line in server.stderr:
                sys.stderr.write(line)
                if found := re.match(rf"Serving on http://{re.escape(HOST)}:(\d+)", line):
                    break
            else:
                sys.exit("error: the server did not start.")
            watchdog.cancel()
            relay.start()
            yield int(found[1])
        finally:
            watchdog.cancel()
            server.terminate()
            if relay.is_alive():
                relay.join()


def belongs(parses: Sequence[dict[str, Any]], sentences: Sequence[str]) -> bool:
    """Whether these are the parses of these sentences: their order, ids, tokens and spans."""
    return len(parses) == len(sentences) and all(
        (parse["id"], parse["text"]) == (str(number), text)
        and "".join(parse["tokens"]) == "".join(text.split())
        and all(
            node["tokens"][1] <= len(parse["tokens"]) for node in parse["nodes"] if node["tokens"]
        )
        for number, (parse, text) in enumerate(zip(parses, sentences, strict=True), 1)
    )


def run_client(client: int, port: int, texts: Sequence[str], deadline: float) -> Tally:
    """Send one request after another. No two hold the same sentence; one in ten is the page's."""
    tally, rng = Tally(), random.Random(client)
    with closing(http.client.HTTPConnection(HOST, port, timeout=PATIENCE)) as connection:
        while (start := time.monotonic()) < deadline and len(tally.errors) < 100:
            explain = rng.random() < 0.1
            chosen = rng.sample(texts, 1 if explain else rng.randint(1, 4))
            mark = f"Client {client} wrote note {len(tally.delays)}:"
            sentences = [f"{mark} {text}" for text in chosen]
            try:
                parses = ask(connection, sentences, explain)
            except (OSError, http.client.HTTPException, ValueError) as error:
                tally.errors.append(f"{sentences}: {error!r}")
                connection.close()
                continue
            tally.delays.append(time.monotonic() - start)
            tally.sentences += len(sentences)
            tally.errors += [f"{p['text']}: {p['error']}" for p in parses if p["error"]]
            if not belongs(parses, sentences):
                tally.mixed_up.append(f"sent {sentences}, got {[p['text'] for p in parses]}")
    return tally


def ask(
    connection: http.client.HTTPConnection, sentences: list[str], explain: bool
) -> list[dict[str, Any]]:
    body = {"sentence": sentences[0]} if explain else {"sentences": sentences}
    path = "/explain" if explain else "/parse"
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
    response = connection.getresponse()
    data = response.read()
    if response.status != 200:
        raise ValueError(f"status {response.status}: {data[:200]!r}")
    reply = json.loads(data)
    return [reply["parse"]] if explain else list(reply["parses"])


def run_load(port: int, clients: int, seconds: float) -> dict[str, float]:
    """Load the server on this port of loopback. The first faults go to standard error."""
    texts = [entry.text for entry in read_source("starter:dev")]
    start = time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        tallies = list(
            pool.map(lambda n: run_client(n, port, texts, start + seconds), range(clients))
        )
    elapsed = time.monotonic() - start
    for fault in [fault for t in tallies for fault in t.errors + t.mixed_up][:10]:
        print(fault, file=sys.stderr)
    delays = [delay for tally in tallies for delay in tally.delays]
    return {
        "clients": clients,
        "seconds": round(elapsed, 1),
        "requests": len(delays),
        "errors": sum(len(tally.errors) for tally in tallies),
        "mixed_up": sum(len(tally.mixed_up) for tally in tallies),
        "sentences_per_second": round(sum(tally.sentences for tally in tallies) / elapsed, 1),
        "median_ms": round(1000 * statistics.median(delays or [0])),
        "slowest_ms": round(1000 * max(delays, default=0)),
    }


def main() -> None:
    arguments = argparse.ArgumentParser(description="Check `amrlit serve` under concurrent load.")
    arguments.add_argument("--model", action="append", default=[], help="a model folder")
    arguments.add_argument("--device", default="cpu")
    arguments.add_argument("--clients", type=int, default=32)
    arguments.add_argument("--seconds", type=float, default=60)
    given = arguments.parse_args()
    if not (1 <= given.clients <= 256 and 0 < given.seconds <= 3600):
        arguments.error("--clients is from 1 to 256, and --seconds above 0 and at most 3600")
    options = [f"--device={given.device}", *(f"--model={folder}" for folder in given.model)]
    with running_server(options) as port:
        summary = run_load(port, given.clients, given.seconds)
    print(json.dumps(summary, indent=2))
    sys.exit(1 if summary["errors"] or summary["mixed_up"] or not summary["requests"] else 0)


if __name__ == "__main__":
    main()
