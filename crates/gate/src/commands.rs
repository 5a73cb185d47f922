//! Runs the test command and the reviewer, and says what happened in a receipt's terms.

use std::path::Path;
use std::time::Duration;

use calls::process::{Ending, Finished, Process};
use deciding::files::Json;
use deciding::limits::{MIB, OUTPUT_TAIL_BYTES, REPLY_BYTES};
use deciding::log::find_json;
use deciding::verdicts::judges::read_answer;
use words::{counted, describe, shortened};

use crate::git::as_text;

const ANSWERS: [&str; 3] = ["yes", "no", "unclear"];
const EXAMPLE: &str = r#"`{"answer": "no", "reason": "..."}`"#;

/// The members of a receipt.
pub type Members = Vec<(&'static str, Json<'static>)>;

pub fn unfinished(status: &'static str, error: impl Into<String>) -> Members {
    vec![("status", status.into()), ("error", error.into().into())]
}

/// Tests that fail are a measurement that succeeded. What their exit status means is up to the rules.
pub fn test(command: &str, timeout: Duration) -> Members {
    // One stream keeps the lines in the order in which they were written.
    let finished = match shell(&format!("exec 2>&1; {command}"), Vec::new(), timeout, false) {
        Ok(finished) => finished,
        Err(members) => return members,
    };
    let mut members = match finished.ending {
        Ending::Exited(code) => {
            vec![("status", "succeeded".into()), ("exit_code", Json::Number(code.to_string().into()))]
        }
        ending => unfinished("failed", cause(ending, timeout)),
    };
    members.push(("output", tail(&[finished.stdout, finished.stderr].concat()).into()));
    members
}

/// The receipt, and the answer if the reviewer gave one.
pub fn review(command: &str, input: &Json, timeout: Duration) -> (Members, Option<&'static str>) {
    let finished = match shell(command, format!("{input}\n").into(), timeout, true) {
        Ok(finished) => finished,
        Err(members) => return (members, None),
    };
    if finished.ending != Ending::Exited(0) {
        let mut members = unfinished("failed", cause(finished.ending, timeout));
        members.push(("output", tail(&[finished.stdout, finished.stderr].concat()).into()));
        return (members, None);
    }
    let reply = String::from_utf8_lossy(&finished.stdout).into_owned();
    let read = read_reply(&reply);
    let mut members = vec![("status", "succeeded".into()), ("reply", reply.into())];
    match &read {
        Ok((_, reason)) => members.push(("reason", reason.clone().into())),
        Err(fault) => members.extend([
            ("error", format!("{fault}; it should be like {EXAMPLE}").into()),
            ("output", tail(&finished.stdout).into()),
        ]),
    }
    (members, read.ok().map(|(answer, _)| answer))
}

fn shell(script: &str, input: Vec<u8>, timeout: Duration, is_reply: bool) -> Result<Finished, Members> {
    let process = Process {
        arguments: &["sh", "-c", script].map(String::from),
        folder: Path::new("."),
        input,
        env: &[],
        timeout,
        most_bytes: if is_reply { REPLY_BYTES } else { OUTPUT_TAIL_BYTES + 1 },
        keeps_tail: !is_reply,
    };
    process.run().map_err(|error| unfinished("failed", format!("cannot run `sh`: {}", describe(&error))))
}

fn cause(ending: Ending, timeout: Duration) -> String {
    match ending {
        Ending::Exited(code) => format!("it exited with {code}"),
        Ending::Killed => "it was killed by a signal".into(),
        Ending::TimedOut => format!("it was stopped after {}", counted(timeout.as_secs() as usize, "second")),
        Ending::TooMuchOutput => format!("its reply is past the limit of {} MiB", REPLY_BYTES / MIB),
    }
}

/// The answer and its reason, from JSON alone: a bare word will not do.
fn read_reply(reply: &str) -> Result<(&'static str, String), String> {
    find_json(reply, false)?;
    let ruling = read_answer(reply, &ANSWERS)?;
    Ok((ruling.answer, shortened(&ruling.reason, OUTPUT_TAIL_BYTES).into()))
}

/// The end of an output, without a terminal's colours.
fn tail(output: &[u8]) -> String {
    let start = output.len().saturating_sub(OUTPUT_TAIL_BYTES);
    let text = anstream::adapter::strip_str(&as_text(&output[start..])).to_string();
    let text = text.trim_end();
    match start {
        0 => text.to_owned(),
        _ => {
            format!("[earlier output is left out]\n{}", text.split_once('\n').map_or(text, |(_, rest)| rest))
        }
    }
}
