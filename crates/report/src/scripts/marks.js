// Marks the quotes in a source's text. Quotes may overlap, so the text is cut at both ends of each.

const PART_LENGTH = 12_000;

/** Where quotes overlap, the first of these styles the text. Each quote still ends in a sign of its own. */
const SIGNS = { refused: "✕", unknown: "?", accepted: "✓", near: "≈" };

/** The parts in which a long text is shown. They end with a line where one is near. */
function partsOf(source) {
  const [parts, all] = [[], source.text];
  for (let start = 0, end; start < all.length || parts.length === 0; start = end) {
    end = wholeCharacter(all, Math.min(all.length, start + PART_LENGTH));
    const lineEnd = all.slice(start, end).lastIndexOf("\n") + 1;
    if (end < all.length && lineEnd > PART_LENGTH / 2) end = start + lineEnd;
    parts.push({ source, start, end });
  }
  return parts;
}

/** `found` are the places of a search, and `current` is the one that the reader is at. */
function markedText({ source, start, end }, found, current) {
  const pieces = source.claims.flatMap((claim) => claim.pieces.map((range) => ({ range, claim, kind: kindOf(claim) })));
  const places = found.map((range) => ({ range, kind: range === current ? "current" : "found" }));
  const shown = [...pieces, ...places].filter(({ range }) => range[0] < end && range[1] > start && range[0] < range[1]);
  const starting = Map.groupBy(shown, ({ range }) => Math.max(range[0], start));
  const ending = Map.groupBy(shown, ({ range }) => Math.min(range[1], end));
  const cuts = [...new Set([start, end, ...starting.keys(), ...ending.keys()])].sort((a, b) => a - b);
  const depths = { refused: 0, unknown: 0, accepted: 0, near: 0, found: 0, current: 0 };
  const claimsOf = (some) => some.map(({ claim }) => claim).filter(Boolean);
  return cuts.slice(1).map((to, index) => {
    const from = cuts[index];
    ending.get(from)?.forEach(({ kind }) => depths[kind]--);
    starting.get(from)?.forEach(({ kind }) => depths[kind]++);
    const [plain, kind] = [prose(source.text.slice(from, to)), Object.keys(SIGNS).find((kind) => depths[kind] > 0)];
    const words = depths.found + depths.current > 0 ? element(depths.current > 0 ? "span.found.current" : "span.found", plain) : plain;
    if (!kind) return words;
    const onclick = () => {
      const here = claimsOf(shown.filter(({ range }) => range[0] < to && range[1] > from));
      if (getSelection().isCollapsed) openClaim(here[0], here);
    };
    const piece = element(`mark.${kind}`, { onclick }, words);
    piece.classList.toggle("overlap", depths.refused + depths.unknown + depths.accepted > 1);
    return [piece, [...Map.groupBy(claimsOf(ending.get(to) ?? []), kindOf)].map(sign)];
  });
}

/** One button for the quotes of one kind that end at one place. */
function sign([kind, group]) {
  const [first] = group;
  const origin = first.origin === "model" ? "" : ` (${first.origin}, not the model)`;
  const others = group.length > 1 ? `, and ${grouped(group.length - 1)} more` : "";
  const label = `${first.status}${kind === "near" ? ", near miss" : ""}: ${first.property} ${first.value}${origin}${first.upheldBy && `, upheld by ${first.upheldBy}`}${others}`;
  const made = button(`.sign.${kind}`, () => openClaim(first, group));
  // The style draws the sign, so that it is not copied with the text.
  made.dataset.sign = SIGNS[kind] + (group.length > 1 ? group.length : "");
  return Object.assign(made, { ariaLabel: label, title: visible(label), claims: group });
}
