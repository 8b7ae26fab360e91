import doctest
import json
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import penman
import pytest
from filelock import FileLock

import amrlit
from amrlit.cli import workers
from amrlit.cli.main import main
from amrlit.corpus.datasets import read_source
from amrlit.graph.reader import parse_corpus

BOY = "The boy wants to go."
TEXTS = [entry.text for entry in read_source("starter:dev")[:20]]
LONG = "go " * 2001
SMALL_BATCHES = ("--batch-tokens", "20")
MANUAL = (Path(__file__).parents[2] / "docs" / "parsing.md").read_text(encoding="utf-8")


@pytest.fixture
def run(model_folder, tmp_path, monkeypatch, capsys):
    """Runs `amrlit parse` with `text` in the file `in` and on standard input."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(amrlit, "SHIPPED", model_folder)
    Path("model").symlink_to(model_folder)

    def run(*arguments, text=BOY + "\n"):
        Path("in").write_bytes(text.encode())
        monkeypatch.setattr(sys, "argv", ["amrlit", "parse", *arguments])
        with open("in") as stdin, pytest.raises(SystemExit) as stop:
            monkeypatch.setattr(sys, "stdin", stdin)
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def files():
    return sorted(path.name for path in Path().iterdir() if path.name not in ("in", "model"))


def test_each_line_gets_a_graph_under_its_number(run, parser):
    result = run(text=f"{BOY}\n\nIt rains.")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "".join(
        f"{parse}\n\n" for parse in parser.parse([BOY, "", "It rains."])
    )
    assert result.stdout.startswith(
        f"# ::id 1\n# ::snt {BOY}\n# ::tok The boy wants to go .\n# ::alignments "
    )
    assert "# ::id 2\n# ::snt\n# ::tok\n# ::alignments\n(a / amr-empty)\n" in result.stdout


def test_tokens_are_left_as_they_are(run):
    [row] = rows(run("--input", "tokens", "--format", "jsonl", text="He  doesn't go.\n"))
    assert row["tokens"] == ["He", "doesn't", "go."]
    assert row["offsets"] == [[0, 2], [4, 11], [12, 15]]


def test_prose_has_spans_into_the_file(run):
    text = "Café\r\n\r\nIt rains. The boy wants\r\nto go.\r\n"
    found = rows(run("in", "--input", "text", "--format", "jsonl", *SMALL_BATCHES, text=text))
    assert [(row["id"], row["start"]) for row in found] == [("1", 0), ("2", 8), ("3", 18)]
    [boy] = [node for node in found[2]["nodes"] if node["label"] == "boy"]
    assert text[slice(*boy["characters"])] == "boy"


def test_a_split_or_a_corpus_keeps_its_ids(run):
    first = run("starter:dev")
    expected = [(entry.id, entry.text) for entry in read_source("starter:dev")]
    assert [(entry.id, entry.text) for entry in parse_corpus(first.stdout)] == expected
    assert run("--input", "amr", text=first.stdout).stdout == first.stdout


def test_a_corpus_read_as_lines_gets_a_hint(run, caplog):
    run("in", text="# ::id a\n")
    assert caplog.messages == ["in:1: each line is taken for a sentence. Did you mean --input amr?"]


def test_json_lines_pass_their_other_fields_through(run):
    given = {"url": "a ::id b\u2028", "status": 404, "input_status": [1]}
    text = json.dumps({"id": 7, "text": BOY, **given})
    [row] = rows(run("--input", "jsonl", "--format", "jsonl", text=text))
    assert (row["id"], row["text"], row["url"], row["status"]) == (7, BOY, given["url"], "ok")
    assert (row["input_status"], row["input_input_status"]) == ([1], 404)
    graph = penman.decode(run("--input", "jsonl", text=text).stdout)
    assert (graph.metadata["id"], json.loads(graph.metadata["fields"])) == ("7", given)


def test_a_bad_sentence_gets_a_placeholder_a_message_and_a_status(run):
    result = run("in", "-o", "out", text=f"{BOY}\n{LONG}\n{BOY}\n")
    assert (result.returncode, result.stdout) == (3, "")
    assert result.stderr.startswith("in:2: the sentence has 2,001 tokens, and the limit is 2,000")
    first, second, third = parse_corpus(Path("out").read_text())
    assert (first.graph, "error" in second.metadata, third.id) == (third.graph, True, "3")


def test_an_empty_file_gives_an_empty_file(run):
    assert run("in", "-o", "out", text="").returncode == 0
    assert (files(), Path("out").read_text()) == (["out"], "")


def test_the_beam_is_passed_on(run, parser):
    parses = amrlit.Parser(parser.models, beam=4).parse(TEXTS)
    found = run("--beam", "4", text="\n".join(TEXTS) + "\n").stdout
    assert found == "".join(f"{parse}\n\n" for parse in parses)


def test_workers_give_the_same_output(run):
    text = "\n".join([*TEXTS[:5], LONG, *TEXTS[5:10]])
    alone = run("in", *SMALL_BATCHES, text=text)
    shared = run("in", *SMALL_BATCHES, "--model", "model", "--workers", "2", text=text)
    assert (shared.returncode, shared.stdout, shared.stderr) == (3, alone.stdout, alone.stderr)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.txt", "absent.txt: cannot be read: No such file"),
        ("starter:all", "name a split: starter:train"),
        ("--model absent -o out", "absent is not a model"),
        ("--device abacus", "the device 'abacus' cannot be used"),
        ("in -o in", "in: this would replace the input"),
        ("-o in", "in: this would replace the input"),
        ("-o model/config.json", "this would replace the input"),
        ("-o absent/out", "absent/out: cannot be written: No such file"),
        ("--resume", "Name the file with -o"),
    ],
)
def test_a_mistake_is_explained_and_leaves_nothing_behind(run, arguments, message):
    assert message in run(*arguments.split()).returncode
    assert (files(), Path("in").read_text()) == ([], BOY + "\n")


def test_output_is_not_appended_to_the_input(run, monkeypatch):
    with open("in", "a") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        assert "standard output is the input file" in run("in").returncode


def test_two_runs_do_not_write_one_file(run):
    with FileLock("out.lock"):
        assert "another amrlit is writing it" in run("-o", "out").returncode


def test_progress_shows_on_a_terminal(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys.stderr, "isatty", lambda: True)
        result = run("in", text="Go.\nStop.\n")
    assert "2 sentences" in result.stderr
    assert len(parse_corpus(result.stdout)) == 2


class TestResume:
    TEXT = "\n".join([BOY, LONG, *TEXTS]) + "\n"
    JOB = ("in", "-o", "out", *SMALL_BATCHES)

    @pytest.fixture(autouse=True)
    def stopped(self, run, monkeypatch):
        """A job that Ctrl-C stopped after three portions. `asked` has the ids parsed since."""
        self.asked, calls, answer = [], [], workers.answer

        def interrupted(parser, form, records):
            calls.append(records)
            if len(calls) == 4:
                self.done = sum(map(len, calls[:3]))
                raise KeyboardInterrupt
            self.asked += [int(record.id) for record in records if len(calls) > 4]
            return answer(parser, form, records)

        monkeypatch.setattr(workers, "answer", interrupted)
        assert run(*self.JOB, text=self.TEXT).returncode == 130
        assert files() == ["out.partial", "out.resume"]

    @pytest.mark.parametrize("batches", ["20", "5000"])
    def test_only_the_rest_is_parsed_and_the_result_is_the_same(self, run, batches):
        with open("out.partial", "a") as torn:
            torn.write("# ::id 9\n(h / half")
        result = run(*self.JOB, "--resume", "--batch-tokens", batches, text=self.TEXT)
        assert (result.returncode, files()) == (3, ["out"])
        assert self.asked == list(range(self.done + 1, 23))
        assert Path("out").read_text() == run("in", text=self.TEXT).stdout

    @pytest.mark.parametrize(
        ("options", "text"),
        [("--format jsonl", TEXT), ("--beam 2", TEXT), ("", "A" + TEXT), ("", BOY)],
        ids=["format", "beam", "changed", "shorter"],
    )
    def test_another_job_is_refused(self, run, options, text):
        before = Path("out.partial").read_bytes()
        result = run(*self.JOB, "--resume", *options.split(), text=text)
        assert "was made from other input, or with another model" in result.returncode
        assert Path("out.partial").read_bytes() == before

    def test_a_shortened_draft_is_refused(self, run):
        Path("out.partial").write_text("#")
        assert "has been cut short" in run(*self.JOB, "--resume", text=self.TEXT).returncode

    @pytest.mark.parametrize("text", ["", BOY])
    def test_without_resume_it_starts_again(self, run, text):
        assert run(*self.JOB, text=text).returncode == 0
        assert (files(), Path("out").read_text()) == (["out"], run(text=text).stdout)


@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C"])
def test_a_pipe_is_answered_line_by_line_and_ends_quietly(model_folder, ending):
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += "from amrlit.cli.main import main; main()"
    command = [sys.executable, "-c", code, "parse", f"--model={model_folder}", "--format=jsonl"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        for text in (BOY, "It rains."):
            process.stdin.write(f"{text}\n".encode())
            assert json.loads(process.stdout.readline())["text"] == text
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(b"Go.\n")
        assert process.stderr.read() == b""
    assert process.returncode == (130 if ending == "Ctrl-C" else 141)


def test_the_manual_s_commands_run(run):
    Path("sentences.txt").write_text(BOY)
    Path("story.txt").write_text(f"A story\n\n{BOY}")
    Path("posts.jsonl").write_text(json.dumps({"id": 1, "text": BOY}))
    commands = re.findall(r"^(?:echo .*\| )?amrlit parse(.*)$", MANUAL, re.MULTILINE)
    assert len(commands) == 5
    for command in commands:
        assert run(*shlex.split(command, comments=True)).returncode == 0, command
    assert "(b / boy" in Path("graphs.amr").read_text()


def test_the_manual_lists_every_json_field(run):
    [row] = rows(run("--format", "jsonl"))
    section = MANUAL.partition("## JSON output")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `(\w+)`", section, re.MULTILINE) == list(row)


@pytest.mark.parametrize("section", ["Python", "spaCy"])
def test_the_manual_s_python_runs(run, section):
    if section == "spaCy":
        pytest.importorskip("spacy")
    text = MANUAL.partition(f"## {section}\n")[2].partition("\n## ")[0].replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, section, None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 4) == (0, True)
