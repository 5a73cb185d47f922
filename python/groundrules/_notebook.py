"""Shows a result as a table. Whatever a claim holds, it stays text."""

import html
from typing import Any

MOST_ROWS = 50
_MOST_CHARACTERS = 200
_COLUMNS = ["claim", "status", "subject", "property", "value", "quote"]
_COLOURS = {"accepted": "#2da44e", "refused": "#e5534b", "unknown": "#bf8700"}


def headline(summary: dict[str, Any]) -> str:
    """The claims by status, and whatever never became a claim."""
    parts = [f"{count} {status}" for status, count in summary["claims"].items()]
    requests = [f"{count} {outcome}" for outcome, count in summary["requests"].items()]
    losses = [
        f"{name.replace('_', ' ')}: {summary[name]}" for name in ("bad_items", "bad_lines") if summary[name]
    ]
    return "; ".join([", ".join(parts), *(["requests: " + ", ".join(requests)] if requests else []), *losses])


def table(summary: dict[str, Any], verdicts: list[dict[str, Any]], warnings: list[str]) -> str:
    header = "".join(f'<th style="text-align:left">{name}</th>' for name in [*_COLUMNS, "why"])
    more = sum(summary["claims"].values()) - len(verdicts)
    notes = [f"and {more} more"] * (more > 0) + [f"warning: {warning}" for warning in warnings]
    # The classes keep MathJax from typesetting what stands between two dollar signs.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(headline(summary))}</p>'
        f"<table><thead><tr>{header}</tr></thead><tbody>{''.join(map(_row, verdicts))}</tbody></table>"
        f"{''.join(f'<p>{html.escape(note)}</p>' for note in notes)}</div>"
    )


def _row(verdict: dict[str, Any]) -> str:
    cells = {name: verdict[name] for name in _COLUMNS}
    if verdict["origin"] != "model":
        cells["status"] += f" ({verdict['origin']})"
    if "upheld_by" in verdict:
        cells["status"] += f" (upheld by {', '.join(verdict['upheld_by'])})"
    needs = sorted({f"needs {need['question']}" for need in verdict["needs"]})
    cells["why"] = ", ".join(verdict["reasons"] + verdict["holds"] + needs)
    colours = {"status": _COLOURS[verdict["status"]]}
    return f"<tr>{''.join(_cell(text, colours.get(name, 'inherit')) for name, text in cells.items())}</tr>"


def _cell(text: str, colour: str) -> str:
    shown = text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + "…"
    return f'<td style="text-align:left;color:{colour}">{html.escape(shown)}</td>'
