// Builds elements. A string only ever becomes a text node, so no text can become markup.

const byId = (id) => document.getElementById(id);

/** Control characters and controls of direction would hide or reorder what a reader checks. */
const visible = (string) =>
  string.replace(/[\0-\x08\x0e-\x1f\x7f-\x9f\p{Bidi_Control}]/gu, (one) => `\\u{${one.charCodeAt(0).toString(16)}}`);

/** A source's text. Its marks of direction are obeyed, and the code of any other control turns no paragraph round. */
const prose = (string) =>
  string.split(/([\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069])/).map((part, at) => (at % 2 ? element("bdi", part) : part && new Text(part)));

/** Replaces the children of `parent`. Lists are flattened, and what is falsy is left out. */
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    parent.append(typeof child === "string" ? visible(child) : child);
  }
  return parent;
}

/** `element("p.quiet", { hidden: true }, "text")`. The properties may be left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(made, children.shift());
  return fill(made, children);
}

const button = (classes, onclick, ...children) => element(`button${classes}`, { type: "button", onclick }, children);

/** A user's text, which takes its own direction and leaves that of its neighbours alone. */
const isolated = (string) => element("bdi", string);
const spaced = (name) => name.replaceAll("_", " ");
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const statusBadge = (status) => element(`span.badge.${status}`, status);

const ORIGINS = {
  person: "A person gave this value, as a correction.",
  fallback: "The model gave nothing usable, and this value stood in.",
  guard: "A rule gave this value, to prevent a loss.",
  advisory: "A rule would have given this value. It changes no verdict.",
  derived: "A rule computed this value.",
};

/** Who had a hand in a claim, other than the model. */
const originBadge = ({ origin, upheldBy }) => [
  origin !== "model" && element("span.origin", { title: ORIGINS[origin] ?? "" }, `${origin}, not the model`),
  upheldBy && element("span.origin", { title: "Its evidence only nearly fits." }, element("span", "upheld by ", isolated(upheldBy))),
];

/** The one way to show a value, so that its origin is never missing. */
const valueOf = (claim) => [element("bdi.value", claim.value), " ", originBadge(claim)];
