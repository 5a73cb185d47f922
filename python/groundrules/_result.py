"""A judged log."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any, overload

from . import _native, _notebook
from ._errors import LogWarning, RecordError, warn
from ._kept import kept
from ._records import Model, as_model
from ._values import Path, is_path, table_rows

if TYPE_CHECKING:
    import pyarrow

_CELL_TYPES: dict[str, Callable[[str], object]] = {
    "text": str,
    "int": int,
    "decimal": Decimal,
    "time": str,
}


class Explanation(str):
    """The text of `groundrules explain`."""

    _json: str

    def to_dict(self) -> dict[str, Any]:
        """What `groundrules explain --format json` prints."""
        tree: dict[str, Any] = json.loads(self._json)
        return tree

    def __repr__(self) -> str:
        return str(self)


class Certificate(dict[str, Any]):
    """What `groundrules certify --format json` prints. It displays as the text of `groundrules certify`."""

    _text: str
    #: With `reject_as`, an `answer` event for each claim that was found wrong, to keep with the log.
    rejections: list[dict[str, Any]]

    def __repr__(self) -> str:
        return self._text


class Result:
    """A verdict for each claim of a log, and all that it takes to explain them."""

    def __init__(self, evaluation: _native.Evaluation):
        self._native = evaluation

    @kept
    def summary(self) -> dict[str, Any]:
        """What `groundrules eval --format json` prints."""
        summary: dict[str, Any] = json.loads(self._native.summary())
        return summary

    @kept
    def verdicts(self) -> list[dict[str, Any]]:
        """The lines of `groundrules eval --format jsonl`, in natural order of ids."""
        verdicts: list[dict[str, Any]] = json.loads(self._native.verdicts())
        return verdicts

    @property
    def record(self) -> Any:
        """What was accepted of the only record, in its own shape. Each other value is `None`."""
        return self._only_record()["record"]

    @property
    def feedback(self) -> str:
        """A few plain lines for the model's next try at the only record. It is empty if nothing is amiss."""
        feedback: str = self._only_record()["feedback"]
        return feedback

    def _only_record(self) -> dict[str, Any]:
        rows = self.records()
        if len(rows) == 1:
            return rows[0]
        if rows:
            raise RecordError(f"there are {len(rows)} records; `records()` gives them all")
        faults = [row["cause"] for row in self.query("reply_fault")]
        raise RecordError("no reply was read as a record" + "".join(f": {fault}" for fault in faults[:1]))

    @overload
    def records(self) -> list[dict[str, Any]]: ...
    @overload
    def records(self, model: type[Model]) -> list[Model]: ...
    def records(self, model: type[Model] | None = None) -> list[dict[str, Any]] | list[Model]:
        """The lines of `groundrules eval --records`, or each record as an instance of a Pydantic `model`.

        Raises:
            RecordError: A record is no valid `model`, as when a required field was not accepted.
        """
        found = [(json.loads(row), forms) for row, *forms in self._native.records()]
        return [row for row, _ in found] if model is None else [as_model(model, *each) for each in found]

    @kept
    def questions(self) -> list[dict[str, Any]]:
        """The open questions, as `groundrules ask` lists them. Those that most claims need come first."""
        questions: list[dict[str, Any]] = json.loads(self._native.questions())
        return questions

    @property
    def warnings(self) -> list[str]:
        """What a person should hear of, though it stopped nothing. Each was also given as a `LogWarning`."""
        return self._native.warnings

    def explain(self, claim: str) -> Explanation:
        """Why a claim has its verdict. It also takes a request's id, or an atom like `grounded("r1#0")`."""
        text, tree = self._native.explain(claim)
        explanation = Explanation(text)
        explanation._json = tree
        return explanation

    def query(self, relation: str, *, possible: bool = False) -> list[dict[str, Any]]:
        """A relation's certain rows, or those that are only possible, sorted and by column name."""
        columns, rows = json.loads(self._native.query(relation, possible))
        return [
            {
                # A possible row may lack a value that an open question decides.
                name: _CELL_TYPES[kind](cell) if cell or kind == "text" else None
                for (name, kind), cell in zip(columns, row, strict=True)
            }
            for row in rows
        ]

    def answer(
        self,
        answers: Mapping[str, str | tuple[str, str]] | None = None,
        *,
        by: str,
        corrections: Mapping[str, object] | None = None,
    ) -> list[dict[str, Any]]:
        """The dated events to keep with the log. This result stays as it is.

        Args:
            answers: For the `id` of each question, an answer, or an answer and the reason for it.
            by: Who gives them.
            corrections: For the id or the path of a claim, the right value, or that and its quote.
        """
        given = [[id, "", *_pair(said), "", ""] for id, said in (answers or {}).items()]
        given += [["", claim, "", "", *_pair(right)] for claim, right in (corrections or {}).items()]
        return [json.loads(line) for line in self._native.answer(by, given).split("\n") if line]

    def sample(
        self,
        size: int | None = None,
        *,
        at_most: float | None = None,
        confidence: float = 0.95,
        allow_wrong: int = 0,
        by: str | None = None,
        seed: int = 0,
        path: Path | None = None,
    ) -> list[dict[str, Any]]:
        """Accepted claims drawn at random, as the rows of `groundrules sample`. Set `correct` in each.

        Args:
            size: How many to draw. This and each other option stands for the flag of its name.
            path: Where to save them as a sheet too.
        """
        draw = {"size": size, "at_most": at_most, "confidence": confidence, "allow_wrong": allow_wrong}
        rows: list[dict[str, Any]] = json.loads(self._native.sample({**draw, "by": by, "seed": seed}, path))
        return rows

    def certify(
        self,
        sample: object,
        *,
        confidence: float = 0.95,
        by: str | None = None,
        reject_as: str | None = None,
        encoding: str | None = None,
    ) -> Certificate:
        """How many of the accepted claims can be wrong, given a sample with every `correct` filled in.

        Args:
            sample: The rows of `sample`, a data frame of them, or the path of a sheet.
            reject_as: The person in whose name the wrong claims are rejected. See `Certificate.rejections`.
        """
        text, figures, events = self._native.certify(_sheet(sample, encoding), confidence, by, reject_as)
        certificate = Certificate(json.loads(figures))
        certificate._text = text
        certificate.rejections = [json.loads(line) for line in events.split("\n") if line]
        return certificate

    def audit(self, by: str | None = None) -> dict[str, Any]:
        """What `groundrules audit --format json` prints, perhaps by `prompt` or by `model`."""
        audit: dict[str, Any] = json.loads(self._native.audit(by))
        return audit

    def report(
        self, path: Path, *, by: str | None = None, max_claims: int | None = None, sample: object = None
    ) -> None:
        """Writes the page of `groundrules report`. A `sample`, as for `certify`, can be answered on it."""
        omissions = self._native.report(path, by, max_claims, None if sample is None else _sheet(sample))
        warn((f"the report leaves out {what}" for what in omissions), LogWarning)

    def to_arrow(self) -> pyarrow.Table:
        """The table of `-o verdicts.parquet`. It needs `groundrules[arrow]`."""
        return read_parquet(self._native.parquet())

    def __repr__(self) -> str:
        return f"<groundrules.Result: {_notebook.headline(self.summary)}>"

    def _repr_html_(self) -> str:
        first = json.loads(self._native.verdicts(_notebook.MOST_ROWS))
        return _notebook.table(self.summary, first, self.warnings)


def _pair(said: object) -> list[str]:
    first, second = said if isinstance(said, tuple | list) else (said, "")
    return [str(first).lower() if isinstance(first, bool) else str(first), str(second)]


def _sheet(sample: object, encoding: str | None = None) -> dict[str, object]:
    path, rows = (sample, []) if is_path(sample) else (None, table_rows("sample", sample))
    return {"path": path, "rows": "\n".join(rows), "encoding": encoding}


def read_parquet(file: bytes) -> pyarrow.Table:
    try:
        import pyarrow.parquet
    except ImportError as cause:
        raise ImportError("Arrow tables need pyarrow: `pip install 'groundrules[arrow]'`") from cause
    return pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file)).read(use_threads=False)
