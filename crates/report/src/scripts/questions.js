// The open questions as a form.

const MOST_LINKS = 3;
const CAUSES = {
  unanswered: "",
  conflict: "The answers on record disagree.",
  rival_approved: "This value and a rival were both approved, so neither is accepted until one is rejected.",
};

const questionPager = new Pager("questions", {
  size: 20,
  noun: "question",
  quiet: true,
  draw: (page) => fill(byId("question-list"), page.map(questionCard)),
  turn: (page) => change({ page, id: "" }),
});

function questionCard(question) {
  const { id, about, cause, settles } = question;
  const waiting = question.claims.slice(0, MOST_LINKS).map((claim) => [" ", claimLink(claim, question.claims), " ", originBadge(claim), claim.labels.length > 0 && [" (", isolated(claim.labels.map(spaced).join(", ")), ")"]]);
  const why = CAUSES[cause] ?? `It is still open: ${spaced(cause)}.`;
  const said = saidBy(question.said);
  return element(
    "fieldset.card.question",
    { id },
    element("legend", isolated(question.words), " ", about && originBadge(about)),
    why && element("div.notice.unknown", why, said.length > 0 && element("ul", said)),
    about && [element("p.quiet", "From ", isolated(about.sourceId || "no source"), " · ", button(".link", () => openClaim(about), "See it in the document")), evidence(about), otherValues(about)],
    element("div.choices", [...question.allowed, ...(data.served ? [] : [""])].map((answer) => choice(id, answer)), reasonField(id)),
    about?.review === id && live(element("div", { role: "status" }), (box) => fill(box, rivalWarning(about))),
    element("p.quiet", settles ? `It holds back ${counted(settles, "claim")}:` : "It holds back a call.", waiting),
  );
}

function choice(id, answer) {
  const onchange = () => {
    enter(id, { answer });
    refresh();
    if (data.served) send([id]);
  };
  const radio = live(element("input", { type: "radio", name: id, onchange }), (input) => {
    input.checked = entryOf(id).answer === answer;
    input.disabled = answer === "approved" && corrects(entryOf(id));
  });
  return element("label.choice", radio, answer ? isolated(answer) : "no answer");
}

const fieldOf = ({ subject, property }) => JSON.stringify([subject, property]);
const meaningOf = (claim) => claim.text(claim.packed.meaning);
let claimsByField;

/** The claims that give another value to the same field, if that takes only one. */
function rivalsOf(claim) {
  if (meaningOf(claim) === undefined) return [];
  claimsByField ??= Map.groupBy(claims.filter((other) => meaningOf(other) !== undefined), fieldOf);
  return (claimsByField.get(fieldOf(claim)) ?? []).filter((other) => meaningOf(other) !== meaningOf(claim));
}

/** They are often why a person is asked. */
function otherValues(about) {
  const others = rivalsOf(about);
  const shown = others.slice(0, MOST_LINKS).map((claim) =>
    element("li", element("div.clamped", valueOf(claim), " from ", isolated(claim.sourceId), " ", statusBadge(claim.status), " ", claimLink(claim, others))),
  );
  const more = others.length > MOST_LINKS && element("li.quiet", `and ${grouped(others.length - MOST_LINKS)} more`);
  return others.length > 0 && [element("p.quiet", "Other claims give another value:"), element("ul", shown, more)];
}

function rivalWarning(claim) {
  const isApproved = ({ review: id, status, said }) => {
    const entry = entryOf(id);
    return status !== "refused" && (entry.answer ? entry.answer === "approved" : said.some(([, answer]) => answer === "approved") && !corrects(entry));
  };
  const rival = entryOf(claim.review).answer === "approved" && rivalsOf(claim).find(isApproved);
  return rival && element("p.notice.refused", element("q", isolated(rival.value)), " is approved too, and only one value can be right. Neither is accepted until one is rejected.");
}

/** Gives the choice to focus, if the address names a question. */
views.set("questions", () => {
  const place = questions.findIndex((question) => question.id === address.id);
  questionPager.showPage(questions, place >= 0 ? questionPager.pageOf(place) : address.page);
  return place >= 0 ? (byId(address.id).querySelector(":checked") ?? byId(address.id).querySelector("input")) : undefined;
});

live(byId("corrections"), listCorrections);
