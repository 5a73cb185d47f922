//! The flags that several commands share, and how they become a policy and a log.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deciding::partition::Partition;
use groundrules::review::{FilledSheet, Reviewer};
use groundrules::{Database, Evaluation, Format, GroupBy, Input, Options, Policy, Settings};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use strum::VariantArray;
use words::counted;

use super::keeping::is_sheet;
use super::{Failure, output};

/// A smaller log is judged before a progress bar could be read.
const LARGE_LOG: u64 = 16 << 20;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct PolicyArgs {
    /// A rule file, or the name of a pack [default: as the settings say, or std.grounded]
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// A CSV, TSV or JSONL table named after its relation, or a folder of them (repeatable)
    #[arg(long, value_name = "PATH")]
    pub facts: Vec<PathBuf>,
    /// How many rows the rules may derive, on top of those that the input's size allows
    #[arg(long, value_name = "N")]
    pub max_rows: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct LogArgs {
    /// The format of the logs [default: detected]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>())]
    pub from: Option<Format>,
    /// A folder with the sources: PDF, DOCX, XLSX, CSV, XML, HTML, mail, pictures or text
    #[arg(long, value_name = "DIR")]
    pub sources: Option<PathBuf>,
    /// Take each log for a model's record of this document, and look for its values there
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "sources"])]
    pub against: Option<PathBuf>,
    /// A TOML mapping, for replies and rows of your own shape
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// People's answers: a ledger, or a sheet that the report saved (repeatable). New ones go to the last ledger
    #[arg(long, value_name = "FILE")]
    pub answers: Vec<PathBuf>,
    /// Read scans and photos with the models in this folder
    #[cfg(feature = "ocr")]
    #[arg(long, value_name = "DIR")]
    pub ocr: Option<PathBuf>,
    /// The encoding of files that are not UTF-8, such as `gbk`
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Leave bad lines out, go on with the rest, and exit 3
    #[arg(long)]
    pub keep_going: bool,
    /// No flag: a command that audits sets it.
    #[arg(skip)]
    pub keeps_read_replies: bool,
}

/// All that a command needs to evaluate logs.
#[derive(Args)]
pub struct Shared {
    #[command(flatten)]
    pub policy: PolicyArgs,
    #[command(flatten)]
    pub log: LogArgs,
    #[command(flatten)]
    pub config: Config,
}

#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct Config {
    /// The project's settings [default: the nearest groundrules.toml]
    #[arg(long = "config", id = "config", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// A pipe can be read only once.
    #[arg(skip)]
    read: OnceCell<Settings>,
}

/// Parses a flag into an enum that knows nothing of the command line.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + std::str::FromStr<Err = strum::ParseError> + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into())).try_map(|name| name.parse())
}

/// Parses what an audit can set side by side.
pub fn prompt_or_model() -> impl TypedValueParser<Value = GroupBy> {
    PossibleValuesParser::new(["prompt", "model"]).try_map(|name| name.parse())
}

/// `-` is standard input.
pub fn input(path: impl AsRef<Path>) -> Input {
    if path.as_ref() == Path::new("-") { Input::Stdin } else { Input::path(path.as_ref()) }
}

pub fn inputs(paths: &[PathBuf]) -> Vec<Input> {
    paths.iter().map(input).collect()
}

impl Config {
    pub fn read(&self) -> Result<Settings, Failure> {
        let read = || self.file.as_deref().map_or_else(Settings::find, Settings::read);
        let settings = self.read.get().cloned().map_or_else(read, Ok)?;
        Ok(self.read.get_or_init(|| settings).clone())
    }
}

impl PolicyArgs {
    /// The rules and tables of the settings, where no flag names others in their place.
    pub fn load(&self, settings: &Settings, options: &Options) -> Result<Policy, Failure> {
        let policy = Policy::load(self.rules(settings))?;
        let policy = self.facts.iter().try_fold(policy, |it, path| it.with_encoded_facts(path, options))?;
        Ok(policy.with_default_facts(&settings.facts, options)?)
    }

    /// The same for a command that judges, which tells of the rules' warnings in short.
    pub fn load_to_judge(&self, settings: &Settings, options: &Options) -> Result<Policy, Failure> {
        let policy = self.load(settings, options)?;
        policy.hidden_names().iter().for_each(output::warning);
        if let count @ 1.. = policy.warnings().len() {
            let (count, rules) = (counted(count, "warning"), output::shell_word(self.rules(settings)));
            output::warning(format!("the rules have {count}; `groundrules check {rules}` shows more"));
        }
        Ok(policy)
    }

    pub fn rules<'a>(&'a self, settings: &'a Settings) -> &'a Path {
        self.rules.as_deref().or(settings.rules.as_deref()).unwrap_or(Path::new(Policy::STANDARD))
    }
}

impl LogArgs {
    pub fn options(&self, settings: &Settings) -> Result<Options, Failure> {
        let options = Options::default().keep_going(self.keep_going).keep_replies(self.keeps_read_replies);
        let options = options.on_scanned_page(page_counter());
        let options = self.from.into_iter().fold(options, Options::format);
        let sources = self.sources.as_ref().or(settings.sources.as_ref().filter(|_| self.against.is_none()));
        let options = sources.into_iter().fold(options, Options::sources);
        let options = self.against.iter().fold(options, Options::against);
        let options = self
            .answers
            .iter()
            .filter(|path| !is_sheet(path) && path.exists())
            .fold(options, Options::answers);
        let options = self.map.as_ref().or(settings.map.as_ref()).into_iter().fold(options, Options::map);
        #[cfg(feature = "ocr")]
        let options =
            self.ocr.as_ref().or(settings.ocr.as_ref()).into_iter().try_fold(options, Options::ocr)?;
        Ok(self.encoding.as_deref().into_iter().try_fold(options, Options::encoding)?)
    }

    /// For a command that cannot count a sheet in, and must not pass over it.
    pub fn refuse_sheets(&self) -> Result<(), Failure> {
        let refusal = |sheet| {
            format!(
                "`{}` is a sheet; record it in a ledger with `groundrules answer` first",
                output::shell_word(sheet)
            )
        };
        self.answers
            .iter()
            .find(|path| is_sheet(path))
            .map_or(Ok(()), |sheet| Err(Failure::new(refusal(sheet))))
    }

    /// The one that new answers go to.
    pub fn ledger(&self) -> Option<&PathBuf> {
        self.answers.iter().rfind(|path| !is_sheet(path))
    }

    pub fn flags(&self) -> String {
        let mut flags = String::from_iter(self.from.map(|format| flag("from", <&str>::from(format))));
        flags.extend(self.sources.iter().map(|path| flag("sources", path)));
        flags.extend(self.against.iter().map(|path| flag("against", path)));
        flags.extend(self.map.iter().map(|path| flag("map", path)));
        flags.extend(self.answers.iter().map(|path| flag("answers", path)));
        #[cfg(feature = "ocr")]
        flags.extend(self.ocr.iter().map(|path| flag("ocr", path)));
        flags.extend(self.encoding.iter().map(|name| flag("encoding", name)));
        flags.extend(self.keep_going.then_some(" --keep-going"));
        flags
    }
}

impl Shared {
    /// Those that no flag overrides.
    pub fn settings(&self) -> Result<Settings, Failure> {
        let (mut settings, Self { policy, log, .. }) = (self.config.read()?, self);
        settings.rules.take_if(|_| policy.rules.is_some());
        settings.sources.take_if(|_| log.sources.is_some() || log.against.is_some());
        settings.map.take_if(|_| log.map.is_some());
        Ok(settings)
    }

    pub fn options(&self) -> Result<Options, Failure> {
        Ok(self.policy.max_rows.into_iter().fold(self.log.options(&self.config.read()?)?, Options::max_rows))
    }

    pub fn policy(&self) -> Result<Policy, Failure> {
        self.policy.load_to_judge(&self.config.read()?, &self.options()?)
    }

    pub fn rules(&self) -> Result<PathBuf, Failure> {
        Ok(self.policy.rules(&self.config.read()?).to_owned())
    }

    /// Reads the rules, the tables and the logs, and judges every claim. Warnings are printed.
    pub fn judge(&self, logs: &[PathBuf]) -> Result<Evaluation, Failure> {
        let evaluation = self.with_database(logs, Database::judge)?;
        evaluation.warnings().iter().for_each(output::warning);
        Ok(evaluation)
    }

    /// Reads the rules, the tables and the logs, and shows progress until `work` is done.
    pub fn with_database<T>(
        &self,
        logs: &[PathBuf],
        work: impl FnOnce(Database) -> Result<T, groundrules::Error>,
    ) -> Result<T, Failure> {
        let (database, _bar) = self.read(logs, Policy::open)?;
        Ok(work(self.with_sheets(database)?)?)
    }

    /// The same, for judging a part at a time.
    pub fn partition(&self, logs: &[PathBuf]) -> Result<(Partition, ProgressBar), Failure> {
        if !self.log.answers.iter().any(|path| is_sheet(path)) {
            return self.read(logs, Partition::open);
        }
        // A sheet names its questions by hash, and only the verdicts of the whole log tell which they are.
        let (database, bar) = self.read(logs, Policy::open)?;
        Ok((self.with_sheets(database)?.into(), bar))
    }

    /// The bar goes on until it is dropped.
    fn read<T>(
        &self,
        logs: &[PathBuf],
        open: impl FnOnce(Policy, &[Input], &Options) -> Result<T, groundrules::Error>,
    ) -> Result<(T, ProgressBar), Failure> {
        let (options, policy) = (self.options()?, self.policy()?);
        self.warn_of_other_projects(logs)?;
        let bar =
            progress_bar(logs.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum());
        let shown = bar.clone();
        let opened = open(policy, &inputs(logs), &options.on_progress(move |bytes| shown.inc(bytes)))?;
        bar.set_message("judging");
        // A ledger is made with its first answer, so one that is not there yet is no error.
        for path in self.log.answers.iter().filter(|path| !is_sheet(path) && !path.exists()) {
            output::warning(format!("there is no `{}` yet, so none of its answers count", path.display()));
        }
        Ok((opened, bar))
    }

    fn with_sheets(&self, mut database: Database) -> Result<Database, Failure> {
        for path in self.log.answers.iter().filter(|path| is_sheet(path)) {
            let (sheet, name) =
                (FilledSheet::read(&input(path), &self.options()?)?, path.display().to_string());
            let (evaluation, warnings) = sheet.count_in(database.judge()?, Reviewer::named(&name)?)?;
            warnings.iter().for_each(output::warning);
            database = evaluation.database().clone();
        }
        Ok(database)
    }

    /// The flags as they were given, each after a space, for a command to type next.
    pub fn flags(&self) -> String {
        self.policy_flags() + &self.log.flags()
    }

    /// Those of them that a log of our own still needs.
    pub fn policy_flags(&self) -> String {
        let PolicyArgs { rules, facts, max_rows } = &self.policy;
        let mut flags = String::from_iter(self.config.file.iter().map(|path| flag("config", path)));
        flags.extend(rules.iter().map(|path| flag("rules", path)));
        flags.extend(facts.iter().map(|path| flag("facts", path)));
        flags.extend(max_rows.map(|rows| flag("max-rows", rows.to_string())));
        flags
    }

    /// The default rules accept more than a project's, so a log's own project must not be passed over in silence.
    fn warn_of_other_projects(&self, logs: &[PathBuf]) -> Result<(), Failure> {
        if self.policy.rules.is_none() && self.config.file.is_none() && self.config.read()?.rules.is_none() {
            let real = Vec::from_iter(logs.iter().filter_map(|log| log.canonicalize().ok()));
            let mut files =
                real.iter().flat_map(|log| log.ancestors().skip(1)).map(|it| it.join(Settings::FILE));
            let mut seen = HashSet::new();
            let may_name_rules = |file: &PathBuf| !Settings::read(file).is_ok_and(|it| it.rules.is_none());
            if let Some(file) =
                files.find(|file| seen.insert(file.clone()) && file.is_file() && may_name_rules(file))
            {
                output::warning(format!(
                    "the rules are {}; for those of the log's project, add{}",
                    Policy::STANDARD,
                    flag("config", file)
                ));
            }
        }
        Ok(())
    }
}

fn flag(name: &str, value: impl AsRef<Path>) -> String {
    format!(" --{name} {}", output::shell_word(value))
}

/// It draws only on a terminal, and clears itself when dropped.
fn progress_bar(bytes: u64) -> ProgressBar {
    match ProgressStyle::with_template("{spinner} {msg} {wide_bar} {bytes}/{total_bytes}") {
        Ok(style) if bytes >= LARGE_LOG => {
            let bar = ProgressBar::new(bytes).with_style(style).with_message("reading");
            bar.enable_steady_tick(std::time::Duration::from_millis(150));
            bar.with_finish(ProgressFinish::AndClear)
        }
        _ => ProgressBar::hidden(),
    }
}

/// It draws only on a terminal, from the first page on, and clears itself when dropped.
fn page_counter() -> impl Fn() + Send + Sync {
    let style =
        ProgressStyle::with_template("reading scans: page {pos}").unwrap_or(ProgressStyle::default_spinner());
    let counter =
        LazyLock::new(|| ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear));
    move || counter.inc(1)
}
