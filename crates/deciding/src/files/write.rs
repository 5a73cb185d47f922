//! Writes results without harming what is there, or whoever opens them.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Error;
use crate::leftovers::Leftover;

/// Writes a file beside `path` and renames it, so that an existing file stays whole on any failure.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<(), Error> {
    replace(path, write).map_err(|cause| Error::unwritten(path, &cause))
}

fn replace(path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush()
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fill(&File::options().write(true).open(path)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    let create = |draft: &Path| File::create_new(draft);
    let draft = || tempfile::Builder::new().prefix(".groundrules-").make_in(folder, create);
    let (draft, _listed) = Leftover::of(draft, |draft| Leftover::Path(draft.path().into()))?;
    if let Some(found) = existing {
        draft.as_file().set_permissions(found.permissions())?;
    }
    fill(draft.as_file())?;
    draft.persist(&target).map(drop).map_err(|failure| failure.error)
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
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, |out| out.write_all(b"new").and(Err(io::Error::other("full"))));
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, plain) = (folder.path().join("ours"), folder.path().join("plain"));
        write_atomically(&ours, |_| Ok(())).unwrap();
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
