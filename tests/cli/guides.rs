//! Follows the guides as a reader would, and checks each output that they show.

use std::fs;
use std::path::PathBuf;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::{Project, Run, repository};

struct Reader {
    project: Project,
    folder: PathBuf,
    commands: usize,
}

impl Reader {
    /// Runs the blocks of commands, and saves or adds the blocks that the sentence above them gives a file.
    fn follow(page: &str) -> Self {
        Self::follow_in(Project::new(), page)
    }

    fn follow_in(project: Project, page: &str) -> Self {
        let mut reader = Self { folder: project.path(""), project, commands: 0 };
        let page = fs::read_to_string(repository(page)).unwrap().replace("\r\n", "\n");
        let instruction = Regex::new(r"(?i)(add|save) this (?:to|as)\s+`([^`]+)`:\s*$").unwrap();
        let filling = Regex::new(r"Write `(\w+)` under `(\w+)` in `([^`]+)`").unwrap();
        for pair in page.split("```").collect::<Vec<_>>().chunks_exact(2) {
            let (language, block) = pair[1].split_once('\n').unwrap();
            if let Some(found) = filling.captures(pair[0]) {
                reader.fill_in(&found[1], &found[2], &found[3]);
            }
            if let Some(found) = instruction.captures(pair[0]) {
                let file = reader.folder.join(&found[2]);
                let kept = if found[1].eq_ignore_ascii_case("add") {
                    fs::read_to_string(&file).unwrap() + "\n"
                } else {
                    String::new()
                };
                fs::write(file, kept + block).unwrap();
            } else if language == "console" {
                format!("\n{block}").split("\n$ ").skip(1).for_each(|exchange| reader.type_in(exchange));
            } else if language == "prolog" {
                let policy = fs::read_to_string(reader.folder.join("policy.dl")).unwrap();
                assert!(policy.contains(block), "the policy does not have:\n{block}");
            }
        }
        reader
    }

    fn fill_in(&self, answer: &str, column: &str, sheet: &str) {
        let (path, mut filled) = (self.folder.join(sheet), csv::Writer::from_writer(Vec::new()));
        let mut sheet = csv::Reader::from_path(&path).unwrap();
        let header = sheet.headers().unwrap().clone();
        filled.write_record(&header).unwrap();
        for row in sheet.records().map(Result::unwrap) {
            let cells =
                header.iter().zip(&row).map(|(name, cell)| if name == column { answer } else { cell });
            filled.write_record(cells).unwrap();
        }
        fs::write(path, filled.into_inner().unwrap()).unwrap();
    }

    /// In what the page shows, `...` stands for any text.
    fn type_in(&mut self, exchange: &str) {
        let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let words = shlex::split(line).unwrap();
        if words[0] == "cd" {
            return self.folder.push(&words[1]);
        }
        assert_eq!(words[0], "groundrules");
        let run = Run::of(self.project.command().current_dir(&self.folder).args(&words[1..]), b"");
        let printed = run.stdout + &run.stderr;
        let pieces: Vec<String> = shown.split("...").map(|piece| regex::escape(piece.trim())).collect();
        let pattern = Regex::new(&format!("(?s)^{}$", pieces.join(".*"))).unwrap();
        assert!(pattern.is_match(printed.trim()), "`{line}` should print:\n{shown}\nbut printed:\n{printed}");
        self.commands += 1;
    }
}

#[test]
fn the_tutorial_ends_with_a_policy_that_is_tested_and_free_of_lints() {
    let reader = Reader::follow("docs/tutorial.md");
    assert!(reader.commands >= 10);
    reader.project.run(&["test", "contracts/tests", "--fail-on", "uncovered"]).exits(0);
    reader.project.run(&["check", "contracts/policy.dl", "--deny-warnings"]).exits(0);
}

#[test]
fn the_guide_to_records_leads_from_a_folder_to_reviewed_records() {
    let project = Project::new();
    for file in WalkDir::new(repository("examples/invoices")).into_iter().map(Result::unwrap) {
        if let Ok(content) = fs::read(file.path()) {
            project.write(file.path().strip_prefix(repository("")).unwrap().to_str().unwrap(), content);
        }
    }
    let page = fs::read_to_string(repository("docs/check-a-record.md")).unwrap();
    assert!(page.contains(&project.read("examples/invoices/map.toml")));
    let reader = Reader::follow_in(project, "docs/check-a-record.md");
    assert_eq!(reader.commands, 6);
    reader.project.run(&["check", "examples/invoices/policy.dl", "--deny-warnings"]).exits(0);
}

#[test]
fn the_guide_to_batches_runs() {
    let project = Project::new();
    let batch = ["requests", "results", "errors"].map(|name| format!("openai-chat/{name}"));
    for name in batch.iter().map(String::as_str).chain(["recorded/openinference"]) {
        let file = format!("fixtures/formats/{name}.jsonl");
        project.write(&file, fs::read(repository(&file)).unwrap());
    }
    assert_eq!(Reader::follow_in(project, "docs/batches.md").commands, 5);
}

#[test]
fn the_page_on_certificates_starts_with_one() {
    assert_eq!(Reader::follow("docs/certificates.md").commands, 3);
}

/// GitHub's anchor of a heading.
fn anchor(heading: &str) -> String {
    let kept =
        heading.trim_start_matches('#').trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([a-z_-]+)[-0-9]*)?\)").unwrap();
    let pages = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|page| page.is_file()).chain([repository("README.md")]) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |name: &str| {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == name.trim_end_matches('-'))
            };
            let leads = target.exists() && found.get(2).is_none_or(|name| has(name.as_str()));
            assert!(leads, "{} in {}", &found[0], page.display());
        }
    }
}

#[test]
fn the_readmes_commands_print_what_it_shows() {
    let readme = fs::read_to_string(repository("README.md")).unwrap().replace("\r\n", "\n");
    let blocks: Vec<&str> =
        readme.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap().1).collect();
    let line = blocks[0].replace("cargo run --", "groundrules");
    let mut reader = Reader { project: Project::new(), folder: repository(""), commands: 0 };
    reader.type_in(&(line + blocks[1]));
    reader.type_in(blocks.iter().find_map(|block| block.strip_prefix("$ ")).unwrap());
}

#[test]
fn the_example_in_the_page_on_testing_passes() {
    let page = fs::read_to_string(repository("docs/testing.md")).unwrap();
    let suite = page.split_once("```toml").unwrap().1.split_once("```").unwrap().0;
    let project = Project::new();
    project.run(&["init", "."]).exits(0);
    project.write("tests/example.test.toml", suite);
    project.run(&["test", "tests/example.test.toml", "--update"]).exits(0);
}
