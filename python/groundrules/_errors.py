"""Exceptions and warnings. Their messages are those of the command line."""

import json
import sys
import warnings
from collections.abc import Iterable
from typing import Any


class Error(Exception):
    """Why there is no result."""


class RulesError(Error):
    """The rules have errors. The message shows each in its text."""

    def __init__(self, message: str = "", diagnostics: str = "[]"):
        super().__init__(message)
        #: Each error as a dict with its `code`, `message`, `file`, `line` and `span`.
        self.diagnostics: list[dict[str, Any]] = json.loads(diagnostics)


class InputError(Error, ValueError):
    """A file, a table, an event or an option cannot be used."""


class EvaluationError(Error):
    """A rule went past a limit, or could not compute a value that its head needs."""


class NotFoundError(Error, LookupError):
    """There is no claim or relation of that name."""


class RecordError(Error, ValueError):
    """What was accepted is not the record that was asked for."""


class RulesWarning(UserWarning):
    """What `groundrules check` warns of."""


class LogWarning(UserWarning):
    """What a person should hear of a log, though it stopped nothing."""


def warn(messages: Iterable[str], category: type[Warning]) -> None:
    """Warns at the line that called into this package."""
    for message in messages:
        level = 1
        while sys._getframe(level - 1).f_globals.get("__name__", "").startswith("groundrules."):
            level += 1
        warnings.warn(message, category, stacklevel=level)
