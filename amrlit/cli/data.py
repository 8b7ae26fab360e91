"""`amrlit data`: list datasets, check a corpus, download what a run needs."""

from typing import Annotated

import typer

app = typer.Typer(help="List datasets, check a corpus, or download what a run needs.")


@app.callback(invoke_without_command=True)
def default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_datasets()


@app.command("list")
def list_datasets() -> None:
    """Show each dataset, and whether it is on this machine. This is the default."""
    from amrlit.corpus.datasets import DATASETS
    from amrlit.corpus.downloads import data_folder

    typer.echo(f"Corpora are kept in {data_folder()} (set AMRLIT_DATA to change it).", err=True)
    for name, dataset in DATASETS.items():
        absent = "not here" if dataset.licensed else "to download"
        typer.echo(f"{name:15}{'ready' if dataset.present() else absent:13}{dataset.about}")


@app.command()
def check(
    source: Annotated[
        str, typer.Argument(help="A file, a folder, a glob, a dataset, or NAME:SPLIT.")
    ],
) -> None:
    """Print each fault of a corpus with its file and line. The status is 1 if there is any."""
    from collections import Counter

    from amrlit.corpus import check, datasets, lexicons

    blocks = datasets.corpus_blocks(source)
    frames = lexicons.frames() if lexicons.FRAMES.path.is_file() else None
    if frames is None:
        typer.echo("Frames are not checked: `amrlit data download` fetches their list.", err=True)
    findings = check.check(blocks, frames)
    for finding in findings:
        typer.echo(finding.message)
    counts = Counter(finding.fault.value for finding in findings).most_common()
    summary = ", ".join(f"{fault}: {count:,}" for fault, count in counts)
    typer.echo(f"{len(blocks):,} graph(s) checked; {summary or 'no faults'}.", err=True)
    raise typer.Exit(1 if findings else 0)


@app.command()
def download(
    names: Annotated[
        list[str] | None, typer.Argument(help="Datasets. By default, all the free ones.")
    ] = None,
    tagger: Annotated[bool, typer.Option(help="Fetch NLTK's part-of-speech tagger.")] = True,
    vectors: Annotated[bool, typer.Option(help="Fetch the pretrained word vectors.")] = True,
    hub_model: Annotated[
        str | None, typer.Option(help="Take the vectors from this hub model, not the default.")
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            help="Also fetch this hub encoder; model=accurate has FacebookAI/roberta-base."
        ),
    ] = None,
) -> None:
    """Fetch datasets, lexicons, tagger and vectors, so that training needs no network."""
    from amrlit.corpus.datasets import named
    from amrlit.corpus.lexicons import LEXICONS

    for dataset in [named(name) for name in names or ["free"]]:
        for path in dataset.fetch():
            typer.echo(path)
    for lexicon in LEXICONS:
        typer.echo(lexicon.fetch())
    if tagger:
        from amrlit.text.tagger import download_nltk_tagger

        download_nltk_tagger()
    if vectors:
        from amrlit.text.vectors import DEFAULT_HUB_MODEL, download_hub_vectors

        typer.echo(download_hub_vectors(hub_model or DEFAULT_HUB_MODEL))
    if encoder:
        from amrlit.model.contextual import hub_encoder

        hub_encoder(encoder)
