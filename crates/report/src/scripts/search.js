// Compares texts as a person types them: without case, accents and typography.

/** The characters that Unicode does not take apart into a plain one and its marks. */
const PLAIN = new Map(
  Object.entries({ "'": "‘’‚‛ʼ′`", '"': "“”„‟«»", "-": "‐‒–—―−", " ": "_", ss: "ß", ae: "æ", oe: "œ", th: "þ", d: "đð", h: "ħ", i: "ı", l: "ł", o: "ø", t: "ŧ", σ: "ς" })
    .flatMap(([plain, others]) => [...others].map((other) => [other, plain])),
);
const FOLDABLE = /[^\0-\x7f]|[A-Z_`]/gu;
const foldings = new Map();

function foldedCharacter(character) {
  if (!foldings.has(character)) {
    const bare = character.normalize("NFKD").toLowerCase().replace(/[\p{Mn}\p{Cf}]/gu, "");
    foldings.set(character, [...bare].map((one) => PLAIN.get(one) ?? one).join(""));
  }
  return foldings.get(character);
}

const folded = (string) => string.replace(FOLDABLE, foldedCharacter);
const wordsOf = (query) => folded(query).split(/\s+/).filter(Boolean);
const hasAll = (haystack, words) => words.every((word) => haystack.includes(word));

/** Finds the words in a folded text, in their order and whatever space parts them. */
const phraseOf = (words) => new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+"), "g");

/** Where a source has the phrase, as ranges of its folded text. */
const foldedPlaces = (source, words) =>
  words.length === 0 ? [] : Array.from((source.folded ??= folded(source.text)).matchAll(phraseOf(words)), (one) => [one.index, one.index + one[0].length]);

/** The same ranges in the source's own text, which folding makes longer or shorter here and there. */
function placesIn(source, words) {
  const characters = source.text.matchAll(FOLDABLE);
  let [next, shift] = [characters.next().value, 0];
  const unfolded = (at) => {
    for (; next && next.index + shift < at; next = characters.next().value) shift += foldedCharacter(next[0]).length - next[0].length;
    return at - shift;
  };
  return foldedPlaces(source, words).map((range) => range.map(unfolded));
}
