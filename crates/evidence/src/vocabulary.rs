//! The words of numbers in English, German, French and Spanish, and the scale words of more languages.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::chars::in_lower_case;
use super::money;
use super::numerals::Part;
use super::word_list::WordList;

/// A set of languages. All words of one number share a language, so "five cent" is not 500.
pub type Languages = u8;
pub const ENGLISH: Languages = 1;
const GERMAN: Languages = 2;
pub const FRENCH: Languages = 4;
const SPANISH: Languages = 8;
/// Counts as one more language: the words that may follow digits.
pub const DIGITS: Languages = 16;
pub const ANY: Languages = 31;

/// Words for `first`, `first + step` and so on. Slashes separate the words for one number.
const COUNTS: [(Languages, u128, u128, &str); 11] = [
    (
        ENGLISH,
        0,
        1,
        "zero/nought one two three four five six seven eight nine ten eleven twelve thirteen fourteen",
    ),
    (ENGLISH, 15, 1, "fifteen sixteen seventeen eighteen nineteen"),
    (ENGLISH, 20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"),
    (GERMAN, 1, 1, "ein/eine/eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn"),
    (GERMAN, 14, 1, "vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"),
    (GERMAN, 20, 10, "zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig"),
    (
        FRENCH,
        0,
        1,
        "zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    ),
    (FRENCH, 20, 10, "vingt/vingts trente quarante cinquante soixante septante huitante nonante"),
    (
        SPANISH,
        0,
        1,
        "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce \
        quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno/veintiún veintidós veintitrés \
        veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve",
    ),
    (SPANISH, 30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa"),
    (
        SPANISH,
        100,
        100,
        "cien/ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos \
        ochocientos novecientos",
    ),
];

const OTHER_WORDS: [(Languages, Part, &str); 14] = [
    (ENGLISH | DIGITS, Part::Scale(2), "hundred"),
    (FRENCH, Part::Scale(2), "cent cents"),
    (SPANISH, Part::Scale(3), "mil"),
    (
        ANY,
        Part::Scale(3),
        "thousand tausend tsd mille mila duizend tusen tys tysięcy tysiące ribu nghìn ngàn \
        тис тыс тысяча тысячи тысяч ألف آلاف हज़ार हजार",
    ),
    (ANY, Part::Scale(5), "lakh lakhs lac lacs लाख"),
    (
        ANY,
        Part::Scale(6),
        "million millions millionen mio mn mln millón millones milione milioni milhão milhões \
        miljoen miljon miljoner millioner miljoonaa milion miliony milionów milionů milioane millió \
        milyon juta triệu εκατομμύρια میلیون מיליון मिलियन млн миллион миллиона миллионов مليون ملايين",
    ),
    (ANY, Part::Scale(7), "crore crores करोड़"),
    (
        ANY,
        Part::Scale(9),
        "bn bln milliarde milliarden mrd milliard milliards miliardo miliardi bilhão \
        bilhões miljard miljarder milliarder miljardia miliard miliardy miliardów milliárd milyar \
        miliar tỷ میلیارد מיליארד अरब mld млрд миллиард миллиарда миллиардов مليار مليارات",
    ),
    (ENGLISH | DIGITS, Part::Scale(9), "billion"),
    (ENGLISH | DIGITS, Part::Scale(12), "trillion"),
    (ANY, Part::Scale(12), "tn trn billionen billón billones triliun трлн"),
    (ANY, Part::Inexact, "dozen dutzend mill bil billions trillions quadrillion"),
    (
        ENGLISH,
        Part::Inexact,
        "half halves third thirds quarter quarters fourth fourths fifth fifths sixth sixths \
        seventh eighth eighths ninth tenth tenths hundredth hundredths thousandth thousandths",
    ),
    (
        GERMAN | FRENCH | SPANISH,
        Part::Inexact,
        "halbe drittel viertel demi demie tiers quarts medio tercios cuartos",
    ),
];

/// What stands between the two ends of a range, besides a dash.
pub const RANGE_LINKS: [&str; 8] = ["to ", "and ", "or ", "bis ", "à ", "~", "至", "到"];
const LONGEST_WORD: usize = 64;

static WORDS: LazyLock<WordList<(Part, Languages)>> = LazyLock::new(|| {
    let counts = COUNTS.iter().flat_map(|&(languages, first, step, words)| {
        let counts = (0..).map(move |index| Part::Count(first + index * step));
        words.split(' ').zip(counts).map(move |(words, part)| (languages, part, words))
    });
    let mut table = HashMap::new();
    for (languages, part, words) in counts.chain(OTHER_WORDS) {
        for word in words.split([' ', '/']) {
            table.entry(word).or_insert((part, 0)).1 |= languages;
        }
    }
    table.into_iter().collect()
});

pub fn look_up(word: &str) -> Option<(Part, Languages)> {
    let has_nd = || {
        word.as_bytes()
            .windows(2)
            .fold(false, |has, pair| has | (pair[0] | 32 == b'n') & (pair[1] | 32 == b'd'))
    };
    match (2..LONGEST_WORD).contains(&word.len()).then(|| WORDS.get(word))? {
        None if word.len() > 6 && has_nd() => Some((Part::Count(in_lower_case(word, german)?), GERMAN)),
        known => known.copied(),
    }
}

/// A German number, which is one word up to a million: `zweihundertfünfundzwanzig`.
fn german(word: &str) -> Option<u128> {
    if let Some(&(Part::Count(count), languages)) = WORDS.get(word) {
        return (languages & GERMAN != 0).then_some(count);
    }
    for (name, scale) in [("tausend", 1000), ("hundert", 100)] {
        if let Some((times, rest)) = word.split_once(name) {
            let rest = rest.strip_prefix("und").unwrap_or(rest);
            let below = |part: &str, unsaid| if part.is_empty() { Some(unsaid) } else { german(part) };
            let (times, rest) = (below(times, 1)?, below(rest, 0)?);
            return (times < scale && rest < scale).then(|| times * scale + rest);
        }
    }
    let (ones, tens) = word.split_once("und")?;
    let (ones, tens) = (german(ones)?, german(tens)?);
    (ones < 10 && (20..100).contains(&tens) && tens.is_multiple_of(10)).then_some(tens + ones)
}

pub fn is_known(word: &str) -> bool {
    look_up(word).is_some()
}

/// Whether `word` alone is more likely an article or a word of another language, given the `next` one.
pub fn is_doubtful(word: &str, next: &str) -> bool {
    const DOUBTFUL: &str = "ein eine un une uno una elf acht sept neuf seize dos once";
    const PERIODS: &str = "tag tage tagen woche wochen monat monate monaten jahr jahre jahren jour jours \
        semaine semaines mois an ans día días semana semanas mes meses año años";
    let lists = |list: &str, word| list.split(' ').any(|listed| listed == word);
    lists(DOUBTFUL, word) && !(lists(PERIODS, next) && (word == "un" || next != "an"))
}

pub fn is_scale(word: &str) -> bool {
    matches!(look_up(word), Some((Part::Scale(3..), _)))
}

pub fn is_minus(word: &str) -> bool {
    ["minus", "negative", "moins", "menos", "meno", "miinus", "eksi"]
        .iter()
        .any(|minus| word.eq_ignore_ascii_case(minus))
        || matches!(
            word,
            "mínus"
                | "mínusz"
                | "минус"
                | "Минус"
                | "мінус"
                | "μείον"
                | "âm"
                | "سالب"
                | "מינוס"
                | "منفی"
        )
        || matches!(word, "माइनस" | "마이너스" | "영하")
}

/// False only for an ASCII word that no number begins with, ends with or holds.
pub fn may_be_in_number(word: &str) -> bool {
    let link = matches!(word, "a" | "A" | "and" | "And" | "AND" | "of" | "point" | "y" | "et" | "x")
        || matches!(word, "to" | "or" | "bis" | "Komma" | "virgule" | "coma");
    let scale = matches!(word, "k" | "K" | "m" | "M" | "mm" | "MM" | "b" | "B" | "T" | "Md" | "Mds")
        || matches!(word, "L" | "Cr" | "cr" | "Crs");
    let ordinal = word.eq_ignore_ascii_case("first") || word.eq_ignore_ascii_case("second");
    link || scale
        || ordinal
        || is_minus(word)
        || money::is_word(word)
        || money::scaled(word).is_some()
        || is_known(word)
}
