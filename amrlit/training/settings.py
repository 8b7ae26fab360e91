"""From a composed config to objects. Arguments are checked against their constructors' types."""

import inspect
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from hydra.utils import get_object
from pydantic import PositiveInt, TypeAdapter, ValidationError

from amrlit.errors import AmrlitError
from amrlit.text.tagger import TAGGERS, Tagger
from amrlit.text.vectors import Pretrained

T = TypeVar("T")

_PLAIN = (bool, int, float, str, type(None))
_KEYS = {
    "": "seed adapt patience test threads cache dataset aligner transition compact unk pos vectors "
    "model trainer logger",
    "model": "sizes vectors copying exploration batch_size optimiser",
    "transition": "name paper",
    "unk": "rate",
}
"""The keys of the groups that are not one constructor's arguments."""


def refuse_unknown(config: Mapping[str, Any]) -> None:
    """Hydra lets `+key=value` add anything, and nothing would read it."""
    for group, keys in _KEYS.items():
        for key in config[group] if group else config:
            if key not in keys.split():
                name = f"{group}.{key}".lstrip(".")
                raise AmrlitError(f"there is no setting {name}. Choose from: {keys}.")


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
    union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    if hint is not PositiveInt and not all(
        h in _PLAIN for h in (typing.get_args(hint) if union else [hint])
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
