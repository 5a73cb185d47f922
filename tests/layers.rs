//! The layout that `docs/architecture.md` describes.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

#[test]
fn no_two_folders_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(root.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    for source in crates.map(|folder| folder.join("src")) {
        let mut imports = imports(&source);
        // What imports nothing that is left cannot be part of a cycle.
        while let Some(lowest) =
            imports.iter().find(|(_, used)| used.iter().all(|one| !imports.contains_key(one)))
        {
            imports.remove(&lowest.0.clone());
        }
        assert!(imports.is_empty(), "there is a cycle in {}: {imports:#?}", source.display());
    }
}

/// For each folder under `source`, the others that it names, directly or through what `lib.rs` exports.
fn imports(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let (paths, word) = (Regex::new(r"\bcrate::(\w+|\{[^}]*\})").unwrap(), Regex::new(r"\w+").unwrap());
    let words = |text: &str| word.find_iter(text).map(|word| word.as_str().to_owned()).collect::<Vec<_>>();
    let (library, exports) =
        (fs::read_to_string(source.join("lib.rs")).unwrap(), Regex::new(r"pub use ([^;]+);").unwrap());
    let exports = exports.captures_iter(&library).map(|export| words(&export[1]));
    let homes: BTreeMap<String, String> = exports
        .flat_map(|names| names.clone().into_iter().map(move |name| (name, names[0].clone())))
        .collect();
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for file in WalkDir::new(source).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path()) {
        if file.extension().is_some_and(|extension| extension == "rs") && !file.ends_with("tests.rs") {
            let folder = file.strip_prefix(source).unwrap().iter().next().unwrap().to_str().unwrap();
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code: String = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            let named = paths.captures_iter(&code).flat_map(|path| words(&path[1]));
            let used =
                named.map(|name| homes.get(&name).cloned().unwrap_or(name)).filter(|used| used != folder);
            imports.entry(folder.to_owned()).or_default().extend(used);
        }
    }
    imports
}
