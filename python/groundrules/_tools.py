"""Python's functions as the tools of a run."""

from __future__ import annotations

import json
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

from . import _native
from ._errors import InputError
from ._values import to_json

Function: TypeAlias = Callable[[list[dict[str, Any]]], Iterable[object]]


@dataclass(frozen=True)
class Tool:
    """A function that serves as a judge or an extractor, with what the ledger records of it.

    Args:
        function: Takes a list of rows, and gives one result for each, in order. A result is the reply as
            text, any value that can be written as JSON, or an exception that tells why this row failed.
        model: The name of the model behind it.
        version: Any text. Change it when the function changes, and its calls are made anew.
        batch_size: The most rows that it gets at once.
    """

    function: Function
    _: KW_ONLY
    model: str | None = None
    version: str | None = None
    batch_size: int = 32

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InputError(f"a tool is a function, not `{type(self.function).__name__}`")
        if self.batch_size < 1:
            raise InputError("a tool's `batch_size` is at least 1")

    def _settings(self) -> tuple[str, str | None, str | None, int]:
        # Not its module, which is `__main__` in a script and another when the script is imported.
        name = getattr(self.function, "__name__", type(self.function).__name__)
        return name, self.model, self.version, self.batch_size

    def _replies(self, name: str, rows: list[str]) -> list[tuple[bool, str]]:
        given = self.function([json.loads(row) for row in rows])
        is_batch = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
        results = list(given) if is_batch else []
        if len(results) != len(rows):
            what = len(results) if is_batch else f"a `{type(given).__name__}`"
            raise InputError(f"the tool `{name}` must give a list of {len(rows)} results, and gave {what}")
        return [_reply(result, name, number) for number, result in enumerate(results, 1)]


def serve(running: _native.Running, tools: Mapping[str, Tool]) -> None:
    """Calls the functions until the run ends. What one raises is recorded, stops the run and is raised again."""
    try:
        while batch := running.next_batch():
            name, rows = batch
            running.reply(tools[name]._replies(name, rows))
    except BaseException as error:
        running.stop(_described(error))
        raise


def _reply(result: object, name: str, number: int) -> tuple[bool, str]:
    if isinstance(result, BaseException):
        return False, _described(result)
    if result is None:
        return False, "the function gave `None`"
    try:
        reply = result if isinstance(result, str) else to_json(result, name, number)
        reply.encode()
    except ValueError as error:
        # The other replies of the batch may have been paid for.
        return False, _described(error)
    return True, reply


def _described(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip().encode(errors="replace").decode()
