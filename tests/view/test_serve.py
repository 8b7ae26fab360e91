"""A real server on loopback, through its endpoints and, in chromium, through its pages."""

import http.client
import json
import os
import re
import shutil
import sys
import threading
from contextlib import closing

import pytest

pytest.importorskip("fastapi")
pytest.importorskip("httpx")
pytest.importorskip("pygraphviz")
pytest.importorskip("uvicorn")

import httpx

from amrlit.cli.main import main
from amrlit.graph.writer import format_graph
from amrlit.view import batching, explanation
from amrlit.view.listening import listen, make_server
from amrlit.view.server import MAX_BODY, create_app
from scripts import load_test

WANTS = "The boy wants to go."
JSON = {"Content-Type": "application/json"}
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def port(parser):
    with listen("127.0.0.1", 0) as listener:
        server = make_server(create_app(parser))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def client(port):
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        yield client


def test_parse_answers_as_the_library_does(client, parser):
    sentences = [WANTS, ["Cats", "sleep", "."], "", "HIF-1α <b> 😀"]
    reply = client.post("/parse", json={"sentences": sentences}).json()
    assert reply == {
        "parses": [json.loads(json.dumps(p.to_json())) for p in parser.parse(sentences)]
    }
    assert reply["parses"][0]["tokens"] == ["The", "boy", "wants", "to", "go", "."]


def test_the_openapi_description_names_every_field_of_a_reply(client):
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    reply = client.post("/explain", json={"sentence": WANTS}).json()
    parse = reply["parse"]
    parts = {"ExplainReply": reply, "Parse": parse, "Step": reply["steps"][0]}
    for name, part in (parts | {"Node": parse["nodes"][0], "Edge": parse["edges"][0]}).items():
        assert set(schemas[name]["properties"]) == set(part)


def test_an_overlong_sentence_fails_alone(client):
    long, short = client.post("/parse", json={"sentences": ["a " * 9000, WANTS]}).json()["parses"]
    assert "9000 tokens" in long["error"].replace(",", "")
    assert (short["id"], short["text"], short["error"]) == ("2", WANTS, None)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{", "JSON decode error"),
        ('{"text": "Hello"}', "body.sentences: Field required"),
        ('{"sentences": "Hello"}', "should be a valid list"),
        ('{"sentences": [NaN]}', "body.sentences.0: Input should be a valid string"),
        ('{"sentences": ["\\ud800"]}', "half of a surrogate pair"),
        pytest.param(json.dumps({"sentences": ["a"] * 257}), "at most 256 items", id="too many"),
    ],
)
def test_a_bad_request_is_explained(client, body, message):
    reply = client.post("/parse", content=body, headers=JSON)
    assert reply.status_code == 422
    assert message in reply.json()["detail"]


def test_a_form_is_told_to_be_json(client):
    reply = client.post("/parse", data={"sentences": WANTS})
    assert "Content-Type: application/json" in reply.json()["detail"]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(MAX_BODY, 200), (MAX_BODY + 1, 413)])
def test_the_body_is_limited(client, chunked, size, status):
    body = b'{"sentences": []}'.ljust(size)
    content = (body[n : n + 9999] for n in range(0, size, 9999)) if chunked else body
    assert client.post("/parse", content=content, headers=JSON).status_code == status


def test_a_declared_length_is_refused_before_the_body_is_sent(port):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("POST", "/explain", headers=JSON | {"Content-Length": str(10**9)})
        assert connection.getresponse().status == 413


def test_an_overloaded_server_asks_for_patience(client, monkeypatch):
    async def overloaded(self, items):
        raise batching.Overloaded

    monkeypatch.setattr(batching.Batcher, "submit", overloaded)
    reply = client.post("/parse", json={"sentences": [WANTS]})
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "1")


def test_concurrent_clients_are_batched_and_not_mixed_up(port, parser, monkeypatch):
    parse, requests_in_batch = parser.parse, []

    def counting(sentences, ids):
        requests_in_batch.append(ids.count("1"))
        return parse(sentences, ids=ids)

    monkeypatch.setattr(parser, "parse", counting)
    summary = load_test.run_load(port, clients=16, seconds=0.3)
    assert (summary["errors"], summary["mixed_up"]) == (0, 0)
    assert sum(requests_in_batch) == summary["requests"]
    assert max(requests_in_batch) > 1


def test_the_load_test_notices_replies_that_are_mixed_up(port, parser, monkeypatch):
    parse = parser.parse
    monkeypatch.setattr(parser, "parse", lambda texts, ids: parse([WANTS] * len(texts), ids=ids))
    summary = load_test.run_load(port, clients=2, seconds=0.1)
    assert summary["mixed_up"] == summary["requests"] > 0


def serve(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["amrlit", "serve", *map(str, arguments)])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


def test_the_command_listens_on_loopback_by_default(monkeypatch, model_folder, capsys):
    addresses = []
    monkeypatch.setattr("uvicorn.Server.run", lambda _, on: addresses.append(on[0].getsockname()))
    assert serve(monkeypatch, "--model", model_folder, "--model", model_folder, "--port", 0) == 0
    ((host, port),) = addresses
    assert host == "127.0.0.1"
    assert f"Serving on http://127.0.0.1:{port} " in capsys.readouterr().err


def test_a_taken_port_is_explained(monkeypatch, port):
    assert f"cannot listen on '127.0.0.1', port {port}" in serve(monkeypatch, "--port", port)


def test_without_fastapi_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "pip install 'amrlit[serve]'" in serve(monkeypatch, "--port", 0)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = os.environ.get("AMRLIT_CHROMIUM") or shutil.which("chromium")
    if not path:
        pytest.skip("chromium is absent: put it on PATH, or name it in AMRLIT_CHROMIUM")
    with (
        playwright.sync_playwright() as driver,
        closing(driver.chromium.launch(executable_path=path, args=QUIET)) as browser,
    ):
        yield browser.new_context()


@pytest.fixture
def page(browser, port):
    """The open page. It may ask only its own server for anything, and raise no error."""
    home, addresses, errors = f"http://127.0.0.1:{port}/", [], []
    with closing(browser.new_page()) as page:
        page.on("request", lambda request: addresses.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: errors.append(line.text))
        page.goto(home)
        yield page
    assert [address for address in addresses if not address.startswith(home)] == []
    assert [error for error in errors if "status of 413" not in str(error)] == []


def submit(page, sentence):
    page.fill("#sentence", sentence)
    page.press("#sentence", "Enter")
    page.locator("#message", has_not_text="Parsing…").wait_for(state="attached")


def shown(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_page_shows_the_graph_and_lights_a_nodes_words(page, parser):
    (parse,) = parser.parse([WANTS])
    submit(page, WANTS)
    assert shown(page, "#penman") == [format_graph(parse.amr)]
    assert shown(page, "#graph .node text:first-of-type") == [n.label for n in parse.amr.nodes]
    boy = [node.label for node in parse.amr.nodes].index("boy")
    page.hover(f".node-{boy}")
    assert shown(page, "#words .lit") == ["boy"]
    page.hover("h1")
    assert shown(page, ".lit") == []
    page.hover("#words >> text=boy")
    assert "boy" in shown(page, "#graph .lit text:first-of-type")


def test_the_page_steps_through_the_actions(page, parser):
    actions = [str(action) for action in parser.parse([WANTS])[0].actions]
    submit(page, WANTS)
    assert shown(page, "#steps th") == ["action", "stack", "buffer", "concept or relation"]
    assert shown(page, "#steps td.action") == ["", *actions]
    assert shown(page, ".current .buffer bdi") == ["The", "boy", "wants", "to", "go", ".", "$"]
    assert page.is_disabled("#back")
    for button in ("#next", "#next", "#back"):
        page.click(button)
    assert shown(page, "#position, .current .action") == [f"1 of {len(actions)}", actions[0]]
    page.press("#slider", "End")
    assert shown(page, ".current bdi") == ["ROOT"]
    assert page.is_disabled("#next")


def test_markup_in_a_sentence_stays_text(page):
    sentence = 'Ann saw <b>bold</b> <img src=x onerror="alert(1)"> &amp; </svg><script>a</script>'
    submit(page, sentence)
    assert "".join(shown(page, "#words bdi")) == sentence.replace(" ", "")
    assert page.locator("#graph svg").count() == 1
    assert page.locator("main :is(b, img, script)").count() == 0


def test_the_page_says_what_was_too_large(page, monkeypatch):
    monkeypatch.setattr(explanation, "MAX_DRAWN", 2)
    monkeypatch.setattr(explanation, "MAX_STEPS", 5)
    submit(page, WANTS)
    assert re.match("No picture: .* limit is 2.* No steps: .* limit is 5", *shown(page, "#message"))
    assert page.is_visible("#penman") and page.is_hidden("#actions")
    assert page.locator("#graph svg").count() == 0
    submit(page, "a" * MAX_BODY)
    assert "refused (413)" in shown(page, "#message")[0]
    assert page.is_hidden("#result")


def test_the_api_page_lists_the_endpoints_and_tries_one(page):
    page.click("text=API")
    page.click("#parse button")
    page.wait_for_selector("#parse pre")
    assert shown(page, "h2")[:2] == ["POST /parse", "POST /explain"]
    assert json.loads(*shown(page, "#parse pre"))["parses"][0]["text"] == WANTS
