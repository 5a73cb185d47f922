//! `fmt` keeps a program's words, comments and rows, however it is spaced, and a second run changes nothing.

use groundrules::authoring::format;
use groundrules::{Input, Options, Policy};

use crate::dice::{Dice, features, for_all};
use crate::generate::{self, SMALL};
use crate::program::Program;
use crate::support::lines;

/// No text of a random program has a space or a bracket in it, so a gap can stand at any of those.
fn respaced(text: &str, dice: &mut Dice) -> String {
    let gaps: Vec<&str> = dice.several(1, 40, |dice| {
        dice.pick(&[
            " ",
            " ",
            " ",
            " ",
            " ",
            "  ",
            "\t",
            "\n",
            "\n\n\n  ",
            " // said, {or} not.\n",
            "\n  //x  \n",
        ])
    });
    let (mut gaps, is_tight) = (gaps.into_iter().cycle(), dice.one_in(2));
    let text = if is_tight {
        text.replace(", ", ",").replace(" :- ", ":-")
    } else {
        text.replace('(', "( ").replace(')', " )")
    };
    text.split(' ').flat_map(|part| [part, gaps.next().unwrap()]).collect()
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line[line.find("//")?..].trim_end())).collect()
}

fn rows(program: &Program, text: &str) -> Vec<Option<String>> {
    let log = [Input::text("log.jsonl", lines(&program.answer_events()))];
    let policy = Policy::from_text("random.dl", text).unwrap_or_else(|error| panic!("{error}"));
    let database = policy.open(&log, &Options::default()).unwrap();
    let rows = |id| database.query(&format!("r{id}")).ok();
    let shown = |rows: groundrules::Rows| {
        format!("{:?}", [Vec::from_iter(rows.certain()), Vec::from_iter(rows.possible())])
    };
    program.derived().last().into_iter().map(|id| rows(id).map(shown)).collect()
}

#[test]
fn on_random_programs_in_any_layout() {
    for_all(100, &["comments", "wrapped"], |dice| {
        let program = generate::program(dice, SMALL);
        let written = if dice.one_in(4) { program.text() } else { respaced(&program.text(), dice) };
        let tidy = format("random.dl", &written).unwrap();
        let words = |text: &str| String::from_iter(text.split_whitespace());
        assert_eq!(words(&tidy), words(&written));
        assert_eq!(comments(&tidy), comments(&written));
        assert_eq!(format("random.dl", &tidy).unwrap(), tidy, "{written}");
        assert_eq!(rows(&program, &tidy), rows(&program, &written), "{written}");
        features([
            ("comments", written.contains("//")),
            ("wrapped", tidy.lines().count() > written.lines().count()),
        ])
    });
}
