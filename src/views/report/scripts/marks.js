// Marks the quotes in a source's text. Quotes may overlap, so the text is cut at both ends of each.

const PART_LENGTH = 12_000;

/** Where quotes overlap, the first of these styles the text. Each quote still ends in a sign of its own. */
const SIGNS = { refused: "✕", unknown: "?", accepted: "✓", near: "≈" };

const kindOf = (claim) => (isNearMiss(claim) ? "near" : claim.status);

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

function markedText({ source, start, end }) {
  const quoted = source.claims.filter(({ mark }) => mark && mark[0] < end && mark[1] > start);
  const starting = Map.groupBy(quoted, ({ mark }) => Math.max(mark[0], start));
  const ending = Map.groupBy(quoted, ({ mark }) => Math.min(mark[1], end));
  const cuts = [...new Set([start, end, ...starting.keys(), ...ending.keys()])].sort((a, b) => a - b);
  const depths = { refused: 0, unknown: 0, accepted: 0, near: 0 };
  return cuts.slice(1).map((to, index) => {
    const from = cuts[index];
    ending.get(from)?.forEach((claim) => depths[kindOf(claim)]--);
    starting.get(from)?.forEach((claim) => depths[kindOf(claim)]++);
    const [words, kind] = [source.text.slice(from, to), Object.keys(SIGNS).find((kind) => depths[kind] > 0)];
    if (!kind) return words;
    const onclick = () => {
      const here = quoted.filter(({ mark }) => mark[0] < to && mark[1] > from);
      if (getSelection().isCollapsed) openClaim(here[0], here);
    };
    const piece = element(`mark.${kind}`, { onclick }, words);
    piece.classList.toggle("overlap", depths.refused + depths.unknown + depths.accepted > 1);
    return [piece, [...Map.groupBy(ending.get(to) ?? [], kindOf)].map(sign)];
  });
}

/** One button for the quotes of one kind that end at one place. */
function sign([kind, group]) {
  const [first] = group;
  const origin = first.origin === "model" ? "" : ` (${first.origin}, not the model)`;
  const others = group.length > 1 ? `, and ${grouped(group.length - 1)} more` : "";
  const label = `${first.status}${kind === "near" ? ", near miss" : ""}: ${first.property} ${first.value}${origin}${others}`;
  const made = button(`.sign.${kind}`, () => openClaim(first, group));
  // The style draws the sign, so that it is not copied with the text.
  made.dataset.sign = SIGNS[kind] + (group.length > 1 ? group.length : "");
  return Object.assign(made, { ariaLabel: label, title: label, claims: group });
}
