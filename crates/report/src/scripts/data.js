// Unpacks the page's JSON, in which each text is a number and each link a place in a list.

const STATUSES = ["accepted", "refused", "unknown"];

/** A server gives the same form for one document at a time. */
function unpack(packed) {
  const text = (number) => packed.texts[number];
  const texts = (numbers = []) => numbers.map(text);

  const sources = packed.sources.map((source) => {
    const [id, revision, kind, fault] = texts(source.cells);
    return { ...source, id, revision, kind, fault, text: text(source.text), claims: [] };
  });

  const question = (one) => ({ ...one, words: text(one.words), allowed: texts(one.allowed), said: (one.said ?? []).map(texts) });

  const claims = packed.claims.map((claim) => {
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
      spot: claim.spot,
      review: claim.review,
      said: (claim.said ?? []).map(texts),
      naming: claim.naming && question(claim.naming),
      upheldBy: texts(claim.upheld_by).join(" and "),
      questions: [],
      corrections: [],
      // What only the panel shows stays packed until it opens.
      packed: claim, text, texts, nodes: packed.nodes,
    };
  });
  const claimsById = new Map(claims.map((claim) => [claim.id, claim]));

  const node = ({ members, elements, leaf }) => ({
    members: members?.map(([name, inner]) => [text(name), node(inner)]),
    elements: elements?.map(node),
    leaf: leaf && { ...leaf, value: text(leaf.value), fault: text(leaf.fault), claim: claims[leaf.claim] },
  });
  const record = (one) => ({
    ...one, request: text(one.request), subject: text(one.subject), tree: node(one.tree), faults: texts(one.faults),
    gaps: one.gaps.map((gap) => ({ isGap: true, list: text(gap.list), text: text(gap.text), spot: gap.spot })),
  });
  const documents = packed.documents.map((one) => ({
    ...one, source: text(one.source), revision: text(one.revision), claims: [], pictures: one.pictures ?? {},
    layout: one.layout && { ...one.layout, text: text(one.layout.text) }, records: (one.records ?? []).map(record),
  }));

  const questions = packed.questions.map((one) => ({ ...question(one), claims: one.claims.map((place) => claims[place]), about: claims[one.about] }));
  for (const one of questions) one.claims.forEach((claim) => claim.questions.push(one));
  for (const claim of claims) {
    claim.source?.claims.push(claim);
    documents[claim.packed.document].claims.push(claim);
    claim.original = claimsById.get(text(claim.packed.original));
    claim.original?.corrections.push(claim);
  }
  for (const twins of Map.groupBy(claims, (claim) => claim.review).values()) twins.forEach((claim) => (claim.hasTwin = twins.length > 1));
  return { sources, claims, claimsById, documents, questions };
}

const data = JSON.parse(document.getElementById("data").textContent);
const { sources, claims, claimsById, documents, questions } = unpack(data);

const fieldsOf = (claim) => (claim.packed.fields ?? []).map(claim.texts);
const makerOf = (correction) => fieldsOf(correction).find(([name]) => name === "by")?.[1] ?? "somebody";
