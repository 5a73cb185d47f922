"""Turns Python's values into the JSON that a file would hold. All reading and checking is done in Rust."""

import base64
import dataclasses
import datetime
import decimal
import enum
import json
import os
import sys
import uuid
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._errors import InputError
from ._models import as_given, is_model, whole

Path: TypeAlias = str | os.PathLike[str]


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_bytes(value: object) -> bool:
    return isinstance(value, bytes | bytearray | memoryview)


def paths_and_events(logs: Any, are_records: bool = False) -> tuple[list[Path], str]:
    """The paths among `logs`, and the rest as JSON Lines in which line N is item N."""
    paths, lines = [], []
    for number, item in enumerate([logs] if _is_single(logs) else _rows(logs), 1):
        if is_path(item):
            paths.append(item)
        lines.append(
            "" if is_path(item) else to_json(item if are_records else _event(item), "events", number)
        )
    return paths, "\n".join(lines)


def _event(event: object) -> object:
    """A source's `text` may be the bytes of a file."""
    if not (isinstance(event, Mapping) and event.get("type") == "source" and is_bytes(event.get("text"))):
        return whole(event)
    return {**event, "text": None, "base64": base64.b64encode(event["text"]).decode()}


def table_rows(name: str, table: Any) -> list[str]:
    """Each row of a table as JSON."""
    if name == "record_schema" and (isinstance(table, Mapping) or hasattr(table, "model_json_schema")):
        table = [to_json(table if isinstance(table, Mapping) else table.model_json_schema(), name, 1)]
    if _is_single(table):
        raise InputError(f"<{name}>: a table in memory is a list of rows, or a data frame")
    return [to_json(whole(row), name, number) for number, row in enumerate(_rows(table), 1)]


def _is_single(value: object) -> bool:
    # A Pydantic model can be iterated, over its fields.
    is_record = isinstance(value, Mapping | bytes) or is_model(value)
    return is_path(value) or is_record or not (isinstance(value, Iterable) or hasattr(value, "to_pylist"))


def _rows(table: Any) -> Iterable[Any]:
    """Iterating over a data frame would give its columns."""
    rows: Iterable[Any] = table
    if hasattr(table, "to_pylist"):
        rows = table.to_pylist()
    elif hasattr(table, "to_dicts"):
        rows = table.to_dicts()
    elif hasattr(table, "itertuples"):
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return rows


def to_json(value: object, name: str, number: int) -> str:
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError, RecursionError) as cause:
        raise InputError(f"<{name}>:{number}: {cause}") from None


def _plain(value: Any) -> object:
    """What stands for a value that JSON lacks."""
    if is_model(value):
        return as_given(value)
    if _is_langextract_document(value):
        from langextract.data_lib import annotated_document_to_dict

        return annotated_document_to_dict(value)
    match value:
        case decimal.Decimal():
            return None if value.is_nan() else format(value, "f")
        case datetime.date() | datetime.time():
            return value.isoformat()
        case enum.Enum():
            return value.value
        case os.PathLike():
            return os.fsdecode(value)
        case uuid.UUID():
            return str(value)
        case Mapping():
            return dict(value)
        case set() | frozenset():
            return sorted(value, key=str)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "dtype"):
        # As a Python float, NumPy's `float32(0.1)` would gain digits.
        if value.dtype.kind == "f":
            return list(value) if value.ndim else float(str(value))
        return value.tolist()
    raise TypeError(f"a value of the type `{type(value).__name__}` cannot be written as JSON")


def _is_langextract_document(value: object) -> bool:
    module = sys.modules.get("langextract.core.data")
    return module is not None and isinstance(value, module.AnnotatedDocument)


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"))
