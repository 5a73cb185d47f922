// The open questions as a form. Answers live in this page alone until they are saved.

const MOST_LINKS = 3;
const CAUSES = { unanswered: "", conflict: "The answers on record disagree." };

let savedSheet = answerSheet();
const hasUnsavedAnswers = () => answerSheet() !== savedSheet;

const questionPager = new Pager(byId("question-pager"), {
  size: 20,
  noun: "question",
  quiet: true,
  draw: (page) => fill(byId("question-list"), page.map(questionCard)),
});

function questionCard(question) {
  const { id, about, cause } = question;
  const change = (changes) => {
    Object.assign(question, changes);
    countAnswers();
  };
  const choice = (answer) => {
    const radio = { type: "radio", name: id, checked: question.answer === answer, onchange: () => change({ answer }) };
    return element("label.choice", element("input", radio), answer ? isolated(answer) : "no answer");
  };
  const reason = element("input", { type: "text", dir: "auto", value: question.reason });
  reason.oninput = () => change({ reason: reason.value });
  const waiting = question.claims.slice(0, MOST_LINKS).map((claim) => [" ", claimLink(claim, question.claims), " ", originBadge(claim)]);
  const why = CAUSES[cause] ?? `It is still open: ${spaced(cause)}.`;
  return element(
    "fieldset.card.question",
    { id },
    element("legend", isolated(question.words), " ", about && originBadge(about)),
    why && element("p.notice.unknown", why),
    about && [element("p.quiet", "From ", isolated(about.sourceId || "no source")), evidence(about), otherValues(about)],
    element("div.choices", [...question.allowed, ""].map(choice), element("label.reason", "Reason", reason)),
    element("p.quiet", question.settles ? `It holds back ${counted(question.settles, "claim")}:` : "It holds back a call.", waiting),
  );
}

/** What else is claimed of the same subject and property, since that is often why a person is asked. */
function otherValues({ subject, property, value }) {
  const isOther = (claim) => claim.subject === subject && claim.property === property && claim.value !== value;
  const others = claims.filter(isOther);
  const shown = others.slice(0, MOST_LINKS).map((claim) =>
    element("li", valueOf(claim), " from ", isolated(claim.sourceId), " ", statusBadge(claim.status), " ", claimLink(claim, others)),
  );
  const more = others.length > MOST_LINKS && element("li.quiet", `and ${grouped(others.length - MOST_LINKS)} more`);
  return others.length > 0 && [element("p.quiet", "Other claims give another value:"), element("ul", shown, more)];
}

function countAnswers() {
  const answered = questions.filter((question) => question.answer).length;
  const state = hasUnsavedAnswers() ? ", not saved yet" : answered > 0 ? ", saved as answers.csv" : "";
  byId("answer-count").textContent = `${grouped(answered)} of ${grouped(questions.length)} answered${state}`;
  byId("save-answers").disabled = answered === 0 && !hasUnsavedAnswers();
}

/** Gives the choice to focus, if the link names a question. */
function showQuestions(parameters) {
  const place = questions.findIndex((question) => question.id === parameters.get("id"));
  if (place >= 0 || !byId("question-list").hasChildNodes()) questionPager.show(questions, Math.max(place, 0));
  countAnswers();
  return place >= 0 ? byId(questions[place].id).querySelector(":checked") : undefined;
}

byId("save-answers").onclick = () => {
  savedSheet = answerSheet();
  download("answers.csv", savedSheet);
  countAnswers();
};

addEventListener("beforeunload", (event) => {
  if (hasUnsavedAnswers()) event.preventDefault();
});
