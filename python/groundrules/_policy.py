"""Checked rules, and the call that judges a log."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from . import _native
from ._errors import InputError, LogWarning, RulesWarning, warn
from ._records import Map, as_toml, events_and_options
from ._result import Result
from ._tools import Function, Tool, serve
from ._values import Path, is_path, paths_and_events, table_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

Facts: TypeAlias = Path | Mapping[str, Any] | Iterable[Path | Mapping[str, Any]]


class _Options(TypedDict, total=False):
    format: str | None
    sources: Path | None
    against: Path | None
    map: Map | None
    ocr: Path | bool | None
    encoding: str | None
    keep_going: bool
    max_rows: int | None
    threads: int | None


class Policy:
    """Rules and their tables, checked once and used for any number of logs.

    It never changes, so threads may share it. It pickles with the text of its files and tables.

    Args:
        rules: A path, the name of a pack or the rules' text. The default is `std.grounded`.
        facts: The path of a table or of a folder of them, a dict from an input's name to its rows, or a
            list of both. Rows are dicts, tuples or single values, or a pandas, Polars or Arrow table.
        encoding: That of tables in files which are not UTF-8.
    """

    def __init__(self, rules: Path | None = None, facts: Facts | None = None, *, encoding: str | None = None):
        if isinstance(rules, str) and _is_rule_text(rules):
            checked = _native.Policy.from_text(rules)
        else:
            checked = _standard_policy() if rules is None else _native.Policy.load(rules)
        self._native = _with_facts(checked, facts, encoding)
        warn(self.warnings, RulesWarning)

    @property
    def warnings(self) -> list[str]:
        """What `groundrules check` warns of. Each was also given as a `RulesWarning`."""
        return self._native.warnings()

    @property
    def diagnostics(self) -> list[dict[str, Any]]:
        """The same warnings as dicts, each with its `code`, `message`, `file`, `line` and `span`."""
        diagnostics: list[dict[str, Any]] = json.loads(self._native.diagnostics())
        return diagnostics

    def evaluate(
        self,
        logs: object,
        facts: Facts | None = None,
        *,
        format: str | None = None,
        sources: Path | None = None,
        against: Path | None = None,
        map: Map | None = None,
        ocr: Path | bool | None = None,
        encoding: str | None = None,
        keep_going: bool = False,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Result:
        """Reads `logs` as one log, and gives each claim a verdict.

        Args:
            logs: A path, an event, or any number of both. An event is a dict, a Pydantic model, a
                dataclass or one of LangExtract's documents. A data frame has an event in each row.
            facts: More tables, for this call alone.
            map: The path of a mapping, or its tables as a dict.
            ocr: The folder of the models that read scans, or `True` for those of the extra `ocr`.
            format: The command line's `--from`. Each other option stands for the flag of its name.
        """
        flags = _flags(
            format=format,
            sources=sources,
            against=against,
            map=map,
            ocr=ocr,
            encoding=encoding,
            keep_going=keep_going,
            max_rows=max_rows,
            threads=threads,
        )
        paths, events = paths_and_events(logs, are_records=against is not None and format != "log")
        result = Result(_with_facts(self._native, facts, encoding).evaluate(paths, events, flags))
        warn(result.warnings, LogWarning)
        return result

    def check_record(
        self,
        record: object,
        source: Path | bytes | None = None,
        facts: Facts | None = None,
        *,
        text: str | None = None,
        answers: Iterable[Mapping[str, Any]] = (),
        ocr: Path | bool | None = None,
        encoding: str | None = None,
        **reply: Any,
    ) -> Result:
        """Checks each value of a model's record against its document. `result.record` is what was accepted.

        Args:
            record: A dict, a list, a dataclass, a Pydantic model, or the model's reply as text.
            source: The path of the document, or its bytes.
            facts: More tables, for this call alone.
            text: The document's text, in place of a path.
            answers: The events that `Result.answer` gave for this record and this document.
            reply: Keys of a mapping's `[reply]`, such as `quote="$.evidence"` or `schema=Invoice`.
        """
        events, options = events_and_options(record, source, text, reply)
        return self.evaluate([*events, *answers], facts, ocr=ocr, encoding=encoding, **options)

    def run(
        self,
        ledger: Path,
        tools: Mapping[str, Tool | Function] | None = None,
        *,
        logs: object = (),
        add: Path | Iterable[Path] = (),
        config: Path | None = None,
        max_calls: int = 1000,
        jobs: int = 4,
        retry: bool = False,
        **options: Unpack[_Options],
    ) -> Result:
        """Makes the calls that the rules want, as `groundrules run` does, and judges what it then knows.

        Args:
            ledger: The file that takes each request, receipt and answer. No call in it is made again.
            tools: Functions by the name of the tool, such as `judge` or `extractor`. See `Tool`. Any other
                tool is set in `groundrules.toml`.
            logs: More paths and events, as for `evaluate`. They are read with the ledger, and never written.
            add: Files to record as sources first. This and each other option stands for the flag of its name.
        """
        given = {name: one if isinstance(one, Tool) else Tool(one) for name, one in (tools or {}).items()}
        settings = {
            "ledger": ledger,
            "add": [add] if isinstance(add, str | os.PathLike) else list(add),
            "config": config,
            "max_calls": max_calls,
            "jobs": jobs,
            "retry": retry,
            "functions": {name: tool._settings() for name, tool in given.items()},
        }
        running = self._native.run(*paths_and_events(logs), _flags(**options), settings)
        serve(running, given)
        evaluation, notes = running.result()
        warn(notes + evaluation.warnings, LogWarning)
        return Result(evaluation)

    def __getstate__(self) -> str:
        return self._native.save()

    def __setstate__(self, saved: str) -> None:
        self._native = _native.Policy.restore(saved)


def evaluate(
    logs: object, rules: Path | None = None, facts: Facts | None = None, **options: Unpack[_Options]
) -> Result:
    """Checks the rules, and judges `logs` by them. See `Policy` and `Policy.evaluate` for the arguments."""
    return Policy(rules, facts, encoding=options.get("encoding")).evaluate(logs, **options)


def check_record(
    record: object,
    source: Path | bytes | None = None,
    rules: Path | None = None,
    facts: Facts | None = None,
    *,
    text: str | None = None,
    answers: Iterable[Mapping[str, Any]] = (),
    ocr: Path | bool | None = None,
    encoding: str | None = None,
    **reply: Any,
) -> Result:
    """Checks each value of a model's record against its document. See `Policy.check_record`.

    >>> check_record({"rent": 1200, "rooms": 4}, text="The rent is 1,200 euros.").record
    {'rent': 1200, 'rooms': None}
    """
    return Policy(rules, facts, encoding=encoding).check_record(
        record, source, text=text, answers=answers, ocr=ocr, encoding=encoding, **reply
    )


def _flags(**options: Unpack[_Options]) -> dict[str, object]:
    """Every option, as the native half takes them."""
    if stray := options.keys() - _Options.__annotations__.keys():
        raise TypeError(f"there is no option `{min(stray)}`")
    flags = {**dict.fromkeys(_Options.__annotations__), "keep_going": False, "map_text": None, **options}
    if isinstance(flags["ocr"], bool):
        flags["ocr"] = _installed_models() if flags["ocr"] else None
    mapping = options.get("map")
    return {**flags, "map": None, "map_text": as_toml(mapping)} if isinstance(mapping, Mapping) else flags


def _installed_models() -> str:
    """The package is only found: importing it would take seconds."""
    package = find_spec("rapidocr")
    if package is None or package.origin is None:
        raise InputError('`ocr=True` needs the models; run `pip install "groundrules[ocr]"`')
    return os.path.dirname(package.origin)


@cache
def _standard_policy() -> _native.Policy:
    """Checking it takes far longer than judging a record, and `check_record` needs it for each."""
    return _native.Policy.load("std.grounded")


def _is_rule_text(rules: str) -> bool:
    """Every statement has a space or a bracket. A path may too, but then it exists or ends in `.dl`."""
    is_path_like = rules.endswith(".dl") and "\n" not in rules
    return bool(re.search(r"[\s(]", rules)) and not is_path_like and not os.path.exists(rules)


def _with_facts(policy: _native.Policy, facts: Any, encoding: str | None) -> _native.Policy:
    if facts is None:
        return policy
    for item in [facts] if is_path(facts) or isinstance(facts, Mapping) else facts:
        if isinstance(item, Mapping):
            for name, table in item.items():
                policy = policy.with_rows(name, table_rows(name, table))
        else:
            policy = policy.with_file(item, encoding)
    return policy
