// What the reviewer has entered. The browser keeps it for this report, under one name for each question,
// so that two tabs never overwrite each other's answers.

const PREFIX = `groundrules:${data.key}:`;
const BLANK = { answer: "", reason: "", correction: "", corrected_quote: "" };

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
      if (this.isKept) this.values.clear();
      const own = Object.keys(storage).filter((key) => key.startsWith(PREFIX));
      for (const key of own.filter((key) => !this.values.has(key.slice(PREFIX.length)))) {
        this.values.set(key.slice(PREFIX.length), JSON.parse(storage[key]));
      }
    });
  },

  set(name, value) {
    this.values.set(name, value);
    this.withStorage((storage) => storage.setItem(PREFIX + name, JSON.stringify(value)));
  },

  clear() {
    this.withStorage((storage) => this.values.forEach((_, name) => storage.removeItem(PREFIX + name)));
    this.values.clear();
  },
};

const entryOf = (id) => store.values.get(id) ?? BLANK;
const corrects = (entry) => Boolean(entry.correction.trim() || entry.corrected_quote.trim());
const isBlank = (entry) => !entry.answer && !entry.reason.trim() && !corrects(entry);
const reviewer = () => (store.values.get("reviewer") ?? "").trim();

/** The id and the entry of each question that has one. */
const entries = () => [...store.values].filter(([name, entry]) => name.startsWith("q_") && !isBlank(entry));

function enter(id, changes) {
  const entry = { ...entryOf(id), ...changes };
  // A correction rejects its claim.
  if (corrects(entry) && entry.answer === "approved") entry.answer = "";
  store.set(id, entry);
  store.set("changed", true);
}

/** Has `update` bring an element in line with the store, now and whenever that changes. */
function live(made, update) {
  made.classList.add("live");
  made.refresh = () => update(made);
  made.refresh();
  return made;
}

const refresh = () => document.querySelectorAll(".live").forEach((made) => made.refresh());

/** A labelled field for one part of an entry. */
function entryField(label, id, name, placeholder = "") {
  const input = element("input", { type: "text", dir: "auto", placeholder });
  input.oninput = () => {
    enter(id, { [name]: input.value });
    refresh();
  };
  return element("label.field", label, live(input, () => showValue(input, entryOf(id)[name])));
}

/** To set a field's value anew would move its cursor. */
function showValue(input, value = "") {
  if (input.value !== value) input.value = value;
}

store.read();
addEventListener("storage", () => {
  store.read();
  refresh();
});
