//! What the library says of a document, in the protocol's words.

use std::fs;
use std::path::{Path, PathBuf};

use groundrules::authoring::{Declared, Name, NameKind, Outline, format};
use groundrules::{Diagnostic, Policy, Settings};
use same_file::is_same_file;
use serde_json::{Value, json};

use super::document::{Buffer, range, uri};

/// A document, and a byte of it.
type At<'a> = (&'a Buffer, usize);

pub fn diagnostics(document: &Buffer) -> Vec<Value> {
    let name = document.path.to_string_lossy();
    let found = match Policy::from_text(&name, &document.text) {
        Ok(policy) => with_tables(&policy, &document.path).unwrap_or(policy).diagnostics(),
        Err(error) => error.diagnostics().to_vec(),
    };
    let shown = |found: &Diagnostic| {
        let more = [&found.note, &found.help].into_iter().flatten().map(|line| format!("\n{line}"));
        let message = format!("{}{}", found.message, String::from_iter(more));
        // An error in a file that this one uses keeps it from running too.
        let (span, message) = match found.file == name {
            true => (found.span.clone(), message),
            false => (0..0, format!("{}:{}: {message}", found.file, found.line)),
        };
        json!({"range": range(&document.text, span), "severity": if found.is_error { 1 } else { 2 },
               "code": found.code, "source": "groundrules", "message": message})
    };
    found.iter().filter(|found| found.is_error || found.file == name).map(shown).collect()
}

/// A table of the project's can answer a warning, as it does for `check`.
fn with_tables(policy: &Policy, file: &Path) -> Option<Policy> {
    policy.diagnostics().iter().find(|warning| warning.code == "fails_open")?;
    let settings =
        file.ancestors().map(|folder| folder.join(Settings::FILE)).find(|settings| settings.exists())?;
    let settings = Settings::read(&settings).ok()?;
    settings.rules.filter(|rules| is_same_file(rules, file).unwrap_or(false))?;
    settings.facts.iter().try_fold(policy.clone(), Policy::with_facts).ok()
}

fn outline(document: &Buffer) -> Outline {
    Outline::of(&document.path.to_string_lossy(), &document.text)
}

pub fn hover((document, offset): At) -> Option<Value> {
    let outline = outline(document);
    let Name { signature, comments, .. } = outline.name_at(offset)?;
    let value = format!("```groundrules\n{signature}\n```\n{}", comments.join("\n\n"));
    Some(json!({"contents": {"kind": "markdown", "value": value}}))
}

pub fn definition((document, offset): At, packs: &Path) -> Option<Value> {
    let outline = outline(document);
    let declared = outline.name_at(offset)?.declared?;
    let uri = match declared.is_built_in {
        true => uri(&copy_of_pack(&declared, packs)?),
        false if Path::new(declared.file) == document.path => document.uri.clone(),
        false => uri(&PathBuf::from_iter(Path::new(declared.file).components())),
    };
    Some(json!({"uri": uri, "range": range(declared.text, declared.span)}))
}

/// A pack is built into the program, and an editor can only open a file.
fn copy_of_pack(pack: &Declared, folder: &Path) -> Option<PathBuf> {
    let path = folder.join(pack.file);
    if !path.exists() {
        fs::create_dir_all(path.parent()?).and_then(|()| fs::write(&path, pack.text)).ok()?;
        let mut permissions = path.metadata().ok()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).ok()?;
    }
    Some(path)
}

pub fn completions((document, offset): At) -> Value {
    let item = |name: Name| {
        // The protocol's numbers for a field, a function and a structure.
        let (kind, inserted) = match name.kind {
            NameKind::Column => (5, format!("{}: ", name.text)),
            NameKind::Function => (3, name.text.to_owned()),
            _ => (22, name.text.to_owned()),
        };
        json!({"label": name.text, "kind": kind, "detail": name.signature, "documentation": name.comments.join("\n"),
               "insertText": inserted})
    };
    outline(document).names_for(offset).into_iter().map(item).collect()
}

/// Nothing for a text that does not parse, whose errors are shown already.
pub fn formatting(document: &Buffer) -> Option<Value> {
    let formatted = format("", &document.text).ok()?;
    if formatted == document.text {
        return Some(json!([]));
    }
    let formatted = if document.has_crlf { formatted.replace('\n', "\r\n") } else { formatted };
    Some(json!([{"range": range(&document.text, 0..document.text.len()), "newText": formatted}]))
}
