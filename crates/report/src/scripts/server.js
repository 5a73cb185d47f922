// Asks the server, if the page has one, for documents and pictures, and gives it answers.

const server = {
  token: new URLSearchParams(location.search).get("token"),
  /** Whether verdicts may have changed since the page was made. */
  hasChanged: false,
};

/** It throws a sentence for the reviewer. */
async function post(path, body) {
  const options = { method: "POST", headers: { Authorization: `Bearer ${server.token}` }, body: JSON.stringify(body) };
  const response = await fetch(`/review/${path}`, options).catch(() => Promise.reject(new Error("The server does not answer.")));
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

const nameOfDocument = ({ source, revision }) => ({ source, revision });

/** Brings the list of documents in line with what the server says of one now. */
function takeDocument(place, packed) {
  const [fresh] = unpack(packed).documents;
  Object.assign(documents[place], { doubts: fresh.doubts, gaps: fresh.gaps });
  return fresh;
}

const fetchDocument = async (place) => takeDocument(place, await post("document", nameOfDocument(documents[place])));
const fetchPicture = (one, page) => post("picture", { ...nameOfDocument(one), page });

/**
 * Has these entries recorded. If they are about the document at `place`, it gives that as it is now.
 * It gives nothing if they were not recorded.
 */
async function send(names, place) {
  if (!reviewer()) return askForName();
  const sent = names.map((name) => [name, entryOf(name)]);
  try {
    const answers = sent.map(([name, entry]) => ({ ...entry, id: idOf(name) }));
    const { warnings, document: packed } = await post("answers", { by: reviewer(), answers, document: documents[place] && nameOfDocument(documents[place]) });
    server.hasChanged = true;
    for (const [name, entry] of sent) if (entryOf(name) === entry) store.set(name, { ...entry, isSaved: true });
    // Each starts with the id of its row, which tells a reviewer nothing.
    const told = warnings.map((warning) => element("p", "Saved, but ", isolated(warning.replace(/^.*?: /, "")), "."));
    if (told.length > 0) tell("unknown", told);
    else fill(byId("save-notice"));
    return { hasWarned: told.length > 0, fresh: packed && takeDocument(place, packed) };
  } catch (error) {
    tell("refused", element("strong", "Your answer is not saved. "), isolated(error.message));
  } finally {
    refresh();
  }
}

function askForName() {
  tell("unknown", "Each answer bears a name. Enter yours, and answer again.");
  byId("reviewer").focus();
}
