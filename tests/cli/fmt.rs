//! `fmt`, and the look that `check` takes at a mapping.

use crate::support::{Project, run_in_repository};

const UNTIDY: &str = r#"

use  std.grounded .
// allow(used_once)   
   pub relation  late( claim:text , kind : "a"|"b" ) .



question ok(key:text)->"yes"|"no"
  asks "Is {key} fine?".
late(C,"a"):-
  claim {id:C,
  value:V},not(V),not  (1+2)*-3>X- -1,   // only for speed

      // Either will do.
  (V in["x",r"y"] or
  join("-"){N,M:n(N,M),
 M>0}!="").
long(Subject, Property) :- claim{id: Claim, subject: Subject, property: Property, value: Value, quote: Quote, source: Source, revision: Revision, origin: Origin}, fine(Claim).
text(concat(
"a",
  "b"
  )). n(1).n(2)."#;

const TIDY: &str = r#"use std.grounded.
// allow(used_once)
pub relation late(claim: text, kind: "a" | "b").

question ok(key: text) -> "yes" | "no"
    asks "Is {key} fine?".
late(C, "a") :-
    claim{id: C,
          value: V}, not(V), not (1 + 2) * -3 > X - -1, // only for speed
    // Either will do.
    (V in ["x", r"y"] or
     join("-") { N, M : n(N, M),
                 M > 0 } != "").
long(Subject, Property) :-
    claim{id: Claim, subject: Subject, property: Property, value: Value, quote: Quote, source: Source,
          revision: Revision, origin: Origin}, fine(Claim).
text(concat(
    "a",
    "b"
)). n(1). n(2).
"#;

#[test]
fn it_tidies_a_file_and_check_only_tells() {
    let project = Project::new().file("rules/a.dl", UNTIDY).file("b.dl", TIDY).file(".hidden/c.dl", UNTIDY);
    project
        .run(&["fmt", "--check"])
        .exits(1)
        .prints(&["a.dl:1: is not tidy", "2 rule files, 1 would change"]);
    assert_eq!(project.read("rules/a.dl"), UNTIDY);
    project.run(&["fmt"]).exits(0).prints(&["a.dl: tidied"]);
    assert_eq!([project.read("rules/a.dl"), project.read(".hidden/c.dl")], [TIDY, UNTIDY]);
    project.run(&["fmt", "--check", "rules", "b.dl"]).exits(0);
    assert_eq!(project.run_with_input(&["fmt", "-"], UNTIDY).exits(0).stdout, TIDY);
}

#[test]
fn a_file_as_windows_saves_it_keeps_its_line_endings() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::new().file("tidy.dl", saved(TIDY)).file("untidy.dl", saved(UNTIDY));
    project.run(&["fmt"]).exits(0).prints(&["1 changed"]);
    assert_eq!(project.read("untidy.dl"), TIDY.replace('\n', "\r\n"));
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_the_others_are_tidied() {
    let project = Project::new().file("a.dl", "p( :- q.").file("b.dl", "p( 1 ).");
    project.run(&["fmt"]).exits(2).says(&["error[syntax]", "a.dl:1"]);
    assert_eq!([project.read("a.dl"), project.read("b.dl")], ["p( :- q.", "p(1).\n"]);
    project.run(&["fmt", "missing.dl"]).exits(2).says(&["missing.dl"]);
    Project::new().run(&["fmt"]).exits(2).says(&["no `.dl` file"]);
}

#[test]
fn the_packs_and_the_starter_are_tidy() {
    run_in_repository(&["fmt", "--check", "rules", "src/cli/starter"]).exits(0);
}

#[test]
fn check_sees_a_constant_that_was_meant_for_a_path() {
    let check = |rows: &str| {
        let project = Project::new().file("map.toml", format!("[rows]\n{rows}\n"));
        project.run(&["check", "std.grounded", "--map", "map.toml", "--deny-warnings"])
    };
    for (part, constant) in
        [("subject", "patientId"), ("source", "meta.doc"), ("property", "field"), ("source", ".x")]
    {
        let path = format!("`$.{}`", constant.trim_start_matches('.'));
        check(&format!("{part} = '{constant}'")).exits(1).says(&["constant_as_path", "map.toml:2", &path]);
    }
    check("subject = 'acme'\nsource = 'lease.pdf'\nproperty = 'name'\norigin = 'model'\nid = '$.id'")
        .exits(0);
    check("sorce = '$.doc'").exits(2).says(&["did you mean `source`?"]);
}
