//! Writes results without harming what is there, or whoever opens them.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Error;
use crate::leftovers::{Leftover, Listed};

/// A file that is written beside its place and renamed, so that an existing one stays whole on any failure.
pub struct Draft {
    pub out: BufWriter<File>,
    path: PathBuf,
    /// Where it is, and where it goes. A device or a pipe must be written to, and has neither.
    renaming: Option<(TempPath, PathBuf, Listed)>,
}

impl Draft {
    pub fn of(path: &Path) -> Result<Self, Error> {
        Self::open(path).map_err(|cause| Error::unwritten(path, &cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let draft = |file, renaming| Self {
            out: BufWriter::with_capacity(1 << 16, file),
            path: path.into(),
            renaming,
        };
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(draft(File::options().write(true).open(path)?, None));
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let create =
            || tempfile::Builder::new().prefix(".groundrules-").make_in(folder, |it| File::create_new(it));
        let (file, listed) = Leftover::of(create, |file| Leftover::Path(file.path().into()))?;
        let (file, place) = file.into_parts();
        existing.into_iter().try_for_each(|found| file.set_permissions(found.permissions()))?;
        Ok(draft(file, Some((place, target, listed))))
    }

    /// Puts it in its place, if all was `written`.
    pub fn keep(mut self, written: io::Result<()>) -> Result<(), Error> {
        let rename = |(place, target, _listed): (TempPath, _, _)| {
            place.persist(target).map_err(|failure| failure.error)
        };
        let kept =
            written.and_then(|()| self.out.flush()).and_then(|()| self.renaming.map_or(Ok(()), rename));
        kept.map_err(|cause| Error::unwritten(&self.path, &cause))
    }

    pub fn fill(
        mut self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<(), Error> {
        let written = write(&mut self.out);
        self.keep(written)
    }
}

/// A cell without the `'` that kept a spreadsheet from taking it for a formula.
pub fn unmarked(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| spreadsheet_safe(text) == cell).unwrap_or(cell)
}

/// A CSV cell that a spreadsheet shows as text: what could start a formula gets a `'` in front.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_negative_number = text.strip_prefix('-').is_some_and(|rest| rest.splitn(2, '.').all(is_digits));
    let starts_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if starts_formula && !is_negative_number { format!("'{text}").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        Draft::of(&path).unwrap().fill(|out| out.write_all(b"old")).unwrap();
        let failed =
            Draft::of(&path).unwrap().fill(|out| out.write_all(b"new").and(Err(io::Error::other("full"))));
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, plain) = (folder.path().join("ours"), folder.path().join("plain"));
        Draft::of(&ours).unwrap().fill(|_| Ok(())).unwrap();
        fs::write(&plain, "").unwrap();
        assert_eq!(fs::metadata(ours).unwrap().permissions(), fs::metadata(plain).unwrap().permissions());
    }

    #[test]
    fn only_what_could_be_a_formula_is_marked() {
        for text in ["=1+1", "+1", "-1+1", "@SUM(A1)", " =A1", "\tx", "-", "-1.", "＝1"] {
            assert_eq!(spreadsheet_safe(text), format!("'{text}"));
        }
        for text in ["", "plain", "-5", "-0.25", "a=b"] {
            assert_eq!(spreadsheet_safe(text), text);
        }
    }
}
