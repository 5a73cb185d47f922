"""Decides which of a model's claims may become facts.

>>> import groundrules
>>> result = groundrules.evaluate([
...     {"type": "source", "id": "cv", "text": "Ada holds an MSc in physics."},
...     {"type": "claim", "source": "cv", "property": "degree", "value": "PhD", "quote": "a PhD"},
... ])
>>> result.verdicts[0]["reasons"]
['quote_not_found']
"""

from ._errors import (
    Error,
    EvaluationError,
    InputError,
    LogWarning,
    NotFoundError,
    RecordError,
    RulesError,
    RulesWarning,
)
from ._native import VERSION as __version__
from ._policy import Policy, check_record, evaluate
from ._result import Certificate, Explanation, Result
from ._tools import Tool

__all__ = [
    "Certificate",
    "Error",
    "EvaluationError",
    "Explanation",
    "InputError",
    "LogWarning",
    "NotFoundError",
    "Policy",
    "RecordError",
    "Result",
    "RulesError",
    "RulesWarning",
    "Tool",
    "__version__",
    "check_record",
    "evaluate",
]
