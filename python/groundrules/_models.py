"""Pydantic's models, written as a language model gave them and read back under the same names."""

import functools
import json
from collections.abc import Mapping
from typing import Any


def is_model(value: object) -> bool:
    return hasattr(value, "model_dump")


def schema_of(record: object) -> str | None:
    """The JSON Schema of a model, or of a list of them, whose titles and descriptions name the fields."""
    first = record[0] if isinstance(record, list | tuple) and record else record
    model: Any = type(first)
    return _schema(model) if hasattr(first, "model_json_schema") else None


@functools.lru_cache(maxsize=64)
def _schema(model: Any) -> str | None:
    import pydantic

    try:
        return json.dumps(model.model_json_schema())
    except (
        pydantic.PydanticUserError
    ):  # A field of a type that JSON Schema lacks; the names alone still count.
        return None


def whole(value: Any) -> Any:
    """An event or a table's row is the user's own, so its defaults count."""
    return value.model_dump(mode="json", by_alias=True) if is_model(value) else value


def as_given(model: Any) -> Any:
    """Without the defaults and computed fields, which nobody claimed, and under the names that its class reads."""
    if not hasattr(model, "model_fields_set"):
        return whole(model)
    fields = type(model).model_fields
    given = {name: value for name, value in model if name in model.model_fields_set}
    if model.__pydantic_root_model__ and _has_models(model.root):
        return model.root
    dumped = model.model_dump(mode="json", by_alias=False, exclude_unset=True, round_trip=True)
    if model.__pydantic_root_model__ or model.__pydantic_decorators__.model_serializers:
        return dumped
    record: dict[Any, Any] = {}
    for name, value in given.items():
        path = _read_at(type(model), name) if name in fields else [name]
        _put(record, path, value if _has_models(value) else dumped.get(name, value))
    return record


def rename_ignored(model: Any, record: Any) -> bool:
    """Moves each member that `model` passed over to where its class reads it, and tells if there was one."""
    if getattr(model, "__pydantic_root_model__", False):
        return rename_ignored(model.root, record)
    if isinstance(model, Mapping) and isinstance(record, dict):
        model, record = list(model.values()), list(record.values())
    if isinstance(model, list | tuple) and isinstance(record, list):
        return sum(map(rename_ignored, model, record)) > 0
    if not (hasattr(model, "model_fields_set") and isinstance(record, dict)):
        return False
    fields, moved = type(model).model_fields, 0
    paths = {name: _read_at(type(model), name) for name in fields}
    unread = record.keys() - {path[0] for path in paths.values()}
    for name, field in fields.items():
        if name in model.model_fields_set:
            moved += rename_ignored(getattr(model, name), record.get(paths[name][0], record.get(name)))
        elif key := next((key for key in (field.serialization_alias, name) if key in unread), None):
            _put(record, paths[name], record.pop(key))
            unread.remove(key)
            moved += 1
    return moved > 0


def _read_at(model: Any, name: str) -> list[str | int]:
    alias = (
        model.model_fields[name].validation_alias
        if model.model_config.get("validate_by_alias", True)
        else None
    )
    alias = getattr(alias, "choices", [alias])[0]
    return list(getattr(alias, "path", [alias or name]))


def _put(holder: Any, path: list[str | int], value: object) -> None:
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        holder.extend([None] * (max(step + 1, -step) - len(holder)))
    if rest:
        inner = holder[step] if isinstance(step, int) else holder.get(step)
        inner = inner or ([] if isinstance(rest[0], int) else {})
        _put(inner, rest, value)
        value = inner
    holder[step] = value


def _has_models(value: object) -> bool:
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else ()
    return is_model(value) or any(map(_has_models, items))
