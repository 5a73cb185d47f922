//! Writes reports as the JUnit XML that CI servers read.

use std::time::Duration;

use words::printable;

use crate::run::{Case, Outcome, Report};

pub fn junit_xml(reports: &[Report]) -> String {
    let all = counts(reports.iter().flat_map(|report| &report.cases));
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"groundrules\" {all}>\n");
    for report in reports.iter().filter(|report| !report.cases.is_empty()) {
        let file = escaped(&report.suite.to_string_lossy());
        xml += &format!("  <testsuite name=\"{file}\" {}>\n", counts(report.cases.iter()));
        for Case { name, line, outcome, took } in &report.cases {
            xml += &format!(
                "    <testcase name=\"{}\" classname=\"{file}\" file=\"{file}\" line=\"{line}\" time=\"{:.3}\"",
                escaped(name),
                took.as_secs_f64()
            );
            xml += &match outcome {
                Outcome::Passed => "/>\n".to_owned(),
                Outcome::Failed { headline, details } => {
                    problem("failure", &format!("{headline}\n{}", details))
                }
                Outcome::Broken(error) => problem("error", &error.to_string()),
            };
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let failures = cases.clone().filter(|case| matches!(case.outcome, Outcome::Failed { .. })).count();
    let errors = cases.clone().filter(|case| matches!(case.outcome, Outcome::Broken(_))).count();
    let seconds: f64 = cases.clone().map(|case| case.took).sum::<Duration>().as_secs_f64();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\" time=\"{seconds:.3}\"", cases.count())
}

fn problem(element: &str, text: &str) -> String {
    let lines: Vec<String> = text.lines().map(escaped).collect();
    let message = lines.first().map_or("", String::as_str);
    format!(">\n      <{element} message=\"{message}\">{}</{element}>\n    </testcase>\n", lines.join("\n"))
}

/// XML cannot hold control characters or the last two code points of the first plane, even as entities.
fn escaped(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&printable(text))
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
