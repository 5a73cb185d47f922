"""Events for tests."""

import json
import random

CITIES = ["Bern", "Basel", "Chur", "Sion"]


def source(text="Ada lives in Bern and earns 1.50 an hour.", **fields):
    return {"type": "source", "id": "cv", "revision": "v1", "text": text} | fields


def claim(**fields):
    said = {"property": "city", "value": "Bern", "quote": "lives in Bern"}
    return {"type": "claim", "id": "a", "source": "cv"} | said | fields


def random_log(seed, requests=150):
    """Subjects share sources, sources have revisions, values have rivals, and calls fail and are retried."""
    pick = random.Random(seed)
    subjects = [f"person{number}" for number in range(requests // 3)]
    sources = [f"doc{number}" for number in range(requests // 5)]
    events = []
    for name in sources:
        for day in range(1, pick.choice([2, 2, 3])):
            at = pick.choice([None, *[f"2026-01-01T00:00:00.00000{day}Z"] * 4])
            text = "They moved to " + ", then to ".join(pick.sample(CITIES, 3)) + "."
            events.append(source(text, id=name, revision=f"v{day}", at=at))
    for number in range(requests):
        name, subject = f"r{number}", pick.choice([None, pick.choice(subjects)])
        inputs = [{"source": it, "revision": "v1"} for it in pick.sample(sources[2:], pick.choice([1, 1, 2]))]
        retried = pick.choice([None, None, f"r{pick.randrange(requests)}"])
        events.append(
            {"type": "request", "id": name, "subject": subject, "inputs": inputs, "retry_of": retried}
        )
        items = [_item(pick, subjects, subject, inputs) for _ in range(pick.randrange(5))]
        reply = pick.choice([json.dumps(items)] * 8 + [json.dumps([*items, 7]), "Sorry."])
        status = pick.choice(["succeeded"] * 6 + ["truncated", "failed", None])
        if status:
            events.append({"type": "receipt", "request": name, "status": status, "reply": reply})
        if pick.random() < 0.2:
            item = _item(pick, subjects, subject, inputs)
            events.append({"type": "claim", "id": f"f{number}", "request": name, "origin": "fallback"} | item)
        for item in items[: pick.randrange(2)]:
            key = {name: item[name] for name in ["subject", "property", "value", "quote", "source"]}
            answer = {"answer": pick.choice(["approved", "rejected"]), "by": "reviewer"}
            events.append({"type": "answer", "question": "review", "key": key | {"revision": "v1"}} | answer)
    events += pick.sample(events, 10)
    pick.shuffle(events)
    return events


def _item(pick, subjects, asked, inputs):
    city = pick.choice(CITIES)
    return {
        "subject": asked if asked and pick.random() < 0.9 else pick.choice(subjects),
        "property": pick.choice(["city", "city", "visited"]),
        "value": city,
        "quote": pick.choice([f"to {city}", f"They moved ... {city}"]),
        "source": pick.choice(inputs)["source"],
        "tags": pick.sample(["a", "b", "c"], pick.randrange(3)),
    }


def as_row(verdict):
    """A line of `--format jsonl` as the row that Parquet should hold."""
    row = {name: value for name, value in verdict.items() if name not in ("match", "fields")}
    match = verdict["match"]
    fields = verdict["fields"].items()
    return row | {
        "quote_match": match["quote"],
        "value_match": match["value"],
        **{name: match[name] for name in ["start", "end", "count"]},
        "fields": {
            name: it if isinstance(it, str) else json.dumps(it, separators=(",", ":")) for name, it in fields
        },
        "left_out": match.get("left_out", []),
        "current_match": match.get("current"),
        "upheld_by": verdict.get("upheld_by", []),
        "path": verdict.get("path"),
        "searched": match.get("searched", False),
        "document": row.get("document"),
        "page": match.get("page"),
        **{name: match.get(name, []) for name in ["passed_over", "labels", "box"]},
        "remarks": verdict.get("remarks", []),
    }
