// Lets a reviewer give a claim another value or quote. `groundrules answer` makes a claim of that.

/** In a question, the reason has its field already. */
function correctionForm(claim, { withReason }) {
  const id = claim.review;
  if (!id) return undefined;
  const saysNothingNew = () => {
    const { correction, corrected_quote: quote } = entryOf(id);
    const isSameQuote = quote.trim() ? quote.trim() === claim.quote : !isNearMiss(claim);
    return corrects(entryOf(id)) && isSameQuote && ["", claim.value].includes(correction.trim());
  };
  return element(
    "details.correction",
    { open: corrects(entryOf(id)) },
    element("summary", "Correct the value"),
    element("p.quiet", "This rejects the claim and adds one of yours, which faces the same evidence. Save it under ", element("a", { href: "#questions" }, "Questions"), "."),
    element(
      "div.choices",
      entryField("Right value", id, "correction"),
      entryField("Quote", id, "corrected_quote", isNearMiss(claim) ? "the passage above" : "the same"),
      withReason && entryField("Reason", id, "reason"),
    ),
    live(element("p.notice.unknown", "The claim says that already. Change it, or leave it empty."), (notice) => (notice.hidden = !saysNothingNew())),
  );
}

/** All corrections so far, since those made in a claim's panel belong to no open question. */
function listCorrections(card) {
  const ids = new Set(entries().filter(([, entry]) => corrects(entry)).map(([id]) => id));
  card.hidden = ids.size === 0;
  const corrected = card.hidden ? [] : claims.filter((claim) => ids.has(claim.review));
  const line = (claim) => {
    const value = entryOf(claim.review).correction.trim() || claim.value;
    return element("li", claimLink(claim, corrected), " ", isolated(spaced(claim.property)), ": ", isolated(claim.value), " → ", element("bdi.value", value));
  };
  fill(card.querySelector("ul"), corrected.map(line));
}
