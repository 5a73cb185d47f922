// Lets a reviewer give a claim another value or quote, by typing it or by a click on the document.

const correcting = byId("correction");

/** With `value`, that only waits for Enter. */
function startCorrecting(value) {
  const { item } = review;
  if (!item?.review || isSampling()) return;
  const pending = data.served ? BLANK : entryOf(correctionName(item));
  const { correction, corrected_quote: quote } = correcting.elements;
  [correction.value, quote.value] = value === undefined ? [pending.correction, pending.corrected_quote] : [value, value];
  quote.placeholder = item.packed.sought || item.original?.packed.sought ? "it is looked for" : isNearMiss(item) ? "the nearest passage" : "the same";
  setPicking(true);
  correction.focus();
  correction.select();
}

/** While it is on, every value on the page takes a click, even one in a box. */
function setPicking(isOn) {
  if (!isOn && correcting.contains(document.activeElement)) byId("panel").focus();
  review.isPicking = isOn;
  correcting.hidden = !isOn;
  byId("paper").classList.toggle("picking", isOn);
}

/** A stray click must not correct anything, so outside a correction it only starts one. */
function pick(value) {
  if (review.isPicking) correct(value, value);
  else startCorrecting(value);
}

function correct(value, quote) {
  const { item } = review;
  const isSameQuote = quote ? quote === item.quote : !isNearMiss(item);
  if (isSameQuote && ["", item.value].includes(value)) return tell("unknown", "The claim says that already.");
  const name = correctionName(item);
  settle([[name, { answer: "", correction: value, corrected_quote: quote, claim: item.id, reason: entryOf(item.review).reason }]]);
}

correcting.onsubmit = (event) => {
  event.preventDefault();
  correct(correcting.elements.correction.value.trim(), correcting.elements.corrected_quote.value.trim());
};

// A quote that came with a click goes with it.
correcting.elements.correction.onbeforeinput = () => {
  const { correction, corrected_quote: quote } = correcting.elements;
  if (quote.value === correction.value) quote.value = "";
};

byId("cancel-correction").onclick = () => setPicking(false);

/** All corrections so far, since they belong to no open question. */
function listCorrections(card) {
  const names = new Set(entries().filter(([, entry]) => corrects(entry)).map(([name]) => name));
  const corrected = names.size === 0 ? [] : claims.filter((claim) => names.has(correctionName(claim)));
  card.hidden = corrected.length === 0;
  const line = (claim) => {
    const value = entryOf(correctionName(claim)).correction.trim() || claim.value;
    return element("li", claimLink(claim, corrected), " ", isolated(spaced(claim.property)), ": ", isolated(claim.value), " → ", element("bdi.value", value));
  };
  fill(card.querySelector("ul"), corrected.map(line));
}
