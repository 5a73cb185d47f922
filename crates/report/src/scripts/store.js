// What the reviewer has entered. The browser keeps it under one name for each question, so that it outlasts a new
// report, and two tabs never overwrite each other's answers. With a server, only the ledger keeps answers.

const PREFIX = "groundrules:";
const BLANK = { answer: "", reason: "", correction: "", corrected_quote: "", reviewer: "", claim: "" };

const isEntry = (name) => name.startsWith("q_");
const isForStorage = (name) => !(data.served && isEntry(name));

const store = {
  values: new Map(),
  /** False once the browser has refused to keep something. */
  isKept: true,

  /** `work` takes the browser's storage. */
  withStorage(work) {
    try {
      work(localStorage);
    } catch {
      this.isKept = false;
    }
  },

  read() {
    this.withStorage((storage) => {
      if (this.isKept) [...this.values.keys()].filter(isForStorage).forEach((name) => this.values.delete(name));
      const names = Object.keys(storage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
      for (const name of names.filter((name) => isForStorage(name) && !this.values.has(name))) {
        this.values.set(name, JSON.parse(storage[PREFIX + name]));
      }
    });
  },

  set(name, value) {
    this.values.set(name, value);
    if (isForStorage(name)) this.withStorage((storage) => storage.setItem(PREFIX + name, JSON.stringify(value)));
  },

  remove(name) {
    this.values.delete(name);
    if (isForStorage(name)) this.withStorage((storage) => storage.removeItem(PREFIX + name));
  },
};

/** By id: all that an entry can be about. The review of any claim takes a correction. */
const askable = new Map([
  ...claims.map((claim) => [claim.review, { words: `The ${claim.property} of ${claim.subject}: “${claim.value}”`, allowed: ["approved", "rejected"], said: claim.said }]),
  ...[...claims.map((claim) => claim.naming).filter(Boolean), ...questions].map((question) => [question.id, question]),
]);

/** An entry is named after its question. A correction of one of several claims that share that is named after the claim too. */
const idOf = (name) => name.split(" ")[0];
const correctionName = (claim) => (claim.hasTwin ? `${claim.review} ${claim.id}` : claim.review);

const entryOf = (name) => store.values.get(name) ?? BLANK;
const corrects = (entry) => Boolean(entry.correction.trim() || entry.corrected_quote.trim());
const saysSomething = (entry) => Boolean(entry.answer) || corrects(entry);
const isBlank = (entry) => !saysSomething(entry) && !entry.reason.trim();
const reviewer = () => (store.values.get("reviewer") ?? "").trim();

/** The name and the entry of each question of this report that has one. */
const entries = () => [...store.values].filter(([name, entry]) => isEntry(name) && (data.served || askable.has(idOf(name))) && !isBlank(entry));

/** It is signed now, so that a later change of name leaves it as it is. */
function enter(name, changes) {
  const entry = { ...entryOf(name), reviewer: reviewer(), ...changes, isSaved: false };
  // A correction rejects its claim.
  if (corrects(entry) && entry.answer === "approved") entry.answer = "";
  store.set(name, entry);
}

/** The browser need not keep what this report was made with. */
function forgetRecorded() {
  for (const [name, entry] of entries().filter(([, one]) => one.isSaved)) {
    const isOwn = (by) => !entry.reviewer || by === entry.reviewer;
    const isRecorded = corrects(entry)
      ? claimsById.get(entry.claim)?.corrections.map(makerOf).some(isOwn)
      : askable.get(idOf(name)).said.some(([by, answer]) => isOwn(by) && answer === entry.answer);
    if (isRecorded) store.remove(name);
  }
}

/** Has `update` bring an element in line with the store, now and whenever that changes. */
function live(made, update) {
  made.classList.add("live");
  made.refresh = () => update(made);
  made.refresh();
  return made;
}

const refresh = () => document.querySelectorAll(".live").forEach((made) => made.refresh());

/** The field for the reason of an entry. */
function reasonField(name) {
  const input = element("input", { type: "text", dir: "auto" });
  input.oninput = () => {
    enter(name, { reason: input.value });
    refresh();
  };
  input.onchange = () => data.served && saysSomething(entryOf(name)) && send([name]);
  return element("label.field", "Reason", live(input, () => showValue(input, entryOf(name).reason)));
}

/** To set a field's value anew would move its cursor. */
function showValue(input, value = "") {
  if (input.value !== value) input.value = value;
}

store.read();
forgetRecorded();
addEventListener("storage", () => {
  store.read();
  refresh();
});
