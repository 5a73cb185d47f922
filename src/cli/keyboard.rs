//! Reads one key for each question, so that a word typed out cannot answer the questions that follow.

use std::io::{self, IsTerminal};

use console::{Key, Term};

use super::output;

pub const QUIT: char = 'q';

#[derive(Default)]
pub struct Keyboard {
    /// After a stray key, none counts until Enter.
    is_locked: bool,
    /// The key that would show that the last answer is being typed out.
    next_letter: Option<char>,
}

impl Keyboard {
    /// Waits for one of `keys`. Away from a terminal, each line is a key or is ignored.
    pub fn read(&mut self, keys: &[char]) -> char {
        let (terminal, listed) = (Term::stderr(), String::from_iter(keys.iter().flat_map(|&key| [key, ' '])));
        if !(io::stdin().is_terminal() && terminal.is_term()) {
            for line in io::stdin().lines().map_while(Result::ok) {
                match line.trim().to_ascii_lowercase().parse() {
                    Ok(key) if keys.contains(&key) => return key,
                    _ => output::tell("", &format!("  press one of: {listed}")),
                }
            }
            return QUIT;
        }
        loop {
            let was_locked = self.is_locked;
            if let Some(key) = terminal.read_key().map_or(Some(QUIT), |key| self.press(&key, keys)) {
                return key;
            } else if self.is_locked && !was_locked {
                output::tell("", &format!("  press Enter, and then one of: {listed}"));
            }
        }
    }

    /// Without the white space around it.
    pub fn read_line(&mut self, prompt: &str) -> String {
        _ = Term::stderr().write_str(prompt);
        io::stdin().lines().next().and_then(Result::ok).unwrap_or_default().trim().to_owned()
    }

    pub fn answered(&mut self, answer: &str) {
        self.next_letter = answer.chars().nth(1).map(|letter| letter.to_ascii_lowercase());
    }

    fn press(&mut self, key: &Key, keys: &[char]) -> Option<char> {
        let next_letter = self.next_letter.take();
        match key {
            Key::Escape => return Some(QUIT),
            Key::Enter => self.is_locked = false,
            Key::Char(typed) => {
                let typed = typed.to_ascii_lowercase();
                self.is_locked |= !keys.contains(&typed) || next_letter == Some(typed);
                return (!self.is_locked).then_some(typed);
            }
            // The rest of such a sequence arrives as letters.
            Key::UnknownEscSeq(_) => self.is_locked = true,
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers that these keys give to a run of questions.
    fn answers(typed: &str, allowed: &[&'static str]) -> Vec<&'static str> {
        let keys: Vec<char> = allowed.iter().filter_map(|answer| answer.chars().next()).collect();
        let mut keyboard = Keyboard::default();
        let press = |letter| {
            let key = keyboard.press(&if letter == '\n' { Key::Enter } else { Key::Char(letter) }, &keys)?;
            let answer = allowed.iter().find(|answer| answer.starts_with(key))?;
            keyboard.answered(answer);
            Some(*answer)
        };
        typed.chars().filter_map(press).collect()
    }

    #[test]
    fn a_word_typed_out_gives_one_answer() {
        let (review, judgment) = (["approved", "rejected"], ["yes", "no", "unclear"]);
        assert_eq!(answers("aRa", &review), ["approved", "rejected", "approved"]);
        assert_eq!(answers("approved\nr", &review), ["approved", "rejected"]);
        assert_eq!(answers("unclear\ny", &judgment), ["unclear", "yes"]);
        assert_eq!(answers("what a mess\n", &review), [""; 0]);
    }
}
