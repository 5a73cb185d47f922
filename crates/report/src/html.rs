//! Fills the templates, which escape all that they are given, and puts the styles and scripts in the page.

use data_encoding::BASE64;
use deciding::{Error, ErrorKind};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use sha2::{Digest, Sha256};
use words::{grouped, printable, shortened};

use crate::Contents;
use crate::omissions::MOST_CHARACTERS;

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!($folder, "/", $name)))),+]
    };
}

type Files = &'static [(&'static str, &'static str)];

const TEMPLATES: Files = files!("templates":
    "page.html", "overview.html", "chart.html", "bar.html", "review.html", "claims.html", "sources.html", "questions.html",
    "problems.html", "audit.html");
const STYLES: Files = files!("styles":
    "theme.css", "page.css", "controls.css", "overview.css", "tables.css", "evidence.css", "panel.css",
    "questions.css", "review.css", "paper.css", "records.css");
/// They become one module, so each may use what those before it declare.
const SCRIPTS: Files = files!("scripts":
    "data.js", "dom.js", "search.js", "address.js", "pager.js", "store.js", "server.js", "evidence.js", "proof.js",
    "paper.js", "pages.js", "flow.js", "records.js", "correction.js", "panel.js", "review.js", "claims.js", "marks.js",
    "sources.js", "questions.js", "sheet.js", "saving.js", "sample.js", "main.js");

impl Contents {
    /// The whole page.
    pub fn html(&self) -> Result<String, Error> {
        self.render()
            .map_err(|error| Error::new(ErrorKind::Output, format!("cannot make the report: {error}")))
    }

    fn render(&self) -> Result<String, minijinja::Error> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        templates.add_filter("plain", |text: &str| printable(&shortened(text, MOST_CHARACTERS)).into_owned());
        templates.add_filter("grouped", grouped);
        TEMPLATES.iter().try_for_each(|(name, text)| templates.add_template(name, text))?;
        templates.get_template("page.html")?.render(context! {
            report => Value::from(Serde(self)),
            data => Value::from(Serde(&self.data)),
            style => inline(STYLES),
            script => inline(SCRIPTS),
            version => env!("CARGO_PKG_VERSION"),
        })
    }
}

/// The files as one text, and the hash by which the page's security policy allows that text alone.
fn inline(files: Files) -> Value {
    // A browser hashes the text with its line ends made `\n`.
    let text: String =
        files.iter().flat_map(|(_, text)| text.lines()).flat_map(|line| [line, "\n"]).collect();
    context! { hash => BASE64.encode(&Sha256::digest(&text)), text => Value::from_safe_string(text) }
}
