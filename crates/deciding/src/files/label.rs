//! Reads a cell in which a person has said whether something is right.

use words::shortened;

/// The last few are how spreadsheets in German, French and Spanish save `true` and `false`.
const RIGHT: &str = "true yes y 1 1.0 correct right accept accepted approved wahr vrai verdadero";
const WRONG: &str = "false no n 0 0.0 incorrect wrong refuse refused reject rejected falsch faux falso";
/// The first is the empty cell.
const UNDECIDED: &str = " unknown unclear";

/// Whether a cell says that a claim is right, unless it leaves that open.
pub fn read_label(written: &str) -> Result<Option<bool>, String> {
    let word = written.to_lowercase();
    let meanings = [(RIGHT, Some(true)), (WRONG, Some(false)), (UNDECIDED, None)];
    let meaning = meanings.into_iter().find(|(words, _)| words.split(' ').any(|known| known == word));
    meaning
        .map(|(_, label)| label)
        .ok_or_else(|| format!("`{}` is no label; write `true` or `false`", shortened(written, 60)))
}
