"""The server's requests and replies, as its OpenAPI description shows them."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from amrlit.view.steps import Step

MAX_SENTENCES = 256
_EXAMPLE = "The boy wants to go."


def _whole_characters(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("the text holds half of a surrogate pair") from None
    return text


Characters = Annotated[str, AfterValidator(_whole_characters)]


class ParseRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"sentences": [_EXAMPLE]}]}
    )
    sentences: list[Characters | list[Characters]] = Field(
        max_length=MAX_SENTENCES,
        description=f"At most {MAX_SENTENCES} sentences, each a text or a list of its tokens.",
    )


class ExplainRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"sentence": _EXAMPLE}]}
    )
    sentence: Characters = Field(description="One sentence.")


class Node(BaseModel):
    """A concept or a constant. Spans count from 0 and exclude their end."""

    variable: str | None = Field(description="Null for a constant.")
    label: str
    tokens: tuple[int, int] | None = Field(description="Its span of tokens.")
    characters: tuple[int, int] | None = Field(description="Its span of the text, in code points.")


class Edge(BaseModel):
    source: int = Field(description="A place in `nodes`.")
    role: str
    target: int = Field(description="A place in `nodes`.")
    guessed: bool = Field(description="Whether it joins fragments that the parser left apart.")


class Parse(BaseModel):
    """One sentence's graph, as `amrlit parse --format jsonl` writes it."""

    id: str = Field(description="The sentence's number in its request, from 1.")
    text: str
    start: int = Field(description="The sentence's offset in its document: here always 0.")
    status: Literal["ok", "empty", "error"] = Field(description="ok, empty or error.")
    error: str | None = Field(description="Why the sentence was not parsed, or null.")
    confidence: float = Field(description="From 0 to 1: the mean probability of the actions.")
    penman: str
    tokens: list[str]
    offsets: list[tuple[int, int]] = Field(description="Each token's span of the text.")
    nodes: list[Node] = Field(description="The first is the top.")
    edges: list[Edge]
    triples: list[tuple[str, str, str]] = Field(description="With inverse roles turned round.")


class ParseReply(BaseModel):
    parses: list[Parse] = Field(description="One for each sentence, in order.")


class ExplainReply(BaseModel):
    parse: Parse
    penman: str = Field(description="The graph, indented.")
    svg: str | None = Field(description="The picture. Node N is the group of class `node-N`.")
    steps: list[Step] = Field(description="The first state, then the state after each action.")
    notes: list[str] = Field(description="Why anything is left out.")


class Refusal(BaseModel):
    detail: str = Field(description="What was wrong with the request.")
