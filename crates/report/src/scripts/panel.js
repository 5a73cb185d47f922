// The panel under the record, which tells all about one claim and takes the answer.

/** The answers that say yes and no to a question about a claim. */
const YES_AND_NO = [["approved", "rejected"], ["upheld", "dismissed"], ["yes", "no"]];

const pairOf = (question) => YES_AND_NO.find((pair) => pair.every((answer) => question.allowed.includes(answer)));
const isAbout = (claim) => (question) => question.about?.review === claim.review && question.about && pairOf(question);

/** A button with its key. */
const action = (classes, key, words, onclick) => Object.assign(button(classes, onclick, words, " ", element("kbd", { ariaHidden: true }, key)), { ariaKeyShortcuts: key });

/** Approving says yes to all that is asked about this very claim. One rejection is enough. */
function answersTo(claim, isRight) {
  const own = claim.questions.filter(isAbout(claim)).map((question) => [question.id, pairOf(question)]);
  const asReview = claim.review ? [[claim.review, YES_AND_NO[0]]] : [];
  const isRejected = claim.said.some(([, answer]) => answer === "rejected");
  const asked = isRight ? [...own, ...(own.length === 0 || isRejected ? asReview : [])] : claim.review ? asReview : own;
  return [...new Map(asked)].map(([id, pair]) => [id, { answer: pair[isRight ? 0 : 1], correction: "", corrected_quote: "" }]);
}

function judge(isRight) {
  const { item } = review;
  if (!item || item.isGap) return;
  if (isSampling()) return checkSampled(item, isRight);
  const answers = answersTo(item, isRight);
  if (answers.length === 0) return;
  if (item.hasTwin) store.remove(correctionName(item));
  settle(answers);
}

function takeBack(claim) {
  [correctionName(claim), claim.review, ...claim.questions.map(({ id }) => id)].filter(Boolean).forEach((name) => store.remove(name));
  refresh();
}

function actions(claim) {
  if (isSampling()) return sampleActions(claim);
  const pending = live(element("span"), (made) => {
    const entry = pendingOf(claim);
    fill(made, entry && [element("span.pending", "You said: ", pendingWords(entry)), " ", button(".link", () => takeBack(claim), "Take back")]);
  });
  const canAnswer = answersTo(claim, false).length > 0;
  return [
    canAnswer && [action(".accepted", "A", "Approve", () => judge(true)), action(".refused", "R", "Reject", () => judge(false))],
    claim.review && action("", "C", "Correct", () => startCorrecting()),
    pending,
  ];
}

const saidBy = (said) => said.map(([by, answer, reason]) => element("li", isolated(by), " said ", isolated(answer), reason && [": ", element("q", isolated(reason))]));

/** A question that Approve and Reject do not answer. */
function otherQuestion(question) {
  const option = (answer) => live(button("", () => settle([[question.id, { answer }]], { stays: true }), isolated(answer)), (made) => (made.ariaPressed = entryOf(question.id).answer === answer));
  return element("div.asked", { role: "group", ariaLabel: question.words }, element("p", isolated(question.words), " ", question.allowed.map((answer) => [option(answer), " "])), question.said.length > 0 && element("ul", saidBy(question.said)));
}

function claimHistory(claim) {
  const { original, corrections, said } = claim;
  const link = (other) => button(".link", () => select(other), isolated(other.value));
  const lines = [
    original && element("li", isolated(makerOf(claim)), " corrected this from ", link(original)),
    corrections.map((other) => element("li", isolated(makerOf(other)), " corrected it to ", link(other), `, which is ${other.status}`)),
    saidBy(said.filter(([by]) => !(original && by === makerOf(claim)))),
  ].flat().filter(Boolean);
  return lines.length > 0 && element("ul", lines);
}

function describeGap({ list, text }) {
  return [
    element("p.verdict", element("span.badge.missed", "left out")),
    element("h2.clamped", { id: "panel-title" }, isolated(text.replaceAll("\t", " · "))),
    element("p", "The document has this, and ", isolated(list || "the list"), " lacks it. The record's feedback tells the model so."),
  ];
}

function describeClaim(claim) {
  const [trees, { remarks, stands_at: labels, file, page }] = [element("div.proofs", proofs(claim)), claim.packed];
  const inSource = claim.source && claimsById.has(claim.id) && element("a", { href: hashOf({ view: "sources", quote: claim.id }) }, "Show in the source");
  const others = isSampling() ? [] : [...claim.questions.filter((question) => !isAbout(claim)(question)), claim.naming].filter(Boolean);
  return [
    element("h2.clamped", { id: "panel-title" }, element("span.quiet", isolated(spaced(claim.property)), ": "), valueOf(claim)),
    element("p.verdict", statusBadge(claim.status), claim.labels.map((label) => element("bdi.label", spaced(label)))),
    claim.texts(remarks).map((remark) => element("p.reason", isolated(remark))),
    !remarks && labels && element("p", "It stands at ", claim.texts(labels).map((label, at) => [at > 0 && " and ", element("q", isolated(label))]), "."),
    claimHistory(claim),
    others.map(otherQuestion),
    otherValues(claim),
    claim.origin !== "model" && !claim.original && element("p.notice.neutral", ORIGINS[claim.origin]),
    claim.texts(claim.packed.remedies).map((remedy) => element("p", "To settle it, ", isolated(remedy), ".")),
    element("div.heading", element("h3", "Evidence"), inSource),
    evidence(claim),
    claim.review && !isSampling() && element("div.choices", reasonField(claim.review)),
    element("div.heading", element("h3", "Proof"), claim.packed.roots && button(".link", () => unfoldAll(trees), "Unfold all")),
    trees,
    claim.packed.roots && element("p.remark", "✓ marks a condition that is met, ✕ one that is not, and ? one that is open."),
    element("h3", "On record"),
    particulars(claim, [["File", claim.text(file)], ["Page", page && String(page)]]),
  ];
}

function particulars(claim, more) {
  const [start, end] = claim.packed.span ?? [];
  const rows = [
    ["Claim", claim.id],
    ["Subject", claim.subject],
    ["Value", claim.value],
    ["Quote", claim.quote],
    ["Source", claim.sourceId],
    ["Revision", claim.revision],
    ...more,
    ["Characters", end && `${start}–${end}`],
    ["Origin", claim.origin],
    ["Request", claim.request && `${claim.request} (${claim.outcome})`],
    ["Line", claim.line],
    ...fieldsOf(claim),
  ];
  const row = ([name, value]) => value && [element("dt", isolated(name)), element("dd", isolated(value))];
  return element("dl.record", rows.map(row));
}

function drawPanel({ item }) {
  const hadFocus = byId("panel").contains(document.activeElement) || byId("actions").contains(document.activeElement);
  fill(byId("panel"), item && (item.isGap ? describeGap(item) : describeClaim(item))).scrollTop = 0;
  fill(byId("actions"), item && !item.isGap && actions(item));
  if (hadFocus) byId("panel").focus();
}
