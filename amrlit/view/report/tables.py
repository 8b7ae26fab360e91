"""The sections that repeat Guo & Lu's Tables 3, 4 and 5."""

from collections.abc import Iterator
from statistics import fmean

from amrlit.metrics.fine_grained import TITLES
from amrlit.metrics.scorer import STANDARD
from amrlit.view.report import paper
from amrlit.view.report.comparison import p_over_seeds, p_over_sentences
from amrlit.view.report.document import Block, Heading, Paragraph, Table
from amrlit.view.report.figures import ABSENT, p_value, signed, spread
from amrlit.view.report.rows import Row, usual_values
from amrlit.view.report.study import Study

_LEVEL = 0.05
_ORACLE = {"f1": "Oracle F1", "crossing": "CR (%)", "unaligned": "Null (%)"}
_TABLE5_COLUMNS = ("smatch", "unlabeled", "no_wsd", "reentrancies", "concepts")


def ablations(study: Study) -> Iterator[Block]:
    """Table 4's layout: each row's Smatch, and its distance from the full model."""
    splits = ["dev", "test"] if study.split == "test" else ["dev"]
    baselines = list(dict.fromkeys(row.baseline for row in study.rows if row.baseline))
    header = ["Setting", *["Compared with"] * (len(baselines) > 1), "Seeds"]
    text_columns = len(header) - 1
    header += [split.capitalize() for split in splits]
    header += ["Difference", "p (sentences)", "p (seeds)"] * bool(baselines)
    cells = [
        [
            row.name,
            *[row.baseline.name if row.baseline else ABSENT] * (len(baselines) > 1),
            str(len(row.jobs)),
            *(spread(_smatch(row, split)) for split in splits),
            *(_comparison(study, row) if baselines else []),
        ]
        for row in study.rows
    ]
    yield Heading("Ablations (Table 4)")
    yield Table(header, cells, text_columns)
    sentences = len(study.scored(study.rows[0])[0].gold)
    yield Paragraph(
        f"Smatch F1 in percent ({STANDARD}): the mean over seeds ± their standard deviation. "
        f"All that follows is on the {sentences:,} sentences of the {study.split} split"
        + ("." if study.split == "test" else ", as not every job parsed the test split. ")
        + "It also chose each job's best epoch, so these scores are optimistic."
        * (study.split == "dev")
    )
    if baselines:
        against = f"“{baselines[0].name}”" if len(baselines) == 1 else "the row that is named"
        yield Paragraph(
            f"Each difference is from {against}. p (sentences) is from a paired randomisation "
            "test over sentences, pooled over seeds; p (seeds) is from Welch's t-test over seeds. "
            f"* marks a difference for which both are below {_LEVEL}. Both tests are two-sided, "
            "and neither is corrected for the number of rows."
        )
    if usual := [f"{key}={value}" for key, value in usual_values(study.rows).items()]:
        yield Paragraph(f"Unless a row says otherwise: {', '.join(usual)}.")
    seeds = {job.seed for row in study.rows for job in row.jobs}
    gaps = {row.name: sorted(seeds - {job.seed for job in row.jobs}) for row in study.rows}
    if lacking := [f"{name} ({', '.join(map(str, gap))})" for name, gap in gaps.items() if gap]:
        yield Paragraph(f"These rows lack seeds that others have: {'; '.join(lacking)}.")


def _smatch(row: Row, split: str) -> list[float]:
    return [job.metrics[f"{split}_smatch"] for job in row.jobs]


def _lead(row: Row, other: Row, split: str) -> float:
    return 100 * (fmean(_smatch(row, split)) - fmean(_smatch(other, split)))


def _comparison(study: Study, row: Row) -> list[str]:
    if row.baseline is None:
        return [ABSENT] * 3
    chances = [
        p_over_sentences(study.scored(row), study.scored(row.baseline)),
        p_over_seeds(_smatch(row, study.split), _smatch(row.baseline, study.split)),
    ]
    star = "*" if all(p is not None and p < _LEVEL for p in chances) else ""
    return [signed(_lead(row, row.baseline, study.split)) + star, *map(p_value, chances)]


def beside_the_paper(study: Study) -> Iterator[Block]:
    """The paper's Table 4 beside ours, on its own datasets only, and how the set-ups differ."""
    dataset = _in_paper(study)
    rows = [(row, row.in_paper) for row in study.rows if row.in_paper]
    if not dataset or not rows:
        return
    yield Heading("Beside the paper")
    if study.split == "test":
        cells = []
        for row, theirs in rows:
            figure, deviation = theirs.smatch[dataset], theirs.deviation.get(dataset)
            effects = [ABSENT, ABSENT]
            if theirs is not paper.FULL:
                effects[1] = signed(figure - paper.FULL.smatch[dataset])
                if row.baseline and row.baseline.in_paper is paper.FULL:
                    effects[0] = signed(_lead(row, row.baseline, "test"))
            published = f"{figure:.1f}" + (f" ± {deviation:.1f}" if deviation else "")
            cells.append([row.name, spread(_smatch(row, "test")), published, *effects])
        yield Table(["Setting", "amrlit", "Paper", "Effect in amrlit", "Effect in paper"], cells)
        yield Paragraph(
            "Test Smatch, and its difference from the full model. The paper's figures are quoted "
            "from Guo & Lu (2018), Table 4, and were not measured here."
        )
    else:
        yield Paragraph("The paper's scores are on the test split, so they are not shown here.")
    yield Paragraph(
        "The set-ups differ as follows. Where the paper is silent, its column describes the code "
        "that its authors released."
    )
    differences = paper.differences([row.choices for row, _ in rows])
    own = _own_differences(study, [row for row, _ in rows])
    yield Table(["Topic", "amrlit", "Guo & Lu (2018)"], [*own, *differences], text_columns=3)


def _own_differences(study: Study, rows: list[Row]) -> Iterator[list[str]]:
    """What these runs changed, beyond what amrlit always does."""
    assert study.release
    train, dev, test = study.release.sizes
    for count in sorted({job.metrics["train_sentences"] for row in rows for job in row.jobs}):
        if count != train:
            yield ["Training split", f"{count:,} graphs: not the release's", f"{train:,} graphs"]
    expected = test if study.split == "test" else dev
    for count in sorted({len(run.gold) for row in rows for run in study.scored(row)} - {expected}):
        title = f"{study.split.capitalize()} split"
        yield [title, f"{count:,} graphs: not the release's", f"{expected:,} graphs"]
    for model in sorted({row.choices.get("model", "paper") for row in rows} - {"paper"}):
        yield ["Network", f"That of model={model}, with its own word vectors", "Stack LSTMs"]
    if any(row.settings.get("model.copying") == "true" for row in rows):
        yield ["Concepts", "model.copying=true", "A look-up table of words, and PRED(UNK)"]
    if any(row.settings.get("pos.tagger") == "textblob" for row in rows):
        yield ["POS tags", "TextBlob's tagger", "NLTK's tagger"]


def _in_paper(study: Study) -> str | None:
    """The dataset's name, if it is an LDC release that the paper reports on."""
    name = study.corpus.name if study.corpus and study.release else None
    return name if name in paper.FULL.smatch else None


def alignments(study: Study) -> Iterator[Block]:
    """Table 3. Rows with the same aligner and the same oracle's figures share a line."""
    published = paper.TABLE3.get(_in_paper(study) or "", {})
    lines: dict[tuple[str, ...], list[str]] = {}
    quoted = {}
    for row in study.rows:
        oracles = [job.metrics.get("oracle") or {} for job in row.jobs]
        if not all(key in oracle for oracle in oracles for key in _ORACLE):
            continue
        aligner = row.switches["aligner"]
        means = {key: fmean(oracle[key] for oracle in oracles) for key in _ORACLE}
        figures = (spread([mean], 2 if key == "f1" else 1) for key, mean in means.items())
        lines.setdefault((aligner, *figures), []).append(row.name)
        if aligner in published:
            f1, crossing, null = published[aligner]
            source = "Paper: Guo & Lu (2018)" + ", ISI" * (aligner == "given")
            quoted[aligner] = [aligner, source, f"{f1:.2f}", f"{crossing:.1f}", f"{null:.1f}"]
    yield Heading("Alignment and oracle (Table 3)")
    if not lines:
        yield Paragraph("These jobs recorded no figures for the oracle. amrlit oracle gives them.")
        return
    cells = [[aligner, "; ".join(names), *figures] for (aligner, *figures), names in lines.items()]
    yield Table(["Aligner", "Setting", *_ORACLE.values()], [*cells, *quoted.values()], 2)
    metrics = [job.metrics for row in study.rows for job in row.jobs if job.metrics.get("oracle")]
    sample = min(m["oracle"]["graphs"] for m in metrics)
    whole = all(m["oracle"]["graphs"] == m["train_sentences"] for m in metrics)
    yield Paragraph(
        ("On the training split. " if whole else f"On a sample of {sample:,} training graphs. ")
        + "Oracle F1 is the Smatch, without wiki, of the graphs that the "
        "oracle's actions rebuild. CR is the share of graphs that lose arcs to crossing, and Null "
        "the share of concepts left unaligned."
        + " The paper's lines are quoted from its Table 3, and were not measured here."
        * bool(quoted)
    )


def fine_grained(study: Study) -> Iterator[Block]:
    """Table 5, turned on its side so that any number of rows fits, in two halves."""
    published = paper.TABLE5.get(_in_paper(study) or "") if study.split == "test" else None
    yield Heading("Fine-grained scores (Table 5)")
    for keys in (_TABLE5_COLUMNS, [key for key in TITLES if key not in _TABLE5_COLUMNS]):
        cells = []
        for row in study.rows:
            scores = [job.metrics.get(f"{study.split}_fine_grained", {}) for job in row.jobs]
            cells.append([row.name, *(spread(score.get(key) for score in scores) for key in keys)])
        if published:
            cells.append(["Paper: Guo & Lu (2018)", *(str(published[key]) for key in keys)])
        yield Table(["Setting", *(TITLES[key] for key in keys)], cells)
    yield Paragraph(
        "F1 by the definitions of Damonte et al. (2017). A dash means that there was nothing to "
        "count."
        + " The paper's line is its full model, quoted from its Table 5, and was not measured here."
        * bool(published)
    )
