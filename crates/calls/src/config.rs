//! Reads `groundrules.toml`, the only file in which a tool is set.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use deciding::Error;
use deciding::files::Json;
use deciding::settings::{Settings, read_toml};
use serde::{Deserialize, Serialize};
use words::nearest;

use crate::endpoint::{Endpoint, chat_url};
use crate::function::Function;

const DEFAULT_SECONDS: f64 = 120.0;
const MOST_SECONDS: f64 = 86_400.0;
const DEFAULT_RETRIES: u32 = 3;
const MOST_RETRIES: u32 = 10;

pub struct Tools {
    path: PathBuf,
    tools: BTreeMap<String, Tool>,
}

pub struct Tool {
    pub name: String,
    /// All that can change a reply. It goes into each request and its id.
    pub settings: Json<'static>,
    pub timeout: Duration,
    pub way: Way,
}

pub enum Way {
    Command { arguments: Vec<String>, folder: PathBuf },
    Endpoint(Endpoint),
    Function(Function),
}

/// Its other keys are the [`Settings`].
#[derive(Default, Deserialize)]
struct File {
    #[serde(default)]
    tools: BTreeMap<String, Written>,
}

/// What is not serialized is no part of a request's id, so changing it asks nothing again.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Written {
    command: Option<Vec<String>>,
    url: Option<String>,
    model: Option<String>,
    system: Option<String>,
    template: Option<String>,
    parameters: Option<serde_json::Map<String, serde_json::Value>>,
    version: Option<String>,
    #[serde(skip_serializing)]
    api_key_env: Option<String>,
    #[serde(skip_serializing)]
    api_key_header: Option<String>,
    #[serde(skip_serializing)]
    timeout: Option<f64>,
    #[serde(skip_serializing)]
    retries: Option<u32>,
}

impl Tools {
    /// Without a path, it is the file in the working folder, which need not be there.
    pub fn load(given: Option<&Path>) -> Result<Self, Error> {
        let path = given.unwrap_or(Path::new(Settings::FILE));
        let (name, folder) = (path.display(), path.parent().unwrap_or(path));
        let file: File = if given.is_some() || path.exists() { read_toml(path)? } else { File::default() };
        let checked = |(tool, written): (String, Written)| match written.checked(&tool, folder) {
            Ok(checked) => Ok((tool, checked)),
            Err(cause) => Err(Error::input(format!("{name}: in the tool `{tool}`, {cause}"))),
        };
        Ok(Self {
            path: path.to_owned(),
            tools: file.tools.into_iter().map(checked).collect::<Result<_, _>>()?,
        })
    }

    /// A function takes the place of the file's tool of its name.
    pub fn with(mut self, functions: &BTreeMap<String, Function>) -> Self {
        for (name, function) in functions {
            let (settings, way) = (function.settings(), Way::Function(function.clone()));
            self.tools
                .insert(name.clone(), Tool { name: name.clone(), settings, timeout: Duration::MAX, way });
        }
        self
    }

    pub fn find(&self, name: &str) -> Result<&Tool, String> {
        self.tools.get(name).ok_or_else(|| {
            let hint = match nearest(name, self.tools.keys().map(String::as_str)) {
                Some(near) => format!("it has `{near}`"),
                None => format!("add `[tools.{name}]` with a `command`, or a `url` and a `model`, or name another file with `--config`"),
            };
            format!("`{}` sets no tool `{name}`; {hint}", self.path.display())
        })
    }

    /// Every endpoint's key, since a command inherits them all.
    pub fn secrets(&self) -> Vec<String> {
        let key = |tool: &Tool| match &tool.way {
            Way::Endpoint(endpoint) => endpoint.key().ok().flatten(),
            Way::Command { .. } | Way::Function(_) => None,
        };
        self.tools.values().filter_map(key).collect()
    }
}

impl Written {
    fn checked(self, name: &str, folder: &Path) -> Result<Tool, String> {
        let seconds = self.timeout.unwrap_or(DEFAULT_SECONDS);
        if !(0.001..=MOST_SECONDS).contains(&seconds) {
            return Err(format!("`timeout` is in seconds, more than 0 and at most {MOST_SECONDS}"));
        }
        let written = serde_json::to_string(&self).map_err(|error| error.to_string())?;
        let all = Json::parse(&written).map_err(|error| error.to_string())?;
        let settings = Json::object(all.members().iter().map(|(name, value)| (&**name, value.borrowed())));
        let way = match (&self.command, &self.url) {
            (Some(arguments), None) => self.command(arguments, folder)?,
            (None, Some(url)) => self.endpoint(url, &settings)?,
            _ => return Err("there must be either a `command` or a `url`".into()),
        };
        Ok(Tool {
            name: name.to_owned(),
            settings: settings.owned(),
            timeout: Duration::from_secs_f64(seconds),
            way,
        })
    }

    fn command(&self, arguments: &[String], folder: &Path) -> Result<Way, String> {
        let for_endpoints = [
            ("system", self.system.is_some()),
            ("template", self.template.is_some()),
            ("parameters", self.parameters.is_some()),
            ("api_key_env", self.api_key_env.is_some()),
            ("api_key_header", self.api_key_header.is_some()),
            ("retries", self.retries.is_some()),
        ];
        match for_endpoints.iter().find(|(_, is_set)| *is_set) {
            Some((name, _)) => Err(format!("`{name}` goes with a `url`, not with a `command`")),
            None if arguments.is_empty() => Err("`command` is empty".into()),
            None => Ok(Way::Command { arguments: arguments.to_vec(), folder: folder.to_owned() }),
        }
    }

    fn endpoint(&self, url: &str, settings: &Json) -> Result<Way, String> {
        let is_name = |name: &String| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let parameters = settings.get("parameters");
        if self.model.is_none() {
            return Err("a `url` needs a `model`".into());
        } else if !self.api_key_env.iter().all(is_name) {
            return Err("`api_key_env` is the name of an environment variable, never the key itself".into());
        } else if self.api_key_header.is_some() && self.api_key_env.is_none() {
            return Err("`api_key_header` needs an `api_key_env`".into());
        } else if self.retries > Some(MOST_RETRIES) {
            return Err(format!("`retries` is at most {MOST_RETRIES}"));
        } else if let Some(name) =
            ["model", "messages", "stream", "n"].iter().find(|name| parameters.has(name))
        {
            return Err(format!("`parameters` cannot set `{name}`"));
        }
        let retries = self.retries.unwrap_or(DEFAULT_RETRIES);
        let header = self.api_key_header.as_deref().unwrap_or("authorization").parse();
        let header = header.map_err(|_| "`api_key_header` is the name of a header, such as `api-key`")?;
        Ok(Way::Endpoint(Endpoint::new(chat_url(url)?, self.api_key_env.clone(), header, retries)))
    }
}
