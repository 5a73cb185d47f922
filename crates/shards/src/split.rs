//! The first stage: sends each event to where all others with its id are.

use std::path::Path;

use data_encoding::HEXLOWER;
use deciding::Error;
use deciding::import::{self, Input, Piece, Tie};
use deciding::log::LogLine;

use crate::Plan;
use crate::row::{PART, Role, Row, claim_key, request_key};

impl Plan {
    /// `lines` are some of those of `file`, each with its number.
    pub fn split(&self, file: &str, lines: &[(u64, impl AsRef<[u8]>)]) -> Result<Vec<Row>, Error> {
        let (mut rows, mut text, mut numbers) = (Vec::new(), String::new(), Vec::<u64>::new());
        for (number, line) in lines {
            let Ok(line) = std::str::from_utf8(line.as_ref()) else {
                let place = format!("{file}:{number}");
                rows.push(Row { place, ..Row::new(Role::BadLine, "the text is not UTF-8") });
                continue;
            };
            // A cell of a table may hold JSON over several lines.
            numbers.extend(line.split('\n').map(|_| *number));
            text.extend([line, "\n"]);
        }
        // A source's `path` is relative to the log's folder.
        let name = Path::new(file).with_file_name(PART).to_string_lossy().into_owned();
        let unreadable = |cause: import::ReadError| Error::input(cause.to_string().replace(&name, file));
        let split = import::split(Input::text(&name, text)).map_err(unreadable)?;
        if split.has_batch {
            return Err(Error::input(format!(
                "{file}: a provider's requests and results are joined by name; turn them into a log with \
                 `groundrules import` first"
            )));
        }
        let place = |place: LogLine| format!("{file}:{}", numbers[place.line as usize - 1]);
        for Piece { tie, place: at, text } in split.pieces {
            self.send(tie, Row { place: place(at), ..Row::new(Role::Call, text) }, &mut rows);
        }
        let bad_lines = split.bad_lines.into_iter();
        rows.extend(bad_lines.map(|it| Row { place: place(it.place), ..Row::new(Role::BadLine, it.cause) }));
        let warnings = split.warnings.into_iter();
        rows.extend(
            warnings.map(|(at, warning)| Row::new(Role::Warning, format!("{}: {warning}", place(at)))),
        );
        let digests = Row::new(Role::Digests, HEXLOWER.encode(split.digests.as_flattened()));
        rows.push(Row { key: split.digests.len().to_string(), ..digests });
        Ok(rows)
    }

    fn send(&self, tie: Tie, row: Row, rows: &mut Vec<Row>) {
        let row = match tie {
            Tie::Source { id } => Row { role: Role::Source, group: self.group_of(id), ..row },
            Tie::Answer { digest, request } if request.is_empty() => {
                Row { group: self.group_of(digest), ..row }
            }
            Tie::Receipt { request } | Tie::Answer { request, .. } => {
                Row { group: self.group_of(request), ..row }
            }
            Tie::Request { id, retry_of } => {
                let key = request_key(&id);
                if !retry_of.is_empty() {
                    let group = self.group_of(&retry_of);
                    rows.push(Row { group, key: key.clone(), ..Row::new(Role::Retry, retry_of) });
                }
                Row { group: self.group_of(id), key, ..row }
            }
            Tie::Claim { id, request } => {
                let row = Row { group: self.group_of(stem(&id)), key: claim_key(&id), ..row };
                let group = self.group_of_claim(&id, &request);
                rows.extend((group != row.group).then(|| Row { role: Role::Copy, group, ..row.clone() }));
                row
            }
        };
        rows.push(row);
    }

    /// The group that can tell a claim's subject, and so sends it on.
    pub(super) fn group_of_claim(&self, id: &str, request: &str) -> u32 {
        self.group_of(if request.is_empty() { stem(id) } else { request })
    }
}

/// `r1` for `r1#0`, since the reply to that request may hold a claim with the same id.
fn stem(id: &str) -> &str {
    id.rsplit_once('#').map_or(id, |(request, _)| request)
}
