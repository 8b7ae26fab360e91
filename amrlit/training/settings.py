"""From a composed config to objects. Arguments are checked against their constructors' types."""

import inspect
import typing
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from hydra.utils import get_object
from pydantic import TypeAdapter, ValidationError

from amrlit.errors import AmrlitError
from amrlit.text.tagger import TAGGERS, Tagger
from amrlit.text.vectors import Pretrained

T = TypeVar("T")

_PLAIN = {bool, int, float, str, type(None)}


def build(group: str, settings: Mapping[str, Any], **context: Any) -> Any:
    """Call the `_target_` of a config group. It also gets whatever of `context` it asks for."""
    arguments = dict(settings)
    try:
        target = get_object(arguments.pop("_target_"))
    except (KeyError, ImportError, ValueError) as error:
        raise AmrlitError(f"{group}._target_ must name something importable: {error}") from None
    wanted = inspect.signature(target).parameters
    return call(group, target, {k: v for k, v in context.items() if k in wanted} | arguments)


def call(group: str, target: Callable[..., T], arguments: Mapping[str, Any]) -> T:
    """Call `target`. A mistyped key or value is an error, and `off` or `no` is a real False."""
    signature = inspect.signature(target)
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise AmrlitError(
            f"{group}: {error}. It takes: {', '.join(signature.parameters)}."
        ) from None
    typed = {
        name: checked(f"{group}.{name}", signature.parameters[name].annotation, value)
        for name, value in arguments.items()
        if name in signature.parameters
    }
    return target(**{**arguments, **typed})


def checked(key: str, hint: Any, value: Any) -> Any:
    """A value as the plain type that `hint` names. Other types pass as they are."""
    if not set(typing.get_args(hint) or [hint]) <= _PLAIN or typing.get_origin(hint) in (
        list,
        dict,
        tuple,
    ):
        return value
    try:
        return TypeAdapter(hint).validate_python(value)
    except ValidationError as error:
        raise AmrlitError(f"{key}={value}: {error.errors()[0]['msg'].lower()}.") from None


def choose_tagger(tagger: str | None, dataset: str) -> Tagger | None:
    """`auto` is NLTK's tagger, but TextBlob's for the starter run, which must need no download."""
    if tagger == "auto":
        tagger = "textblob" if dataset == "starter" else "nltk"
    if tagger is not None and tagger not in TAGGERS:
        raise AmrlitError(f"pos.tagger={tagger}: use auto, {', '.join(TAGGERS)}, or pos=off.")
    return TAGGERS[tagger]() if tagger else None


def default_vectors(dataset: str, preset: Mapping[str, Any]) -> Pretrained | None:
    """The model's own choice. Its `skip_on` dataset gets none: the first run needs no download."""
    settings = dict(preset)
    return None if settings.pop("skip_on", None) == dataset else build("model.vectors", settings)


def no_vectors() -> None:
    return None
