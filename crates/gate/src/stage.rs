//! Does what `git add --all` would, in an index and an object store of its own.
//!
//! The index starts with the user's entries but none of their flags or times, so git reads every file.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use deciding::Error;
use deciding::leftovers::{Leftover, Listed};
use tempfile::TempDir;

use crate::checkout::Records;
use crate::git::{Git, as_path, as_text, scratch_error};

/// Settings that would skip files, refuse them, or write beside the user's index.
const SETTINGS: &[&str] = &[
    "core.ignoreStat=false",
    "core.safecrlf=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "core.looseCompression=1",
    "index.sparse=false",
    "add.ignoreErrors=false",
];

/// The mode of a submodule's entry.
const SUBMODULE: &str = "160000 ";

/// So many fit on a command line.
const NAMES_AT_ONCE: usize = 200;

/// A tree object, with the mode and the object of each of its files by name.
pub struct Tree {
    pub id: String,
    pub files: BTreeMap<Vec<u8>, String>,
}

/// One repository's files as they are now.
pub struct Work {
    pub tree: Tree,
    /// The names of the repositories among them.
    pub nested: Vec<Vec<u8>>,
    /// What is in the tree but not on disk, or the reverse, for a cause that no diff shows.
    pub hidden: BTreeSet<Vec<u8>>,
}

/// One repository's place for new objects. It is a bare repository that can also read the user's.
pub struct Stage<'a> {
    folder: &'a Path,
    records: &'a Records,
    scratch: TempDir,
    _listed: Listed,
}

impl<'a> Stage<'a> {
    pub fn new(folder: &'a Path, records: &'a Records) -> Result<Self, Error> {
        let user = Git::in_folder(folder);
        let scratch = || std::env::temp_dir().canonicalize().and_then(tempfile::tempdir_in);
        let (scratch, _listed) =
            Leftover::of(scratch, |scratch| Leftover::Path(scratch.path().into())).map_err(scratch_error)?;
        let stage = Self { folder, records, scratch, _listed };
        let format = user.line(&["rev-parse", "--show-object-format"])?;
        stage.bare().run(&[
            "init",
            "--quiet",
            "--bare",
            "--template=",
            &format!("--object-format={format}"),
        ])?;
        let objects = user.path(&["rev-parse", "--git-path", "objects"])?;
        let alternates = stage.scratch.path().join("objects/info/alternates");
        fs::write(alternates, objects.as_os_str().as_encoded_bytes()).map_err(scratch_error)?;
        Ok(stage)
    }

    /// Git without the checkout's settings and attributes, which could hide a change or reword it.
    pub fn bare(&self) -> Git {
        Git::in_folder(self.scratch.path()).without_settings().with("GIT_DIR", self.scratch.path())
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A commit's tree, or the empty one.
    pub fn base(&self, commit: Option<&str>) -> Result<Tree, Error> {
        let git = self.with_index("base-index");
        git.run(&["read-tree", commit.unwrap_or("--empty")])?;
        self.write(&git)
    }

    pub fn work(&self) -> Result<Work, Error> {
        let git = self.with_index("work-index");
        let left_out = self.copy_entries(&git)?;
        update(&git)?;
        let mut untracked = git.records(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        untracked.retain(|name| !self.is_record(name));
        // Git names a folder only if it is a repository of its own.
        let (mut nested, files): (Vec<_>, Vec<_>) =
            untracked.into_iter().partition(|name| name.ends_with(b"/"));
        nested.iter_mut().for_each(|name| _ = name.pop());
        git.feed(&["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], &files)?;
        let tree = self.write(&git)?;
        for name in tree.files.keys().filter(|name| tree.submodule(name).is_some()) {
            let folder = self.folder.join(as_path(name));
            if folder.join(".git").exists() {
                nested.push(name.clone());
            } else if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                let name = as_text(name);
                return Err(Error::input(format!(
                    "the submodule `{name}` is not checked out, but has files"
                )));
            }
        }
        nested.sort();
        // Only a `.gitignore` that is itself in the tree may keep a file from the reviewer.
        let listing =
            ["ls-files", "-z", "--others", "--exclude-per-directory=.gitignore", "--exclude=!.gitignore"];
        let mut excluded = git.records(&listing)?;
        excluded.retain(|name| {
            !self.is_record(name) && !nested.iter().any(|known| name.strip_suffix(b"/") == Some(known))
        });
        let is_absent = |folder: &[u8]| !self.folder.join(as_path(folder)).exists();
        let left_out = left_out.iter().map(|name| outermost(name, is_absent));
        let excluded = excluded.iter().map(|name| outermost(name, |folder| !tree.has_folder(folder)));
        Ok(Work { hidden: left_out.chain(excluded).map(Vec::from).collect(), tree, nested })
    }

    fn with_index(&self, index: &str) -> Git {
        let git = Git::in_folder(self.folder).with_settings(SETTINGS);
        git.with("GIT_INDEX_FILE", self.file(index)).with("GIT_OBJECT_DIRECTORY", self.file("objects"))
    }

    /// What a sparse checkout leaves out is not deleted. Gives its names.
    fn copy_entries(&self, git: &Git) -> Result<Vec<Vec<u8>>, Error> {
        let user = Git::in_folder(self.folder);
        let tagged = user.records(&["ls-files", "-z", "--stage", "-t"])?;
        let entries: Vec<&[u8]> = tagged.iter().filter_map(|entry| entry.get(2..)).collect();
        git.feed(&["update-index", "-z", "--index-info"], &entries)?;
        let is_sparse =
            user.line(&["config", "--type=bool", "--default=false", "core.sparseCheckout"])? == "true";
        let skipped = tagged.iter().filter(|entry| is_sparse && entry.starts_with(b"S"));
        let mut absent: Vec<Vec<u8>> = skipped.map(|entry| split_entry(entry).1.to_vec()).collect();
        absent.retain(|name| self.folder.join(as_path(name)).symlink_metadata().is_err());
        git.feed(&["update-index", "--skip-worktree", "-z", "--stdin"], &absent)?;
        Ok(absent)
    }

    /// The index as a tree, without the gate's records.
    fn write(&self, git: &Git) -> Result<Tree, Error> {
        let entries = git.records(&["ls-files", "-z", "--stage"])?;
        let entries = entries.iter().map(|entry| split_entry(entry));
        let (records, files): (Vec<_>, Vec<_>) = entries.partition(|(_, name)| self.is_record(name));
        let records: Vec<&[u8]> = records.into_iter().map(|(_, name)| name).collect();
        git.feed(&["update-index", "--force-remove", "-z", "--stdin"], &records)?;
        let files = files.into_iter().map(|(content, name)| (name.to_vec(), as_text(content))).collect();
        // A partial clone lacks the contents of files that it never needed.
        Ok(Tree { id: git.line(&["write-tree", "--missing-ok"])?, files })
    }

    /// The folder for temporary files may be inside the checkout.
    fn is_record(&self, name: &[u8]) -> bool {
        let file = self.folder.join(as_path(name));
        self.records.has(&file) || file.starts_with(self.scratch.path())
    }
}

impl Tree {
    /// The commit of the submodule of this name.
    pub fn submodule(&self, name: &[u8]) -> Option<&str> {
        self.files.get(name)?.strip_prefix(SUBMODULE)?.split(' ').next()
    }

    /// `folder` ends with a slash.
    fn has_folder(&self, folder: &[u8]) -> bool {
        self.files.range(folder.to_vec()..).next().is_some_and(|(name, _)| name.starts_with(folder))
    }
}

/// Brings the index up to date. A file whose bytes are still those of its entry has not changed, though
/// an attribute such as `text` would now have git store it otherwise.
fn update(git: &Git) -> Result<(), Error> {
    let before = git.records(&["ls-files", "-z", "--stage"])?;
    git.run(&["add", "--update"])?;
    let after = git.records(&["ls-files", "-z", "--stage"])?;
    let after: BTreeMap<_, _> =
        after.iter().map(|entry| split_entry(entry)).map(|(content, name)| (name, content)).collect();
    let is_rewritten = |entry: &&Vec<u8>| {
        let (old, name) = split_entry(entry);
        let (mode, is_merged) = (&old[..SUBMODULE.len()], old.ends_with(b" 0"));
        is_merged
            && mode.starts_with(b"100")
            && after.get(name).is_some_and(|new| *new != old && new.starts_with(mode))
    };
    for entries in before.iter().filter(is_rewritten).collect::<Vec<_>>().chunks(NAMES_AT_ONCE) {
        let names = entries.iter().map(|entry| as_path(split_entry(entry).1).into_os_string());
        let flags = ["hash-object", "--no-filters", "--"].map(OsString::from);
        let objects = git.run(&flags.into_iter().chain(names).collect::<Vec<_>>())?;
        let pairs = entries.iter().zip(objects.split(|&byte| byte == b'\n'));
        let untouched = pairs.filter(|(entry, object)| entry[SUBMODULE.len()..].starts_with(object));
        git.feed(
            &["update-index", "-z", "--index-info"],
            &untouched.map(|(entry, _)| entry).collect::<Vec<_>>(),
        )?;
    }
    Ok(())
}

/// The first folder on the way to a file that is so as a whole, with its slash; or else the file.
fn outermost(name: &[u8], is_so: impl Fn(&[u8]) -> bool) -> &[u8] {
    memchr::memchr_iter(b'/', name).map(|slash| &name[..=slash]).find(|folder| is_so(folder)).unwrap_or(name)
}

/// `MODE OBJECT STAGE`, and the name after the tab.
fn split_entry(entry: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(b'\t', entry).map_or((entry, &[]), |tab| (&entry[..tab], &entry[tab + 1..]))
}
