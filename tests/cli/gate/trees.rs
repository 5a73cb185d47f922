//! What `gate` makes of all that a work tree may hold.

use serde_json::{Value, json};

use super::checkout::{Checkout, YES, failures};

/// The names of the changed files and the diff, as the reviewer of an accepted try got them.
#[track_caller]
fn reviewed(checkout: &Checkout) -> (Value, String) {
    checkout.gate("true", YES, &[]).exits(0);
    let input = checkout.reviewer_input();
    (input["changed"].clone(), input["diff"].as_str().unwrap().to_owned())
}

#[track_caller]
fn assert_has(diff: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(diff.contains(part), "`{part}` is not in:\n{diff}"));
}

#[track_caller]
fn assert_empty(checkout: &Checkout, flags: &[&str]) {
    assert_eq!(failures(&checkout.gate("true", YES, flags).exits(1).json(), "refused"), ["empty_diff"]);
}

#[test]
fn each_kind_of_change_is_a_diff() {
    for (change, names, part) in [
        ("mkdir d; echo x > d/new", json!(["d/new"]), "+++ b/d/new\n@@ -0,0 +1 @@\n+x\n"),
        ("touch empty", json!(["empty"]), "new file mode 100644"),
        ("rm a.txt", json!(["a.txt"]), "deleted file mode"),
        ("mv b.txt c.txt", json!(["b.txt", "c.txt"]), "rename from b.txt\nrename to c.txt"),
        ("chmod +x a.txt", json!(["a.txt"]), "new mode 100755"),
        (r"printf '\0\1' > data", json!(["data"]), "Binary files /dev/null and b/data differ"),
        (r"printf 'caf\351\n' > a.txt", json!(["a.txt"]), r"+caf\xe9"),
        ("ln -s /nowhere link", json!(["link"]), "+/nowhere"),
        ("rm a.txt; mkdir a.txt; echo x > a.txt/in", json!(["a.txt", "a.txt/in"]), "+++ b/a.txt/in"),
        ("echo staged > a.txt; git add a.txt; echo saved > a.txt", json!(["a.txt"]), "+saved"),
        ("echo x > new; git add -N new", json!(["new"]), "+x"),
        ("echo '*.o' > .git/info/exclude; echo x > kept.o; git add -f kept.o", json!(["kept.o"]), "+x"),
    ] {
        let checkout = Checkout::new();
        checkout.sh(change);
        let (changed, diff) = reviewed(&checkout);
        assert_eq!(changed, names, "{change}");
        assert_has(&diff, &[part]);
    }
}

#[test]
fn what_leaves_the_files_as_they_were_is_no_diff() {
    let checkout = Checkout::new();
    checkout.sh("touch a.txt; mkdir empty; echo x > b.txt; git add b.txt; git show HEAD:b.txt > b.txt");
    assert_empty(&checkout, &[]);
}

#[test]
fn commits_since_the_base_count() {
    let checkout = Checkout::edited();
    checkout.sh("git tag -am start start; git commit -qam work; touch more");
    checkout.run(&["gate", "--base", "start", "--task", "t", "--test", "true", "--reviewer", YES]).exits(0);
    assert_eq!(checkout.reviewer_input()["changed"], json!(["a.txt", "more"]));
}

#[test]
fn odd_names_stay_names() {
    let checkout = Checkout::new();
    let names = ["\"q\"", "*", "--force", ":(top)x", "a b", "line\nbreak", "tab\there", "合同.txt"];
    names.iter().for_each(|name| checkout.project.write(&format!("work/{name}"), name));
    let (changed, diff) = reviewed(&checkout);
    assert_eq!(changed, json!(names));
    assert_has(&diff, &["b/合同.txt"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf8() {
    let checkout = Checkout::new();
    checkout.sh(r#"echo x > "$(printf 'caf\351')""#);
    assert_eq!(reviewed(&checkout).0, json!([r"caf\xe9"]));
}

#[test]
fn ignored_build_output_is_neither_work_nor_a_change_meanwhile() {
    let checkout = Checkout::new();
    checkout.sh("echo build/ > .gitignore; git add -A; git commit -qm ignore; mkdir build; touch build/old");
    assert_empty(&checkout, &[]);
    checkout.sh("echo new > a.txt; gate --test 'touch build/new'");
}

#[test]
fn the_gates_own_records_are_no_diff() {
    let checkout = Checkout::new();
    assert_empty(&checkout, &[]);
    checkout.sh("mkdir tmp; TMPDIR=tmp gate --test true | grep -q empty_diff");
    for before in ["true", "true", "git add -A", "git commit -qm ledger"] {
        checkout.sh(before);
        assert_empty(&checkout, &["--ledger", "tries*.jsonl"]);
    }
    checkout.sh("gate --test true --ledger 'tries*.jsonl' > report.json 2> notes.txt || true");
    checkout.sh("grep -q empty_diff report.json; rm report.json notes.txt; touch tries2.jsonl");
    let report = checkout.gate("true", YES, &["--ledger", "../work/tries*.jsonl"]).exits(0).json();
    assert_eq!(report["changed"], json!(["tries2.jsonl"]));
}

#[test]
fn the_users_repository_is_left_as_it_was() {
    let checkout = Checkout::edited();
    checkout.sh("git config core.splitIndex true; git add a.txt; echo x > untracked; touch b.txt");
    checkout
        .sh("mkdir -p .git/hooks; cd .git/hooks; echo 'touch .git/ran' > post-index-change; chmod +x post-*");
    let state = || checkout.sh("find . -type f ! -name groundrules-gate.jsonl -exec cksum {} + | sort");
    let before = state();
    reviewed(&checkout);
    assert_eq!(state(), before);
}

#[test]
fn from_a_subfolder_commands_run_there_and_the_whole_tree_is_measured() {
    let checkout = Checkout::edited();
    checkout
        .sh("mkdir sub; cd sub; touch here; gate --test 'test -f here'; gate --test true --ledger own.jsonl");
    assert_eq!(checkout.reviewer_input()["changed"], json!(["a.txt", "sub/here"]));
    assert!(checkout.ledger().contains("try-1"));
}

#[test]
fn no_setting_hides_or_rewords_a_change() {
    let checkout = Checkout::edited();
    checkout.sh("echo four >> b.txt");
    let plain = reviewed(&checkout);
    checkout.sh("git update-index --assume-unchanged a.txt; git update-index --skip-worktree b.txt
        git replace $(git rev-parse HEAD:a.txt) $(git hash-object -w a.txt)
        printf 'a.txt -diff\\nb.txt diff=hide\\n' | tee .git/info/attributes > ~/attributes
        for setting in diff.external=true diff.hide.textconv=true diff.noprefix=true diff.context=0 \
            color.ui=always core.abbrev=20 core.bigFileThreshold=1 core.attributesFile=~/attributes \
            core.ignoreStat=true status.showUntrackedFiles=no
        do git config --global ${setting%=*} ${setting#*=}; done
        GIT_DIFF_OPTS=-u0 GIT_INDEX_FILE=/nowhere GIT_DIR=/nowhere gate --test true");
    assert_eq!(checkout.reviewer_input()["diff"], plain.1);
    checkout.sh("echo '* binary' > .gitattributes; git update-index --no-skip-worktree b.txt");
    assert_has(&reviewed(&checkout).1, &["+new", "+four"]);
}

#[test]
fn line_endings_are_those_that_git_would_commit() {
    let checkout = Checkout::new();
    checkout.sh(r"git config core.autocrlf true; git config core.safecrlf true; printf 'old\r\n' > a.txt");
    assert_empty(&checkout, &[]);
}

#[test]
fn a_sparse_checkout_has_deleted_nothing() {
    let checkout = Checkout::new();
    checkout.sh("mkdir in out; touch in/x out/y; git add -A; git commit -qm more");
    checkout.sh("git sparse-checkout init --cone --sparse-index; git sparse-checkout set in; test ! -e out");
    checkout.project.write("may_be_hidden.csv", "name\nout\n");
    let allowed = ["--facts", "../may_be_hidden.csv"];
    assert_empty(&checkout, &allowed);
    checkout.sh("mkdir out; touch out/new");
    checkout.gate("true", YES, &allowed).exits(0);
    assert_eq!(checkout.reviewer_input()["changed"], json!(["out/new"]));
}

#[test]
fn what_a_sparse_checkout_or_an_exclude_file_hides_is_named_and_holds_the_try() {
    for (hiding, hidden) in [
        ("git sparse-checkout set --no-cone '/*' '!/tests/'", "tests/"),
        ("git sparse-checkout set --no-cone '/*' '!/tests/fails'", "tests/fails"),
        ("touch tests/skip; echo skip >> .git/info/exclude", "tests/skip"),
        (
            "mkdir -p new/deep; touch new/deep/a new/b; echo new > ../all; git config core.excludesFile ../all",
            "new/",
        ),
        (r"touch tests/skip; printf 'skip\n.gitignore\n' > tests/.gitignore", "tests/.gitignore"),
    ] {
        let checkout = Checkout::new();
        checkout.sh(
            "mkdir tests; touch tests/fails tests/passes; git add -A; git commit -qm tests; echo new > a.txt",
        );
        checkout.sh(&format!("mkdir .pytest_cache; echo '*' > .pytest_cache/.gitignore; {hiding}"));
        let report = checkout.gate("true", YES, &[]).exits(1).json();
        assert_eq!(failures(&report, "unknown"), ["files_hidden"]);
        assert_eq!(report["failures"][0]["details"]["hidden"], hidden);
        assert!(checkout.reviewer_input()["hidden"].as_array().unwrap().contains(&json!(hidden)));
    }
}

#[test]
fn what_the_base_gained_meanwhile_is_no_work() {
    let checkout = Checkout::new();
    checkout.sh("git branch -M upstream; touch theirs; git add -A; git commit -qm theirs; git checkout -qb work HEAD~");
    let gate = || checkout.run(&["gate", "--base=upstream", "--task=Edit", "--test=true", "--reviewer", YES]);
    gate().exits(1).prints(&["refused: empty_diff"]);
    checkout.sh("git merge --no-ff --no-commit upstream");
    gate().exits(1).prints(&["refused: empty_diff"]);
    checkout.sh("git merge --abort; echo new > a.txt");
    gate().exits(0);
    assert_eq!(checkout.reviewer_input()["changed"], json!(["a.txt"]));
    checkout.sh("git checkout -q --orphan apart; git commit -qm apart");
    gate().exits(2).says(&["shares no commit"]);
}

#[test]
fn a_file_that_git_would_only_renormalize_is_no_work() {
    let checkout = Checkout::new();
    checkout.sh(r"printf 'a\r\n' | tee a.txt > b.txt; git commit -qam crlf");
    checkout.sh("echo '* text' > .gitattributes; git add .gitattributes; git commit -qm text");
    assert_empty(&checkout, &[]);
    checkout.sh(r"printf 'b\r\n' > b.txt");
    assert_eq!(reviewed(&checkout).0, json!(["b.txt"]));
}

#[test]
fn a_file_that_git_was_told_to_skip_can_still_be_deleted() {
    let checkout = Checkout::new();
    checkout.sh("git update-index --skip-worktree b.txt; rm b.txt");
    assert_eq!(reviewed(&checkout).0, json!(["b.txt"]));
}

#[test]
fn an_unresolved_merge_shows_its_markers() {
    let checkout = Checkout::edited();
    checkout.sh("git checkout -qb side; git commit -qam side; git checkout -q -; echo other > a.txt");
    checkout.sh("git commit -qam other; git merge side || true");
    assert_has(&reviewed(&checkout).1, &["+<<<<<<< HEAD"]);
}

#[test]
fn work_inside_a_submodule_is_seen() {
    let checkout = Checkout::new();
    checkout.sh("git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib");
    checkout.sh("git config submodule.lib.ignore all");
    assert_empty(&checkout, &[]);
    checkout.sh("echo inner > lib/a.txt; touch lib/new");
    let (changed, diff) = reviewed(&checkout);
    assert_eq!(changed, json!(["lib/a.txt", "lib/new"]));
    assert_has(&diff, &["+++ b/lib/a.txt\n@@ -1 +1 @@\n-old\n+inner\n"]);
    let report = checkout.gate("echo again > lib/a.txt", YES, &[]).exits(1).json();
    assert_eq!(failures(&report, "unknown"), ["tree_changed"]);
    checkout.sh("git -C lib commit -qam inner");
    assert_has(&reviewed(&checkout).1, &["+Subproject commit", "+again"]);
    checkout.sh("git submodule -q deinit -f lib");
    assert_empty(&checkout, &[]);
    checkout.sh("touch lib/unseen");
    checkout.gate("true", YES, &[]).exits(2).says(&["the submodule `lib` is not checked out, but has files"]);
}

#[test]
fn a_repository_inside_the_tree_hides_nothing() {
    let checkout = Checkout::new();
    checkout.sh("git init -q app");
    assert_empty(&checkout, &[]);
    checkout.sh("echo x > app/main.rs");
    assert_has(&reviewed(&checkout).1, &["+++ b/app/main.rs"]);
}

#[test]
fn linked_work_trees_and_sha256_repositories_are_checkouts_too() {
    let checkout = Checkout::new();
    checkout
        .sh("git worktree add -q --detach '../odd: name'; cd '../odd: name'; touch linked; gate --test true");
    assert_eq!(checkout.reviewer_input()["changed"], json!(["linked"]));
    checkout.sh("rm -rf .git; git init -q --object-format=sha256; git add a.txt; git commit -qm base");
    assert_eq!(reviewed(&checkout).0, json!(["b.txt"]));
}

#[test]
fn a_diff_past_the_limit_is_not_shown_in_part() {
    let checkout = Checkout::edited();
    checkout.sh("yes 'a line of generated text, again and again' | head -n 220000 > generated");
    let report = checkout.gate("true", YES, &[]).exits(1).json();
    assert_eq!(failures(&report, "unknown"), ["diff_not_taken", "not_reviewed"]);
    assert!(report["failures"][0]["details"]["error"].as_str().unwrap().contains("limit of 8 MiB"));
    assert!(!checkout.project.path("input.json").exists());
}

#[test]
fn a_partial_clone_is_told_how_to_get_the_base() {
    let checkout = Checkout::edited();
    checkout.sh("git commit -qam work; git config uploadpack.allowFilter true");
    checkout.sh(r#"git clone -q --filter=blob:none "file://$PWD" ../partial"#);
    let gate = r#"cd ../partial; "$BINARY" gate --base HEAD~ --task t --test true --reviewer "$YES""#;
    assert_has(&checkout.sh(&format!("{gate} || true")), &["is unknown: diff_not_taken", "`git diff BASE`"]);
    checkout.sh(&format!("git -C ../partial diff HEAD~; {gate}"));
}

#[test]
fn what_earlier_runs_left_behind_is_no_work() {
    let checkout = Checkout::new();
    checkout.sh(r#""$BINARY" gate --base HEAD --task a --test true > out.txt 2> notes.txt || true"#);
    checkout.sh("gate --test true --ledger tries.jsonl > out.json || true");
    assert_empty(&checkout, &[]);
}
