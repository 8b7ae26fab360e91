"""Turns a portion of the input into the text that `amrlit parse` writes for it."""

import json
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import amrlit
from amrlit.text.inputs import Record

if TYPE_CHECKING:
    from amrlit.parser.parser import Parser
    from amrlit.parser.result import Parse

_encode = json.JSONEncoder(check_circular=False).encode  # ASCII, so no reader sees a line break


class Format(StrEnum):
    PENMAN = "penman"
    JSONL = "jsonl"


@dataclass(frozen=True)
class Job:
    """All that a process needs to know to answer."""

    models: tuple[Path, ...]
    format: Format
    device: str
    beam: int
    batch_tokens: int

    def load(self) -> "Parser":
        return amrlit.load(
            *self.models, device=self.device, beam=self.beam, batch_tokens=self.batch_tokens
        )

    def model_files(self) -> list[Path]:
        """The files of the models, whether a folder is a model or the run that made one."""
        folders = [folder.expanduser() for folder in self.models or [amrlit.SHIPPED]]
        folders = [f if (f / "config.json").is_file() else f / "model" for f in folders]
        return [path for folder in folders for path in sorted(folder.glob("*"))]


class Answer(NamedTuple):
    """The output for a portion, and a message for each sentence that got a placeholder."""

    text: str
    errors: list[str]


def answer(parser: "Parser", form: Format, records: list[Record]) -> Answer:
    from amrlit.parser.parser import without_collection

    with without_collection():
        return _answer(parser, form, records)


def _answer(parser: "Parser", form: Format, records: list[Record]) -> Answer:
    from amrlit.graph.writer import format_entry
    from amrlit.text.raw import from_text
    from amrlit.text.sentence import Sentence

    sentences = [
        Sentence(record.text, (), ())
        if record.error
        else from_text(record.text, split=record.split)
        for record in records
    ]
    parses = parser.parse(sentences, [str(record.id) for record in records])
    pieces, errors = [], []
    for record, parse in zip(records, parses, strict=True):
        if record.error or record.start:
            parse = replace(parse, start=record.start, error=record.error or parse.error)
        if parse.error:
            errors.append(f"{record.source}:{record.line}: {parse.error}.")
        if form == Format.JSONL:
            pieces.append(_json_line(record, parse))
        else:
            metadata = parse.metadata
            if record.fields:
                metadata["fields"] = _encode(record.fields).replace("::", r"\u003a\u003a")
            pieces.append(format_entry(parse.amr, metadata) + "\n\n")
    return Answer("".join(pieces), errors)


def _json_line(record: Record, parse: "Parse") -> str:
    fields = parse.to_json()
    fields["id"] = record.id
    if given := record.fields:
        for key, value in given.items():
            name = key
            while name in fields or (name != key and name in given):
                name = f"input_{name}"
            fields[name] = value
    return _encode(fields) + "\n"
