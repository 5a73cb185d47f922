"""Seeded inputs for the benchmarks. Each function writes one, of a given size, to a given path."""

import itertools
import json
import runpy
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path
from random import Random

Event = dict[str, object]

CLAIMS_PER_SOURCE = 20
QUOTE_WORDS = 12
ROWS_PER_PAGE = 20
START = datetime(2026, 1, 1, tzinfo=timezone.utc)


def write_tsv(file: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w") as out:
        for row in itertools.chain([header.split()], rows):
            print(*row, sep="\t", file=out)


def write_events(file: Path, events: Iterable[Event]) -> None:
    with file.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(event, ensure_ascii=False) + "\n" for event in events)


def tables(folder: Path, candidates: int) -> None:
    """The inputs of `rules/policy.dl`, in which about two candidates in three pass."""
    random = Random(0)
    properties = [f"prop{n}" for n in range(20)]
    allowed = {f"kind{n}": random.sample(properties, 12) for n in range(5)}
    docs = {f"doc{n}": (random.choice(list(allowed)), random.randint(1, 9)) for n in range(candidates // 20)}
    doc_ids, subjects = list(docs), [f"subj{n}" for n in range(candidates // 10)]
    calls = [(f"call{n}", random.choice(subjects), random.choice(doc_ids)) for n in range(candidates // 5)]

    def rarely(share: float) -> bool:
        return random.random() < share

    def candidate(n: int) -> tuple[str, ...]:
        call, subject, doc = random.choice(calls)
        kind, revision = docs[doc]
        about = random.choice(subjects) if rarely(0.02) else subject
        property_ = random.choice(properties if rarely(0.2) else allowed[kind])
        value = f"val{random.randrange(5000)}"
        return f"claim{n}", call, about, property_, value, doc, f"rev{revision - rarely(0.06)}"

    statuses = ["ok"] * 47 + ["failed"] * 2 + ["malformed"]
    for name, header, rows in [
        ("candidate", "id call subject property value doc rev", map(candidate, range(candidates))),
        ("asked", "call subject", (call[:2] for call in calls)),
        (
            "replied",
            "call status",
            ((call[0], random.choice(statuses)) for call in calls if not rarely(0.02)),
        ),
        ("doc_kind", "doc kind", ((doc, kind) for doc, (kind, _) in docs.items())),
        ("allows", "kind property", ((kind, name) for kind in allowed for name in allowed[kind])),
        ("quoted", "id", ([f"claim{n}"] for n in range(candidates) if not rarely(0.1))),
        ("latest", "doc rev", ((doc, f"rev{n}") for doc, (_, n) in docs.items() if not rarely(0.02))),
    ]:
        write_tsv(folder / f"{name}.tsv", header, rows)


def graph(folder: Path, nodes: int) -> None:
    """Two random edges for each node."""
    pairs = sorted(Random(0).sample(range(nodes * nodes), 2 * nodes))
    write_tsv(folder / "edge.tsv", "a b", (divmod(pair, nodes) for pair in pairs))


def chain(folder: Path, length: int) -> None:
    write_tsv(folder / "edge.tsv", "a b", ((node, node + 1) for node in range(length)))


class Prose:
    """Made-up words, of which a few are common and many are rare, as in a real text."""

    def __init__(self) -> None:
        self.random = Random(0)
        syllables = [first + rest for first in "bcdfghklmnprstvw" for rest in ["a", "er", "ic", "on", "ul"]]
        words = ["".join(self.random.choices(syllables, k=1 + rank % 3)) + "x" for rank in range(3000)]
        spelt = [word.capitalize() if rank % 11 == 10 else word for rank, word in enumerate(words)]
        self.pool = [word for rank, word in enumerate(spelt, 1) for _ in range(1 + 600 // rank)]

    def words(self, count: int) -> list[str]:
        return self.random.choices(self.pool, k=count)

    def lines(self, count: int) -> list[list[str]]:
        return [self.words(20) for _ in range(count)]

    def quote(self, lines: list[list[str]], kind: str) -> list[str]:
        line = self.random.randrange(len(lines) - 1)
        start = 20 - QUOTE_WORDS // 2 if kind == "wrapped" else self.random.randrange(20 - QUOTE_WORDS)
        words = (lines[line] + lines[line + 1])[start : start + QUOTE_WORDS]
        if kind == "altered":
            words[-3] = "never"
        return self.words(QUOTE_WORDS) if kind == "invented" else words


def claim_of(number: int, quote: list[str]) -> Event:
    return {"property": f"field{number}", "value": " ".join(quote[1:3]), "quote": " ".join(quote)}


def source_of(name: str, lines: list[list[str]]) -> Event:
    return {"type": "source", "id": name, "text": "\n".join(" ".join(line) for line in lines)}


def log(file: Path, claims: int) -> None:
    """Replies about sources of 5 KB. Four quotes in five are honest, and some of those cross a line."""
    prose, kinds = Prose(), ["wrapped", "altered", "invented"] + ["exact"] * 7

    def events() -> Iterator[Event]:
        for n in range(claims // CLAIMS_PER_SOURCE):
            lines = prose.lines(40)
            reply = [claim_of(at, prose.quote(lines, kinds[at % 10])) for at in range(CLAIMS_PER_SOURCE)]
            yield source_of(f"doc{n}", lines)
            yield {"type": "request", "id": f"req{n}", "model": "m", "inputs": [{"source": f"doc{n}"}]}
            yield {"type": "receipt", "request": f"req{n}", "status": "succeeded", "reply": json.dumps(reply)}

    write_events(file, events())


def one_source(file: Path, claims: int) -> None:
    """100 bytes of one source for each claim. Half of the quotes are invented."""
    prose = Prose()
    lines = prose.lines(claims * 3 // 4)
    quotes = (prose.quote(lines, "invented" if n % 2 else "exact") for n in range(claims))
    about = (
        {"type": "claim", "id": f"c{n}", "source": "book"} | claim_of(0, q) for n, q in enumerate(quotes)
    )
    write_events(file, itertools.chain([source_of("book", lines)], about))


def unpunctuated(file: Path, claims: int) -> None:
    """Sources of 50 KB without a full stop, in which one word in 50 is a cue or ends one."""
    prose = Prose()
    prose.pool += ["no", "but", "possible", "denied"] * (len(prose.pool) // 200)

    def events() -> Iterator[Event]:
        for n in range(0, claims, 200):
            lines = prose.lines(400)
            yield source_of(f"doc{n}", lines)
            for at in range(n, n + 200):
                yield {"type": "claim", "id": f"c{at}", "source": f"doc{n}"} | claim_of(
                    0, prose.quote(lines, "exact")
                )

    write_events(file, events())


def quoting(file: Path, claims: int, quote: Callable[[list[list[str]], int], str]) -> None:
    """One source with a line for each claim, and the quote that `quote` makes for that line."""
    lines = Prose().lines(claims)
    about = (
        {"type": "claim", "id": f"c{n}", "source": "book", "property": "p"}
        | {"value": lines[n][0], "quote": quote(lines, n)}
        for n in range(claims)
    )
    write_events(file, itertools.chain([source_of("book", lines)], about))


def short_quotes(file: Path, claims: int) -> None:
    quoting(file, claims, lambda lines, n: " ".join(lines[n][: 1 + n % 3]))


def short_pieces(file: Path, claims: int) -> None:
    quoting(file, claims, lambda lines, n: " ".join([*lines[n][:2], "...", *lines[n][8:10]]))


def long_gaps(file: Path, claims: int) -> None:
    """Each quote skips from its own line to the source's last."""
    quoting(file, claims, lambda lines, n: " ".join([*lines[n][:8], "...", *lines[-1][-8:]]))


def rivals(file: Path, claims: int) -> None:
    """Each claim has a source of its own, and another value for the same field."""

    def events() -> Iterator[Event]:
        for n in range(claims):
            yield {"type": "source", "id": f"s{n}", "text": f"The cap is {n} EUR."}
            claim = {"subject": "deal", "property": "cap", "value": str(n), "quote": f"cap is {n} EUR"}
            yield {"type": "claim", "id": f"c{n}", "source": f"s{n}", **claim}

    write_events(file, events())
    write_tsv(file.with_name("single_valued.tsv"), "property", [["cap"]])


def corrections(file: Path, messages: int) -> None:
    """One person moves again and again, and now and then takes it back. Model and guards both hear it."""
    random = Random(0)

    def events() -> Iterator[Event]:
        for n in random.sample(range(messages), messages):
            town, at = "".join(random.choices("aeikmnort", k=7)).title(), START + timedelta(minutes=n)
            said = f"Actually, I live in {town} now."
            text = [f"I no longer live in {town}.", "Please forget where I live.", *[said] * 8][n % 10]
            message = {"kind": "conversation", "speaker": "ada", "at": at.isoformat(), "text": text}
            yield {"type": "source", "id": (name := f"{random.getrandbits(64):x}"), **message}
            if text == said:
                claim = {"subject": "ada", "property": "home_town", "value": town, "quote": said}
                yield {"type": "claim", "id": f"c{n}", "source": name, **claim}

    write_events(file, events())


def with_tool(folder: Path, script: str, events: Iterable[Event]) -> None:
    """A ledger, and a tool `extractor` that runs `script` in a shell."""
    folder.mkdir(parents=True)
    (folder / "groundrules.toml").write_text(
        f"tools.extractor.command = {json.dumps(['sh', '-c', script])}\n"
    )
    write_events(folder / "ledger.jsonl", events)


def refused_items(folder: Path, items: int) -> None:
    """The extractor always gives the same invented quotes."""
    prose = Prose()
    with_tool(folder, "cat reply.json", [source_of("note", prose.lines(2))])
    (folder / "reply.json").write_text(
        json.dumps([claim_of(n, prose.words(QUOTE_WORDS)) for n in range(items)])
    )


def old_calls(folder: Path, calls: int) -> None:
    """Each earlier call gave one claim about a short source of its own."""
    prose = Prose()

    def events() -> Iterator[Event]:
        for n in range(calls):
            lines = prose.lines(4)
            reply = [claim_of(0, prose.quote(lines, "exact"))]
            yield source_of(f"doc{n}", lines)
            yield {"type": "request", "id": f"req{n}", "inputs": [{"source": f"doc{n}"}]}
            yield {"type": "receipt", "request": f"req{n}", "status": "succeeded", "reply": json.dumps(reply)}

    with_tool(folder, "echo {}", events())


def ellipses(file: Path, pieces: int) -> None:
    """Every piece of the quotes is everywhere in the source, but for the last piece of one."""
    source: Event = {"type": "source", "id": "s", "text": "so on and " * 100 * pieces}
    claims = [
        {
            "type": "claim",
            "id": end,
            "source": "s",
            "property": "p",
            "value": "so",
            "quote": "so on ... " * pieces + end,
        }
        for end in ["and", "forth"]
    ]
    write_events(file, [source, *claims])


def record(folder: Path, leaves: int) -> None:
    """A price list of 200 pages, half of it prose, and a record without quotes of some of its rows."""
    prose, random = Prose(), Random(0)
    rows = [
        {
            "item": " ".join(prose.words(3)),
            "shipped": f"2024-{random.randint(1, 12):02}-{random.randint(13, 28)}",
            "count": random.randint(1, 9),
            "price": random.randint(100, 999_999) / 100,
            "unit": random.choice(["box", "pallet", "piece"]),
        }
        for _ in range(200 * ROWS_PER_PAGE)
    ]

    def page(first: int) -> str:
        table = (
            "{item}\t{2}.{1}.{0}\t{count}\t${price:,.2f}\t{unit}".format(
                *str(row["shipped"]).split("-"), **row
            )
            for row in rows[first : first + ROWS_PER_PAGE]
        )
        return "\n".join([*(" ".join(line) + "." for line in prose.lines(20)), *table, ""])

    folder.mkdir(parents=True, exist_ok=True)
    pages = map(page, range(0, len(rows), ROWS_PER_PAGE))
    (folder / "list.txt").write_text("\f".join(pages), encoding="utf-8")
    elements = leaves // len(rows[0])
    write_events(folder / "record.json", [{"rows": rows[:: len(rows) // elements][:elements]}])


def papers(folder: Path, count: int) -> None:
    """PDFs of ten pages, each with two columns of text above a table."""
    pdf = runpy.run_path(str(Path(__file__).parents[1] / "fixtures" / "documents" / "pdf.py"))
    random = Random(count)
    words = ["the", *("".join(random.choices("abcdefghiklmnoprstu", k=2 + at % 8)) for at in range(40))]

    def page(number: int) -> str:
        columns = (
            pdf["paragraph"](left, 70, " ".join(random.choices(words, k=330)), 240, 8) for left in (50, 320)
        )
        places = itertools.product(range(600, 730, 10), range(50, 550, 70))
        cells = (pdf["text"](x, y, f"{random.random() * 100:.1f}", 7) for y, x in places)
        return "".join([pdf["text"](50, 36, f"Collected Papers, page {number}", 7), *columns, *cells])

    folder.mkdir(parents=True)
    for name in range(count):
        (folder / f"{name}.pdf").write_bytes(
            pdf["document"]([page(number) for number in range(10)], packed=True)
        )


def copies(folder: Path, count: int, originals: Path) -> None:
    """So many documents, each with its record, out of a labelled folder. A comment at its end makes each file another."""
    rows = {
        row["doc"]: row for row in reversed([json.loads(line) for line in (originals / "log.jsonl").open()])
    }
    (folder / "sources").mkdir(parents=True)
    chosen = list(itertools.islice(itertools.cycle(rows.values()), count))
    for n, row in enumerate(chosen):
        content = (originals / "sources" / row["doc"]).read_bytes()
        (folder / "sources" / f"{n}.pdf").write_bytes(content + f"\n% {n}\n".encode())
    write_events(
        folder / "log.jsonl", ({**row, "id": f"r{n}", "doc": f"{n}.pdf"} for n, row in enumerate(chosen))
    )
    (folder / "map.toml").write_bytes((originals / "map.toml").read_bytes())
