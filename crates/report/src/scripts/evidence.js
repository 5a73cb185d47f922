// Shows how a claim's quote stands in its source: the passage, and for a near miss the differences.

const CONTEXT = 90;
/** Of a longer gap between the pieces of a quote, only the ends show at first. */
const LONGEST_GAP = 3 * CONTEXT;

const QUOTE_FINDINGS = {
  "": "The text of the source is not at hand, or not all of it, so the quote could not be checked.",
  exact: "The quote is in the source, word for word.",
  normalized: "The quote is in the source, but for typography.",
  recased: "The quote is in the source, but for letter case.",
  elided: "The pieces of the quote are in the source, but it skips the words that are set off between them.",
  fragment: "The quote occurs only inside a longer word or number.",
  absent: "The quote is not in the source.",
  empty: "There is no quote.",
};

const MISSES = {
  skipped: "Its words are there, but it skips text between them.",
  changed: "It changes words, or their order.",
  invented: "It has words that the source lacks.",
};

const isNearMiss = (claim) => Boolean(claim.packed.miss);
const kindOf = (claim) => (isNearMiss(claim) ? "near" : claim.status);

/** The nearest place to `at` that does not cut a character in two. */
const wholeCharacter = (string, at) => (/[\udc00-\udfff]/.test(string[at] ?? "") ? at - 1 : at);

/** Without blank lines. */
const tight = (string) => string.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "));

/** The first and the last words of a text. Half a word would read as another word. */
const headOf = (string) => string.slice(0, wholeCharacter(string, CONTEXT)).replace(/\s+\S*$/, "");
const tailOf = (string) => string.slice(wholeCharacter(string, string.length - CONTEXT)).replace(/^\S*\s+/, "");

/** The source's words that a quote passes over. */
function gap(words) {
  const whole = element("span.gap", { title: "The quote skips this." });
  if (words.length <= LONGEST_GAP) return fill(whole, tight(words));
  const unfold = () => {
    fill(whole, tight(words)).tabIndex = -1;
    whole.focus({ preventScroll: true });
  };
  return fill(whole, tight(headOf(words)), " ", button(".fold", unfold, "… show all that is skipped …"), " ", tight(tailOf(words)));
}

function passage(claim) {
  const { pieces } = claim;
  if (pieces.length === 0) return claim.packed.span && element("p.quiet", "The passage is left out of this report.");
  const [all, from, to] = [claim.source.text, pieces[0][0], pieces.at(-1)[1]];
  const before = from > CONTEXT ? `…${tailOf(all.slice(0, from))}` : all.slice(0, from);
  const after = all.length - to > CONTEXT ? `${headOf(all.slice(to))}…` : all.slice(to);
  const quoted = pieces.map(([start, end], at) => [
    at > 0 && gap(all.slice(pieces[at - 1][1], start)),
    element(`mark.${kindOf(claim)}`, prose(tight(all.slice(start, end)))),
  ]);
  return element("blockquote.passage", prose(tight(before.trimStart())), quoted, prose(tight(after.trimEnd())));
}

/** The source's words above the quote's, each with what the other lacks marked. */
function differences(claim) {
  const run = (tag) => ([side, number]) => {
    const [, space, words] = tight(claim.text(number)).match(/^(\s*)(.*)/s);
    if (side === "skipped") return [space || " ", words ? gap(words) : element("span.gap", "(and earlier)")];
    return [space, side === "own" ? element(tag, words) : words];
  };
  const line = (label, runs, tag) => [element("dt", label), element("dd", { dir: "auto" }, runs.map(run(tag)))];
  const { source, quote } = claim.packed.miss;
  return element("dl.diff", line("The source says", source, "del"), line("The quote says", quote, "ins"));
}

/** For a value that came without a quote. */
function searchFindings({ quoteLevel, valueLevel, packed: { occurrences } }) {
  const found = { absent: "It is there only if the source is read in a certain way.", equivalent: "It is there, in another spelling." };
  const other = { "": "The text of the source is not at hand.", absent: "It is not there.", fragment: "It is only inside a longer word or number." };
  return [
    "The model gave no quote, so the value was looked for in the source.",
    other[quoteLevel] ?? found[valueLevel] ?? "It is there.",
    occurrences > 1 && `It occurs ${grouped(occurrences)} times.`,
  ];
}

/** A value that is absent as it stands may still follow from the way that its source writes, or from a judge's word. */
function valueFinding({ valueLevel, labels, status }) {
  if (valueLevel === "equivalent") return "The value is in the quote, in another spelling.";
  if (labels.includes("value_not_in_quote")) return "The value is not in the quote.";
  return valueLevel === "absent" && status === "accepted" && "The quote does not spell the value out, and the proof shows how it supports it.";
}

function findings(claim) {
  if (claim.packed.hidden) return ["The quote is only in text that a reader cannot see, or sees struck out."];
  if (claim.packed.sought) return searchFindings(claim);
  if (claim.origin === "derived") return ["It needs no quote: its proof is its evidence."];
  const { occurrences, unsearched } = claim.packed;
  const miss = MISSES[claim.packed.miss?.kind] ?? "No passage comes near it.";
  const survives = ["exact", "normalized", "recased"].includes(claim.currentLevel);
  return [
    QUOTE_FINDINGS[claim.quoteLevel],
    occurrences > 1 && `It occurs ${grouped(occurrences)} times.`,
    claim.quoteLevel === "absent" && (unsearched ? "The search for a near miss is left out of this report." : miss),
    claim.quoteLevel !== "empty" && valueFinding(claim),
    claim.currentLevel && `The passage is ${survives ? "also" : "no longer"} in the current revision.`,
  ];
}

function evidence(claim) {
  return [
    element("p", findings(claim).filter(Boolean).join(" ")),
    passage(claim),
    isNearMiss(claim) ? differences(claim) : claim.quoteLevel !== "exact" && claim.quote && element("p", "The quote says ", element("q", isolated(claim.quote))),
  ];
}
