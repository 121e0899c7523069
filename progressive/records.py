"""Turns the engine's frozen dataclasses into plain JSON values and back."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(record: object) -> Any:
    kind: type = type(record)
    return _adapter(kind).dump_python(record, mode="json")


def from_json(kind: type[T], data: object) -> T:
    key: type = kind
    record: T = _adapter(key).validate_python(data)
    return record
