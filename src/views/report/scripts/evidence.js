// Shows how a claim's quote stands in its source: the passage, and for a near miss the differences.

const CONTEXT = 90;

const QUOTE_FINDINGS = {
  "": "The text of the source is not at hand, so the quote could not be checked.",
  exact: "The quote is in the source, word for word.",
  normalized: "The quote is in the source, but for typography.",
  recased: "The quote is in the source, but for letter case.",
  elided: "The pieces of the quote are in the source, but it skips words between them.",
  fragment: "The quote occurs only inside a longer word or number.",
  absent: "The quote is not in the source.",
  empty: "There is no quote.",
};

const VALUE_FINDINGS = {
  absent: "The value is not in the quote.",
  equivalent: "The value is in the quote, in another spelling.",
};

const isNearMiss = (claim) => Boolean(claim.packed.diff);

/** The nearest place to `at` that does not cut a character in two. */
const wholeCharacter = (string, at) => (/[\udc00-\udfff]/.test(string[at] ?? "") ? at - 1 : at);

/** Without blank lines. */
const tight = (string) => string.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "));

function passage(claim) {
  if (!claim.mark) return claim.packed.span && element("p.quiet", "The passage is left out of this report.");
  const [[from, to], all] = [claim.mark, claim.source.text];
  const start = wholeCharacter(all, Math.max(0, from - CONTEXT));
  const end = wholeCharacter(all, Math.min(all.length, to + CONTEXT));
  // Half a word would read as another word.
  const before = start > 0 ? `…${all.slice(start, from).replace(/^\S*\s+/, "")}` : all.slice(0, from);
  const after = end < all.length ? `${all.slice(to, end).replace(/\s+\S*$/, "")}…` : all.slice(to);
  const quoted = element(`mark.${isNearMiss(claim) ? "near" : claim.status}`, tight(all.slice(from, to)));
  return element("blockquote.passage", tight(before.trimStart()), quoted, tight(after.trimEnd()));
}

/** The source's words above the quote's, each with what the other lacks marked. */
function differences(claim) {
  const line = (label, own, tag) => {
    const runs = claim.packed.diff.filter(([side]) => side === own || side === "both");
    const shown = runs.map(([side, words]) => [side === own ? element(tag, text(words)) : text(words), " "]);
    return [element("dt", label), element("dd", { dir: "auto" }, shown)];
  };
  return element("dl.diff", line("The source says", "source", "del"), line("The quote says", "quote", "ins"));
}

function findings(claim) {
  if (claim.origin === "derived") return ["It needs no quote: its proof is its evidence."];
  const { occurrences, unsearched } = claim.packed;
  const miss = isNearMiss(claim) ? "This passage comes nearest." : "No passage comes near it.";
  const survives = ["exact", "normalized", "recased"].includes(claim.currentLevel);
  return [
    QUOTE_FINDINGS[claim.quoteLevel],
    occurrences > 1 && `It occurs ${grouped(occurrences)} times.`,
    claim.quoteLevel === "absent" && (unsearched ? "The search for a near miss is left out of this report." : miss),
    claim.quoteLevel !== "empty" && VALUE_FINDINGS[claim.valueLevel],
    claim.currentLevel && `The passage is ${survives ? "also" : "no longer"} in the current revision.`,
  ];
}

function evidence(claim) {
  return [
    element("p", findings(claim).filter(Boolean).join(" ")),
    passage(claim),
    isNearMiss(claim) && differences(claim),
    texts(claim.packed.skipped).map((words) => element("p", "It skips: ", element("q", isolated(words)))),
  ];
}
