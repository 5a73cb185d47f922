"""Records on their way in, as a row and a mapping, and on their way out, as the user's models."""

from __future__ import annotations

import json
import os
import pathlib
import shutil
import tempfile
import textwrap
import weakref
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from ._errors import InputError, RecordError
from ._models import rename_ignored, schema_of
from ._values import Path, is_bytes, is_path, to_json

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Map: TypeAlias = Path | Mapping[str, Mapping[str, Any]]
Model = TypeVar("Model")

_MOST_FAULTS = 10


def as_toml(mapping: Mapping[str, Any]) -> str:
    """A mapping's tables as its file would have them. A `schema` may be a dict or a Pydantic class."""
    lines = []
    for name, table in mapping.items():
        if not isinstance(table, Mapping):
            raise InputError(f"<map>: `{name}` must be in one of the tables `reply`, `rows` and `source`")
        lines.append(f"[{_quoted(name)}]")
        lines += [f"{_quoted(key)} = {_quoted(value)}" for key, value in table.items() if value is not None]
    return "\n".join(lines)


def _quoted(value: Any) -> str:
    value = value.model_json_schema() if hasattr(value, "model_json_schema") else value
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else to_json(value, "map", 1)
    return json.dumps(text, ensure_ascii=False)


class _SavedBytes(os.PathLike[str]):
    """The bytes of a document as a file, which lasts as long as this does."""

    def __init__(self, content: bytes):
        self._folder = tempfile.mkdtemp()
        weakref.finalize(self, shutil.rmtree, self._folder)
        pathlib.Path(self).write_bytes(content)

    def __fspath__(self) -> str:
        return os.path.join(self._folder, "document")


def events_and_options(
    record: object, source: Path | bytes | None, text: str | None, reply: Mapping[str, Any]
) -> tuple[list[dict[str, object]], dict[str, Any]]:
    """What `evaluate` takes to check one record. As a receipt's reply, it cannot pass for an event."""
    if (source is None) == (text is None):
        raise InputError("give either the path of the document, or its `text`")
    if not (source is None or is_path(source) or is_bytes(source)):
        raise InputError("the record goes first, and then the path of the document")
    if isinstance(source, bytes | bytearray | memoryview):
        source = _SavedBytes(bytes(source))
    elif isinstance(source, str) and not os.path.exists(source):
        shown = textwrap.shorten(source[:400], 200)
        raise InputError(f"there is no file `{shown}`; give a document's text as `text=`")
    name = "document" if source is None else os.path.basename(source)
    # No record is a blank reply, and an empty text is a document that is not at hand.
    written = "" if record is None else record
    events: list[dict[str, object]] = [
        {"type": "receipt", "request": "record", "status": "succeeded", "reply": written},
        {"type": "request", "id": "record", "inputs": [{"source": name}]},
    ]
    if text:
        events.append({"type": "source", "id": name, "text": text})
    names = {} if "schema" in reply or "items" in reply else {"names": schema_of(record)}
    mapping = {"reply": {"shape": "record", "quote": "$", **names, **reply}}
    return events, {"format": "log", "map": mapping, "against": source}


def as_model(model: type[Model], row: Mapping[str, Any], forms: Iterable[str]) -> Model:
    """The first of a record's `forms`, with its quotes and without them, that is a valid `model`."""
    import pydantic

    adapter, failures = pydantic.TypeAdapter(model), []
    for form in dict.fromkeys(forms):
        try:
            instance, record = adapter.validate_json(form), json.loads(form, parse_float=_number)
            while rename_ignored(instance, record):
                instance = adapter.validate_json(to_json(record, "record", 1))
            return instance
        except pydantic.ValidationError as failure:
            failures.append(failure)
    nearest = min(failures, key=pydantic.ValidationError.error_count)
    faults = list(dict.fromkeys(_fault(error, row) for error in nearest.errors()))
    more = [f"and {len(faults) - _MOST_FAULTS} more"] if len(faults) > _MOST_FAULTS else []
    name = getattr(model, "__name__", model)
    raise RecordError(
        f"the record of `{row['subject']}` is no `{name}`: " + "; ".join(faults[:_MOST_FAULTS] + more)
    ) from nearest


def _number(digits: str) -> float | str:
    """As text where a float would change it."""
    return float(digits) if repr(float(digits)) == digits else digits


def _fault(error: ErrorDetails, row: Mapping[str, Any]) -> str:
    """Pydantic's place may go on into a wrapper, or name a member of a union."""
    path = "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in error["loc"])
    causes = {"refused": "was refused", "unknown": "is still unknown", "empty": "was left empty by the model"}
    for key, cause in causes.items():
        for leaf in row[key]:
            if f"{path}/".startswith(f"{leaf}/"):
                return f"`{leaf}` is required, but {cause}"
    return f"`{path}`: {error['msg']}"
