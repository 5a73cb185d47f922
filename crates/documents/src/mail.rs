//! Reads a mail as its program shows it: the usual headers, the body, and then each attachment on a page of its own.

use mailparse::{DispositionType, MailHeaderMap, ParsedMail};

use crate::limits::MAIL_PARTS;
use crate::map::Cause;
use crate::writer::Writer;
use crate::{Document, Error, Format, Ocr};

const SHOWN: [&str; 5] = ["From", "To", "Cc", "Date", "Subject"];
/// A picture with fewer bytes is a logo.
const SMALL_PICTURE: usize = 20_000;

/// A letter that was pasted with its `From:` has none of the headers that programs write, and stays a text.
pub fn is_mail(bytes: &[u8]) -> bool {
    let head = bytes[..bytes.len().min(1 << 16)].trim_ascii_start();
    let name = head.iter().take_while(|it| it.is_ascii_alphanumeric() || **it == b'-').count();
    let headers =
        (name > 0 && head.get(name) == Some(&b':')).then(|| mailparse::parse_headers(head).ok()).flatten();
    headers.is_some_and(|(headers, _)| {
        let has = |name: &str| headers.get_first_header(name).is_some();
        has("From") && ["MIME-Version", "Content-Type", "Content-Transfer-Encoding"].into_iter().any(has)
    })
}

pub fn read(bytes: &[u8], ocr: Option<&dyn Ocr>) -> Result<Document, Error> {
    let mut reader = Reader { writer: Writer::default(), parts: 0, ocr };
    reader.mail(bytes).map(|()| reader.writer.document)
}

struct Reader<'a> {
    writer: Writer,
    parts: usize,
    ocr: Option<&'a dyn Ocr>,
}

impl Reader<'_> {
    fn mail(&mut self, bytes: &[u8]) -> Result<(), Error> {
        // The parser follows parts inside parts to any depth.
        if memchr::memmem::find_iter(&bytes.to_ascii_lowercase(), b"multipart/").nth(MAIL_PARTS).is_some() {
            return Err(Error::TooManyParts);
        }
        let mail = mailparse::parse_mail(bytes.trim_ascii_start()).map_err(|_| Error::Broken)?;
        for (name, value) in SHOWN.iter().filter_map(|name| Some((name, mail.headers.get_first_value(name)?)))
        {
            self.writer.push(&format!("{name}: {}\n", value.replace(char::is_control, " ")));
        }
        self.part(&mail)
    }

    fn part(&mut self, part: &ParsedMail) -> Result<(), Error> {
        self.parts += 1;
        self.writer.check_size()?;
        match (&*part.ctype.mimetype, part.subparts.split_last()) {
            _ if self.parts > MAIL_PARTS => Err(Error::TooManyParts),
            // A program shows the last, and a model may have been given another.
            ("multipart/alternative", Some((shown, others))) => {
                self.part(shown)?;
                let start = self.writer.at();
                others.iter().try_for_each(|other| self.part(other)).map(|()| self.writer.doubt(start))
            }
            (_, Some(_)) => part.subparts.iter().try_for_each(|inner| self.part(inner)),
            (kind, None) => self.content(part, kind),
        }
    }

    fn content(&mut self, part: &ParsedMail, kind: &str) -> Result<(), Error> {
        let disposition = part.get_content_disposition();
        let name =
            disposition.params.get("filename").or(part.ctype.params.get("name")).map_or("", String::as_str);
        let is_attached = disposition.disposition == DispositionType::Attachment || !name.is_empty();
        let bytes = part.get_body_raw().map_err(|_| Error::Broken)?;
        if kind.starts_with("image/") && bytes.len() < SMALL_PICTURE || kind.ends_with("-signature") {
            return Ok(());
        }
        self.writer.push(&if is_attached {
            format!("\x0cAttachment: {}\n\n", name.replace(char::is_control, " "))
        } else {
            "\n".into()
        });
        match Format::of(&bytes) {
            Some(Format::Mail) => self.mail(&bytes)?,
            _ if kind == "message/rfc822" => self.mail(&bytes)?,
            format
                if kind.starts_with("image/") && (format != Some(Format::Picture) || self.ocr.is_none()) =>
            {
                self.writer.leave_unread(Cause::Picture);
            }
            Some(format) => match format.read_on(&bytes, false, self.ocr) {
                Ok(document) => self.writer.append(document),
                Err(Error::OtherModels) => return Err(Error::OtherModels),
                Err(_) => self.writer.leave_unread(Cause::UnreadPart),
            },
            None => {
                let declared = || part.get_body().ok().filter(|_| kind.starts_with("text/"));
                let is_declared = part.ctype.params.contains_key("charset");
                match String::from_utf8(bytes).ok().filter(|_| !is_declared).or_else(declared) {
                    Some(text) if kind == "text/html" => {
                        self.writer.append_text(format!("<html>{text}"), name)
                    }
                    Some(text) => self.writer.append_text(text, name),
                    None => self.writer.leave_unread(Cause::UnreadPart),
                }
            }
        }
        Ok(())
    }
}
