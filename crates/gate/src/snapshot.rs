//! A checkout at one moment, with the submodules and other repositories inside it, and its diff.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;

use data_encoding::HEXLOWER;
use deciding::Error;
use deciding::limits::{DIFF_BYTES, MIB};
use sha2::{Digest, Sha256};

use crate::checkout::{Checkout, Records};
use crate::git::{as_path, as_text, scratch_error};
use crate::stage::{Stage, Tree, Work};

/// Each file's mode and content, by its name from the checkout's root.
type Files = BTreeMap<Vec<u8>, String>;

#[derive(Default)]
pub struct Snapshot {
    /// The id of each repository's tree, the checkout's own first.
    trees: Vec<(Vec<u8>, String)>,
    files: Files,
    /// What a sparse checkout or an exclude file keeps from the tests or from the diff.
    pub hidden: Vec<String>,
}

/// How a snapshot differs from the base.
#[derive(Default)]
pub struct Diff {
    base: Files,
    text: Vec<u8>,
    /// Why the text is not whole.
    fault: Option<String>,
}

impl Snapshot {
    pub fn take(checkout: &Checkout, records: &Records) -> Result<Self, Error> {
        let mut snapshot = Self::default();
        snapshot.add(&checkout.root, &[], None, records, None)?;
        Ok(snapshot)
    }

    /// The diff is made from the snapshot, so it is of that very revision.
    pub fn take_with_diff(checkout: &Checkout, records: &Records) -> Result<(Self, Diff), Error> {
        let (mut snapshot, mut diff) = (Self::default(), Diff::default());
        snapshot.add(&checkout.root, &[], Some(&checkout.base), records, Some(&mut diff))?;
        Ok((snapshot, diff))
    }

    /// The id of the tree that committing everything would give, or a hash of several repositories' ids.
    pub fn revision(&self) -> String {
        match self.trees.as_slice() {
            [(_, only)] => only.clone(),
            trees => {
                let parts = trees.iter().flat_map(|(prefix, id)| [prefix, id.as_bytes(), b"\0"]);
                HEXLOWER.encode(&parts.fold(Sha256::new(), Digest::chain_update).finalize())
            }
        }
    }

    pub fn changed_since(&self, earlier: &Self) -> Vec<String> {
        differing(&earlier.files, &self.files)
    }

    fn add(
        &mut self,
        folder: &Path,
        prefix: &[u8],
        commit: Option<&str>,
        records: &Records,
        mut diff: Option<&mut Diff>,
    ) -> Result<(), Error> {
        let stage = Stage::new(folder, records)?;
        let Work { tree: work, nested, hidden } = stage.work()?;
        self.hidden.extend(hidden.iter().map(|name| as_text(&[prefix, name].concat())));
        let base = diff.as_deref_mut().map(|diff| diff.add(&stage, prefix, commit, &work)).transpose()?;
        self.files.extend(prefixed(prefix, &work));
        self.trees.push((prefix.to_vec(), work.id));
        for name in nested {
            let commit = base.as_ref().and_then(|base| base.submodule(&name));
            let (folder, prefix) = (folder.join(as_path(&name)), [prefix, &name, b"/"].concat());
            self.add(&folder, &prefix, commit, records, diff.as_deref_mut())?;
        }
        Ok(())
    }
}

impl Diff {
    /// All of it, or why that cannot be had. A reviewer must never judge a part for the whole.
    pub fn text(&self) -> Result<String, &str> {
        self.fault.as_deref().map_or_else(|| Ok(as_text(&self.text)), Err)
    }

    pub fn changed(&self, snapshot: &Snapshot) -> Vec<String> {
        differing(&self.base, &snapshot.files)
    }

    /// Adds one repository's changes, and gives its base.
    fn add(
        &mut self,
        stage: &Stage,
        prefix: &[u8],
        commit: Option<&str>,
        work: &Tree,
    ) -> Result<Tree, Error> {
        let base = stage.base(commit)?;
        self.base.extend(prefixed(prefix, &base));
        if base.id != work.id && self.fault.is_none() {
            self.fault =
                self.add_text(stage, prefix, [&base.id, &work.id]).err().map(|error| error.to_string());
        }
        Ok(base)
    }

    fn add_text(&mut self, stage: &Stage, prefix: &[u8], trees: [&str; 2]) -> Result<(), Error> {
        let flag = |name: &str| OsString::from_iter([name.into(), as_path(prefix).into_os_string()]);
        let fixed =
            ["-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames", "--output=diff"];
        let mut arguments = Vec::from(fixed.map(OsString::from));
        arguments.extend([flag("--src-prefix=a/"), flag("--dst-prefix=b/")]);
        arguments.extend(trees.map(OsString::from));
        stage.bare().run(&arguments).map_err(|error| {
            Error::input(format!("{error}; in a partial clone, `git diff BASE` fetches the base's files"))
        })?;
        let file = stage.file("diff");
        if self.text.len() as u64 + file.metadata().map_err(scratch_error)?.len() > DIFF_BYTES as u64 {
            let limit = DIFF_BYTES / MIB;
            return Err(Error::input(format!(
                "the diff is past the limit of {limit} MiB; have git ignore what is generated"
            )));
        }
        self.text.extend(std::fs::read(file).map_err(scratch_error)?);
        Ok(())
    }
}

fn prefixed(prefix: &[u8], tree: &Tree) -> impl Iterator<Item = (Vec<u8>, String)> {
    tree.files.iter().map(move |(name, content)| ([prefix, name].concat(), content.clone()))
}

fn differing(these: &Files, those: &Files) -> Vec<String> {
    let names = these.keys().chain(those.keys()).filter(|&name| these.get(name) != those.get(name));
    names.collect::<BTreeSet<_>>().into_iter().map(|name| as_text(name)).collect()
}
