#!/usr/bin/env python3
"""Has a natural-language-inference model judge labelled claims, and sets it beside the cues of `std.cautious`.

It needs `pip install . torch transformers sentencepiece`, and downloads the model from Hugging Face. The gold is a
CSV with the columns `claim` and `correct`. The ledger keeps the answers, so a second run calls no model.
"""

import argparse
import csv
import functools
import time
from pathlib import Path
from typing import Any

import groundrules

ANSWERS = {"entailment": "yes", "contradiction": "no", "neutral": "unclear"}


def nli_tool(model: str, hypothesis: str) -> groundrules.Tool:
    @functools.cache
    def classifier() -> Any:
        from transformers import pipeline

        return pipeline("text-classification", model=model)

    def entails(rows: list[dict[str, Any]]) -> list[dict[str, str]]:
        pairs = [{"text": row["sentence"], "text_pair": hypothesis.format(**row["key"])} for row in rows]
        labels = classifier()(pairs, truncation=True)
        return [{"answer": ANSWERS[one["label"].lower()], "reason": f"{one['score']:.3f}"} for one in labels]

    return groundrules.Tool(entails, model=model, version=hypothesis)


def table_row(name: str, result: groundrules.Result, gold: dict[str, bool]) -> str:
    def count(status: str, is_right: bool) -> int:
        return sum(one["status"] == status and gold[one["claim"]] == is_right for one in result.verdicts)

    wrong, right = count("accepted", False), sum(gold.values())
    shares = [
        wrong / (wrong + count("accepted", True)),
        count("unknown", True) / right,
        count("refused", True) / right,
    ]
    return " | ".join(["| " + name, *(f"{share:.1%}" for share in shares)]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("ledger", type=Path, help="where the judge's answers are kept; one for each model")
    parser.add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
    parser.add_argument("--hypothesis", default="The patient has {value}.")
    arguments = parser.parse_args()
    with arguments.gold.open(encoding="utf-8", newline="") as file:
        gold = {row["claim"]: row["correct"] == "true" for row in csv.DictReader(file)}

    plain = groundrules.evaluate(arguments.log)
    judged = {"judged": sorted({verdict["property"] for verdict in plain.verdicts})}
    tools, start = {"judge": nli_tool(arguments.model, arguments.hypothesis)}, time.process_time()
    policy = groundrules.Policy(facts=judged)
    by_judge = policy.run(arguments.ledger, tools, logs=arguments.log, max_calls=len(gold))
    seconds = time.process_time() - start

    both, as_holds = [arguments.log, arguments.ledger], {**judged, "reviewed_if_judged_no": ["*"]}
    print(
        "| policy | wrong among accepted | right ones held | right ones refused |\n| --- | --- | --- | --- |"
    )
    for name, result in [
        ("`std.grounded`", plain),
        ("`std.cautious`", groundrules.evaluate(arguments.log, "std.cautious")),
        ("the judge", by_judge),
        ("the judge, with `reviewed_if_judged_no`", groundrules.evaluate(both, facts=as_holds)),
        ("that, and `std.cautious`", groundrules.evaluate(both, "std.cautious", as_holds)),
    ]:
        print(table_row(name, result, gold))
    print(f"\n{len(gold)} claims; the judge took {seconds:.0f} s of CPU time")


if __name__ == "__main__":
    main()
