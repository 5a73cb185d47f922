// Unpacks the page's JSON, in which each text is a number and each link a place in a list.

const data = JSON.parse(document.getElementById("data").textContent);
const text = (number) => data.texts[number];
const texts = (numbers = []) => numbers.map(text);

const STATUSES = ["accepted", "refused", "unknown"];

const sources = data.sources.map((source) => {
  const [id, revision, kind, fault] = texts(source.cells);
  return { ...source, id, revision, kind, fault, claims: [] };
});

const claims = data.claims.map((claim) => {
  const [id, subject, property, value, quote, sourceId, revision, request, outcome, origin, line] = texts(claim.cells);
  const [quoteLevel, valueLevel, currentLevel] = texts(claim.levels);
  return {
    id, subject, property, value, quote, sourceId, revision, request, outcome, origin, line,
    quoteLevel, valueLevel, currentLevel,
    status: claim.status,
    labels: texts(claim.labels),
    source: sources[claim.source],
    // Where the quote stands in the text of its source, or what comes nearest to it.
    pieces: claim.pieces ?? (claim.mark ? [claim.mark] : []),
    review: claim.review,
    upheldBy: texts(claim.upheld_by).join(" and "),
    questions: [],
    // What only the panel shows stays packed until it opens.
    packed: claim,
  };
});

const questions = data.questions.map((question) => ({
  ...question,
  words: text(question.words),
  allowed: texts(question.allowed),
  claims: question.claims.map((place) => claims[place]),
  about: claims[question.about],
}));

for (const claim of claims) claim.source?.claims.push(claim);
for (const question of questions) question.claims.forEach((claim) => claim.questions.push(question));

const claimsById = new Map(claims.map((claim) => [claim.id, claim]));
