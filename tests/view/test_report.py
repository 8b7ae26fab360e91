"""Reports on small sweeps, written here file by file as training writes them."""

import json
import os
import re
import shutil
import subprocess
import sys
from html import unescape

import pytest
from markdown_it import MarkdownIt

from amrlit.cli.main import main
from amrlit.errors import AmrlitError
from amrlit.graph.reader import parse_graph
from amrlit.metrics.fine_grained import fine_grained
from amrlit.view.report.contents import compose
from amrlit.view.report.document import Chart, Heading, Paragraph, Table
from amrlit.view.report.files import write_report
from amrlit.view.report.mistakes import Mistake, mistakes
from amrlit.view.report.study import read_sweep

GOLD = "(w / want-01 :ARG0 (b / boy) :ARG1 (z / zeppelin))"
WRONG = "(w / want-02 :ARG1 (b / boy) :ARG1 (k / kite))"  # 3 of the 6 triples match
SENTENCES = ["The boy wants a zeppelin."] * 10 + ["What the boy wants is a zeppelin."] * 10
PRINCE = {"_target_": "amrlit.corpus.little_prince.LittlePrince", "name": "little_prince"}
LDC = {"_target_": "amrlit.corpus.ldc.Ldc", "name": "2017"}
CHROMIUM = os.environ.get("AMRLIT_CHROMIUM") or shutil.which("chromium")
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
HOSTILE = r"<script>x()</script>|[a](b)*c*`d`&amp;$1%_e_#{\input{f}}~^--猫"


def write_job(folder, wrong=0, seed=1, ablation="full", test=True, data="d", choices=(), **config):
    """A finished job whose last `wrong` parses are wrong, each at a cost of 2.5 points."""
    choices = {
        "ablation": ablation,
        "aligner": "jamr" if ablation == "jamr" else "hybrid",
        "pos": "off" if ablation == "no_pos" else "on",
        "transition": "guo_lu",
        "vectors": "auto",
        "model": "paper",
        **dict(choices),
    }
    config = {
        "seed": seed,
        "test": test,
        "dataset": PRINCE,
        "aligner": {"_target_": choices["aligner"]},
        "compact": {"acyclic": True, "simple": True},
        "unk": {"rate": 0.2},
        "pos": {"tagger": "auto" if choices["pos"] == "on" else None},
        "transition": {"name": choices["transition"]},
        "trainer": {"devices": [seed]},
    } | config
    graphs = [GOLD] * (20 - wrong) + [WRONG] * wrong
    rows = fine_grained([*map(parse_graph, graphs)], [parse_graph(GOLD)] * 20)
    scores = {name: row.f1 if row.gold else None for name, row in rows.items()}
    metrics = {
        "train_sentences": 100,
        "oracle": {"graphs": 50, "f1": 0.9512, "crossing": 0.08, "unaligned": 0.02},
        "curve": [{"epoch": n, "loss": seed / n, "dev_smatch": n / 10} for n in range(1, seed + 2)],
    }
    folder.mkdir(parents=True)
    for split in ("dev", "test") if test else ("dev",):
        metrics |= {f"{split}_smatch": scores["smatch"], f"{split}_fine_grained": scores}
        for name, column in ((f"{split}.amr", graphs), (f"{split}.gold.amr", [GOLD] * 20)):
            blocks = (f"# ::snt {s}\n{g}\n\n" for s, g in zip(SENTENCES, column, strict=True))
            (folder / name).write_text("".join(blocks))
    record = {"config": config, "choices": {g: c for g, c in choices.items() if c}, "data": data}
    (folder / "run.json").write_text(json.dumps(record))
    (folder / "metrics.json").write_text(json.dumps(metrics))


def write_sweep(folder, **config):
    for ablation, errors in {"full": (0, 1, 2), "no_pos": (0, 2, 4), "jamr": (11, 12, 13)}.items():
        for seed, wrong in enumerate(errors, 1):
            write_job(folder / f"{ablation},seed={seed}", wrong, seed, ablation, **config)
    return compose(read_sweep(folder))


def section(document, title, kind=Table):
    """The blocks of one kind between a heading and the next."""
    inside, found = False, []
    for block in document.blocks:
        if isinstance(block, Heading):
            inside = block.text.startswith(title)
        elif inside and isinstance(block, kind):
            found.append(block)
    return found


def names(folder):
    (study,) = read_sweep(folder).studies
    return [(row.name, row.baseline and row.baseline.name) for row in study.rows]


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    return write_sweep(tmp_path_factory.mktemp("sweep"))


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs `amrlit report`, and gives the lines of its standard output."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["amrlit", "report", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr().out.splitlines()

    return run


def test_the_ablation_table_has_mean_deviation_and_significance(document):
    (table,) = section(document, "Ablations")
    assert table.header[3:] == ["Test", "Difference", "p (sentences)", "p (seeds)"]
    full, jamr, no_pos = table.rows
    assert full == ["full model", "3", "97.5 ± 2.5", "97.5 ± 2.5", "–", "–", "–"]
    assert jamr[:5] == ["JAMR aligner", "3", "70.0 ± 2.5", "70.0 ± 2.5", "−27.5*"]
    assert no_pos[:5] == ["no POS", "3", "95.0 ± 5.0", "95.0 ± 5.0", "−2.5"]
    # Three sentences differ, all one way: 2 of their 8 exchanges leave as wide a gap.
    assert float(no_pos[5]) == pytest.approx(0.25, abs=0.02)
    assert no_pos[6] == "0.496"  # t = 0.775, with 2.94 degrees of freedom


def test_rows_with_unequal_numbers_of_seeds_are_compared_fairly(tmp_path):
    write_job(tmp_path / "a", 5)
    write_job(tmp_path / "b", 5, seed=2)
    write_job(tmp_path / "c", 5, ablation="no_pos")
    document = compose(read_sweep(tmp_path))
    assert section(document, "Ablations")[0].rows[1][-3:] == ["0.0", "1.000", "–"]
    assert section(document, "Ablations", Paragraph)[-1].text.endswith("others have: no POS (2).")


def test_tables_3_and_5(document):
    assert section(document, "Alignment")[0].rows == [
        ["hybrid", "full model; no POS", "95.12", "8.0", "2.0"],
        ["jamr", "JAMR aligner", "95.12", "8.0", "2.0"],
    ]
    assert section(document, "Alignment", Paragraph)[0].text.startswith("On a sample of 50 ")
    first, second = section(document, "Fine-grained")
    jamr = dict(zip(first.header + second.header, first.rows[1] + second.rows[1], strict=True))
    assert (jamr["Concepts"], jamr["No WSD"], jamr["Negations"]) == (
        "60.0 ± 3.3",
        "80.0 ± 1.7",
        "–",
    )
    assert len(jamr) == 1 + 9


def test_curves_end_with_the_shortest_seed(document):
    smatch, loss = section(document, "Learning curves", Chart)
    assert smatch.lines["full model"] == pytest.approx({1: 10, 2: 20})
    assert loss.lines["full model"] == {1: 2, 2: 1}


def test_smatch_by_sentence_length(document):
    (table,) = section(document, "Smatch by")
    assert table.header == ["Words", "1–5", "6–10"]
    assert table.rows[:3] == [
        ["Sentences", "10", "10"],
        ["full model", "100.0", "95.0"],
        ["JAMR aligner", "90.0", "50.0"],
    ]


def test_the_commonest_errors(document):
    totals, examples = section(document, "The commonest")
    assert totals.rows[1] == ["JAMR aligner", "12.0", "12.0", "12.0", "12.0", "0.0", "0.0"]
    assert examples.rows[:4] == [
        ["Missed concept", "zeppelin (1.0)"],
        ["Extra concept", "kite (1.0)"],
        ["Wrong sense", "want-02 for want-01 (1.0)"],
        ["Wrong role", ":ARG1 for :ARG0 (1.0)"],
    ]


def test_an_arc_written_backwards_is_no_mistake():
    gold = parse_graph("(g / go-02 :polarity - :ARG0 (b / boy :mod (t / tall)))")
    predicted = parse_graph("(t / tall :domain (b / boy :ARG0-of (g / go-02) :quant 2))")
    assert mistakes(predicted, gold) == {
        (Mistake.MISSED_ARC, ":polarity"): 1,
        (Mistake.EXTRA_ARC, ":quant"): 1,
    }


def test_the_papers_figures_stand_beside_ours_on_an_ldc_dataset(tmp_path):
    document = write_sweep(tmp_path, dataset=LDC)
    scores, differences = section(document, "Beside the paper")
    assert scores.header[1:3] == ["amrlit", "Paper"]
    assert scores.rows[:2] == [
        ["full model", "97.5 ± 2.5", "69.8 ± 0.3", "–", "–"],
        ["JAMR aligner", "70.0 ± 2.5", "66.3", "−27.5", "−3.5"],
    ]
    assert differences.rows[0] == [
        "Training split",
        "100 graphs: not the release's",
        "36,521 graphs",
    ]
    assert [row[0] for row in differences.rows].count("Pretrained vectors") == 1
    quoted = "Paper: Guo & Lu (2018)"
    assert section(document, "Alignment")[0].rows[2] == ["hybrid", quoted, "92.69", "10.2", "3.4"]
    assert section(document, "Fine")[0].rows[-1] == [quoted, "70", "73", "71", "49", "84"]


@pytest.mark.parametrize(
    "config",
    [
        {},
        {"dataset": LDC | {"name": "2020"}},
        {"dataset": {"_target_": "amrlit.corpus.files.Files", "name": "2017"}},
        {"dataset": LDC, "test": False},
        {"dataset": LDC, "adapt": "shipped"},
        {"dataset": LDC, "choices": {"transition": "liu"}},
        {"dataset": LDC, "compact": {"acyclic": "off", "simple": True}},
    ],
)
def test_the_papers_score_stands_beside_nothing_else(tmp_path, config):
    write_job(tmp_path / "job", **config)
    assert "69.8" not in repr(compose(read_sweep(tmp_path)))


def test_rows_are_named_by_what_differs_and_compared_with_their_own_full_model(tmp_path):
    for size in (16, 8):
        for ablation in ("full", "no_pos"):
            write_job(tmp_path / f"{ablation}{size}", ablation=ablation, model={"batch_size": size})
    assert names(tmp_path) == [
        ("full model, model.batch_size=8", None),
        ("full model, model.batch_size=16", "full model, model.batch_size=8"),
        ("no POS, model.batch_size=8", "full model, model.batch_size=8"),
        ("no POS, model.batch_size=16", "full model, model.batch_size=16"),
    ]


def test_a_value_that_most_rows_share_is_stated_once(tmp_path):
    for name, (patience, rate) in {"a": (8, 0.1), "b": (3, 0.2), "c": (8, 0.2)}.items():
        write_job(tmp_path / name, ablation=None, patience=patience, unk={"rate": rate})
    assert names(tmp_path) == [("base", None), ("patience=3", "base"), ("unk.rate=0.1", "base")]
    notes = section(compose(read_sweep(tmp_path)), "Ablations", Paragraph)
    assert notes[-1].text == "Unless a row says otherwise: patience=8, unk.rate=0.2."


def test_a_choice_is_named_in_place_of_the_keys_that_it_sets(tmp_path):
    for system, hidden in (("liu", 100), ("guo_lu", 200)):
        model = {"sizes": {"hidden": hidden}}
        write_job(tmp_path / system, ablation=None, choices={"transition": system}, model=model)
    assert names(tmp_path) == [("transition=guo_lu", None), ("transition=liu", "transition=guo_lu")]


def test_runs_on_a_corpus_that_changed_are_not_averaged(tmp_path):
    write_job(tmp_path / "a", data="before")
    write_job(tmp_path / "b", seed=2, data="later")
    assert [name for name, _ in names(tmp_path)] == [
        "full model, data=before",
        "full model, data=later",
    ]


def test_each_dataset_has_its_own_tables_and_split(tmp_path):
    write_job(tmp_path / "a", dataset=LDC)
    write_job(tmp_path / "b", test=False)
    assert [(study.title, study.split) for study in read_sweep(tmp_path).studies] == [
        ("2017 (LDC2017T10, AMR 2.0)", "test"),
        ("little_prince", "dev"),
    ]


def test_jobs_that_cannot_count_are_named(tmp_path):
    for seed, name in enumerate(["a", "cut", "garbled", "running", "tidied"]):
        write_job(tmp_path / name, seed=seed)
    shutil.copytree(tmp_path / "a", tmp_path / "copy")
    (tmp_path / "failed" / ".hydra").mkdir(parents=True)
    (tmp_path / "cut" / "test.amr").write_text(GOLD)
    (tmp_path / "garbled" / "metrics.json").write_text("[")
    (tmp_path / "running" / "metrics.json").unlink()
    (tmp_path / "tidied" / "test.amr").unlink()
    assert section(compose(read_sweep(tmp_path)), "Jobs left out")[0].rows == [
        ["copy", "it repeats the settings and the seed of a"],
        ["cut", "its test.amr or test.gold.amr is damaged"],
        ["failed", "it has not begun to train, or failed before it could"],
        ["garbled", "its run.json or metrics.json is damaged"],
        ["running", "it is still running, or stopped before the end"],
        ["tidied", "its test.amr is missing"],
    ]


def test_a_folder_without_a_finished_run_is_refused(tmp_path):
    with pytest.raises(AmrlitError, match="no such folder"):
        read_sweep(tmp_path / "absent")
    (tmp_path / "seed=1" / ".hydra").mkdir(parents=True)
    with pytest.raises(AmrlitError, match=r"holds no finished run.*\n  seed=1: it has not begun"):
        read_sweep(tmp_path)


def test_the_command_writes_three_files_and_imports_neither_torch_nor_wandb(tmp_path):
    write_job(tmp_path / "job")
    code = (
        "import sys; sys.modules.update(torch=None, wandb=None, hydra=None); "
        "from amrlit.cli.main import main; main()"
    )
    command = [sys.executable, "-c", code, "report", tmp_path]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    folder = tmp_path / "report"
    assert printed.splitlines() == [str(folder / f"report.{end}") for end in ("md", "tex", "html")]
    markdown = (folder / "report.md").read_text(encoding="utf-8")
    assert "| full model | 1 | 100.0 | 100.0 |" in markdown
    charts = re.findall(r"!\[.*\]\((.*)\)", markdown)
    assert [(folder / chart).read_bytes()[:4] for chart in charts] == [b"<svg"] * 3


def test_mistakes_in_the_command_have_a_remedy(tmp_path, run, monkeypatch):
    write_job(tmp_path / "job")
    with pytest.raises(SystemExit, match="Name another folder with -o"):
        run(tmp_path, "-o", tmp_path / "job" / "run.json")
    with pytest.raises(SystemExit, match="Add --wandb"):
        run(tmp_path, "--project", "amr")
    monkeypatch.setitem(sys.modules, "wandb_workspaces.reports.v2", None)
    with pytest.raises(SystemExit, match=r"pip install 'amrlit\[wandb\]'"):
        run(tmp_path, "--wandb")


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """A report with markup in a row's name, and a line break in a job's."""
    folder = tmp_path_factory.mktemp("hostile")
    for number, note in enumerate((HOSTILE, "plain")):
        write_job(folder / str(number), number, dataset=LDC, note=note)
    (folder / "[two\nlines]" / ".hydra").mkdir(parents=True)
    write_report(compose(read_sweep(folder)), folder / "report")
    return folder / "report"


def test_text_stays_text_in_markdown(hostile):
    source = (hostile / "report.md").read_text(encoding="utf-8")
    rendered = MarkdownIt().enable(["table", "strikethrough"]).render(source)
    cells = [unescape(cell) for cell in re.findall(r"<td>([^<]*)</td>", rendered)]
    assert {f"full model, note={HOSTILE}", "[two lines]"} <= set(cells)


def test_text_stays_text_in_latex(hostile):
    assert (
        r"\textless{}/script\textgreater{}\textbar{}{[}a{]}(b){*}c{*}"
        r"\texttt{\char18}d\texttt{\char18}\&amp;\$1\%\_e\_\#\{\textbackslash{}input\{f\}\}"
        r"\textasciitilde{}\textasciicircum{}-{}-(U+732B)"
    ) in (hostile / "report.tex").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(hostile):
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "report.tex"]
    done = subprocess.run(command, cwd=hostile, stdin=subprocess.DEVNULL, capture_output=True)
    if absent := re.search(rb"File `(\S+\.sty)' not found", done.stdout):
        pytest.skip(f"LaTeX lacks {absent[1].decode()}")
    assert b"Output written on report.pdf" in done.stdout


@pytest.mark.skipif(not CHROMIUM, reason="chromium is neither on PATH nor in AMRLIT_CHROMIUM")
def test_the_page_shows_text_as_text_and_loads_nothing(hostile):
    playwright = pytest.importorskip("playwright.sync_api")
    address, requests = (hostile / "report.html").as_uri(), []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.set_viewport_size({"width": 400, "height": 800})
        page.goto(address)
        name = f"full model, note={HOSTILE}"
        assert name in page.locator("td").all_text_contents()
        assert name in page.locator("svg text").all_text_contents()
        assert (page.locator("svg").count(), page.locator("script").count()) == (3, 0)
        assert page.evaluate("document.documentElement.scrollWidth") == 400
    assert requests == [address]


@pytest.fixture
def saved(monkeypatch):
    """What would be sent to W&B. The report is built and serialised by the real package."""
    client = pytest.importorskip("wandb_workspaces.reports.v2")
    models = []

    def save(report):
        models.append(report._to_model())
        return report

    monkeypatch.setattr(client.interface, "_get_api", lambda: pytest.fail("it needs a server"))
    monkeypatch.setattr(client.Report, "save", save)
    monkeypatch.setattr(client.Report, "url", "the report's address")
    return models


def test_a_wandb_report_holds_the_tables_and_plots_the_jobs_runs(tmp_path, run, saved):
    write_job(tmp_path / "job", 4, logger={"project": "amr", "entity": "lab"})
    (tmp_path / "job" / "wandb").mkdir()
    (tmp_path / "job" / "wandb" / "id").write_text("0a1b2c")
    assert run(tmp_path, "--wandb")[-1] == "the report's address"
    (model,) = saved
    assert (model.project.entity_name, model.project.name) == ("lab", "amr")
    spec = model.spec.model_dump_json()
    for part in ("| full model | 1 | 90.0 | 90.0 |", "| 2 | 20.00 |", "zeppelin", '["0a1b2c"]'):
        assert part in spec


@pytest.mark.parametrize(
    "config", [{"dataset": LDC}, {"dataset": PRINCE | {"_target_": "my.Corpus"}}, {"adapt": "mine"}]
)
def test_licensed_words_stay_out_of_a_wandb_report(tmp_path, run, saved, config):
    write_job(tmp_path / "job", 4, **config)
    run(tmp_path, "--wandb", "--entity", "lab")
    spec = saved[0].spec.model_dump_json()
    assert "| full model | 1 | 90.0 | 90.0 |" in spec
    assert re.findall("zeppelin|kite|want|boy", spec) == []
    assert "zeppelin" in (tmp_path / "report" / "report.md").read_text(encoding="utf-8")


def test_a_refusal_by_wandb_leaves_the_local_report(tmp_path, run, saved, monkeypatch):
    def refuse(report):
        raise ValueError("permission denied")

    monkeypatch.setattr("wandb_workspaces.reports.v2.Report.save", refuse)
    write_job(tmp_path / "job")
    with pytest.raises(SystemExit, match=r"permission denied\. Run `wandb login`"):
        run(tmp_path, "--wandb", "--entity", "lab")
    assert (tmp_path / "report" / "report.html").exists()
