//! `jevhost.yaml`.

pub(crate) mod editing;
mod extending;
mod nesting;

use std::path::{Path, PathBuf};
use std::time::Duration;

use jevhost_core::{SitePattern, Trusted};
use regex::Regex;
use url::Url;

use self::nesting::Nesting;
use crate::grammar::files;
use crate::secrets::{self, Declared, Owner};
use crate::yaml::{Entry, Fields, Node};
use crate::{Error, PolicyEntry, PolicyOrigin, SecretSource, guards, headers, judge, policy_entry};

/// What the operator has set. Whatever is `None` was not given; a flag or the environment beats the rest.
#[derive(Debug, Clone, Default)]
pub struct Config {
    pub file: Option<PathBuf>,
    /// That file, and every other whose guards are in force.
    pub files: Vec<PathBuf>,
    /// As `--judge` takes it, with the path of `answers:FILE` resolved.
    pub judge: Option<String>,
    pub model: Option<String>,
    /// Each stands in for the environment variable of that name, from which a judge takes its key.
    pub judge_keys: Vec<(String, SecretSource)>,
    pub browser: Option<PathBuf>,
    pub browser_args: Vec<String>,
    pub cdp: Option<String>,
    pub cdp_headers: Vec<(String, HeaderValue)>,
    pub headed: bool,
    pub base_url: Option<Url>,
    pub workers: Option<usize>,
    pub retries: Option<u32>,
    pub bail: Option<u32>,
    pub max_requests: Option<u64>,
    /// `record`, `replay`, `heal` or `off`.
    pub lock: Option<String>,
    pub output: Option<PathBuf>,
    pub reports: Vec<Report>,
    pub pairs: Option<PathBuf>,
    pub decisions: Option<PathBuf>,
    pub judge_limits: JudgeLimits,
    pub policy_limits: PolicyLimits,
    pub allow: Option<Vec<SitePattern>>,
    pub redact: Vec<Regex>,
    /// If given, the only components that may load, by digest, with the most that each may be granted.
    pub trusted: Option<Trusted>,
    pub policies: Vec<PolicyEntry>,
    /// The one folder in which agents may read and write.
    pub mcp_folder: Option<PathBuf>,
    pub(crate) nesting: Nesting,
    pub(crate) secrets: Vec<Declared>,
    pub(crate) defaults: Option<Fields>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct JudgeLimits {
    pub options: Option<usize>,
    pub levels: Option<usize>,
    pub questions: Option<usize>,
    pub state_tokens: Option<usize>,
    pub request_tokens: Option<usize>,
    pub timeout: Option<Duration>,
    pub retries: Option<u32>,
}

#[derive(Debug, Clone)]
pub enum HeaderValue {
    Text(String),
    Secret(SecretSource),
}

/// Sizes are in bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PolicyLimits {
    pub memory: Option<usize>,
    pub time: Option<Duration>,
    pub reply_size: Option<usize>,
    pub import_calls: Option<usize>,
    pub import_bytes: Option<usize>,
    pub questions: Option<usize>,
    pub component_size: Option<usize>,
    pub compile_time: Option<Duration>,
    pub compile_memory: Option<usize>,
}

/// `KIND[:PATH]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub kind: ReportKind,
    pub path: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum ReportKind {
    Markdown,
    Json,
    Junit,
    Csv,
    Html,
}

impl std::str::FromStr for Report {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (kind, path) = text.split_once(':').unwrap_or((text, ""));
        let kinds = <ReportKind as strum::VariantNames>::VARIANTS.join(", ");
        let kind = kind.parse().map_err(|_| Error::new(format_args!("`{kind}` is no kind of report: use {kinds}")))?;
        Ok(Self { kind, path: Some(path).filter(|path| !path.is_empty()).map(PathBuf::from) })
    }
}

impl Config {
    pub const FILE_NAME: &str = "jevhost.yaml";

    /// Reads this file and those that it extends, and none above it.
    pub fn load(file: &Path) -> Result<Self, Error> {
        Self::read(file, &Node::load(file)?)
    }

    /// Reads a configuration's text as if it stood in `file`.
    pub fn parse(file: &Path, text: &str) -> Result<Self, Error> {
        Self::read(file, &Node::parse(file, text.to_owned())?)
    }

    /// The files that hold its secrets.
    pub fn secret_files(&self) -> impl Iterator<Item = PathBuf> {
        let in_headers = self.cdp_headers.iter().filter_map(|(_, value)| match value {
            HeaderValue::Secret(source) => Some(source),
            HeaderValue::Text(_) => None,
        });
        let others = in_headers.chain(self.judge_keys.iter().map(|(_, source)| source)).filter_map(SecretSource::file);
        self.secrets.iter().filter_map(Declared::file).chain(others)
    }

    fn from_fields(file: &Path, fields: &Fields) -> Result<Self, Error> {
        let policies = fields.read("policies", |list| policy_entry::policies(list, PolicyOrigin::Config))?;
        let patterns = |list: &Node| list.each(|pattern| pattern.regex(pattern.words()?));
        Ok(Self {
            file: Some(file.to_owned()),
            files: vec![file.to_owned()],
            judge: fields.read("judge", judge::read)?,
            model: fields.read("model", Node::string)?,
            browser: fields.read("browser", program)?,
            browser_args: fields.read("browser_args", |list| list.each(browser_flag))?.unwrap_or_default(),
            judge_keys: fields.read("judge_keys", judge_keys)?.unwrap_or_default(),
            cdp: fields.read("cdp", Node::string)?,
            cdp_headers: fields.read("cdp_headers", |map| headers::read(map, header_value))?.unwrap_or_default(),
            headed: fields.read("headed", Node::boolean)?.unwrap_or_default(),
            base_url: fields.read("base_url", |url| parse_origin(url.words()?).map_err(|error| url.error(error)))?,
            workers: fields.read("workers", |node| node.number(1..=256))?,
            retries: fields.read("retries", |node| node.number(0..=100))?,
            bail: fields.read("bail", |node| node.number(0..=u32::MAX))?,
            max_requests: fields.read("max_requests", |node| node.number(0..=u64::MAX))?,
            lock: fields.read("lock", |mode| mode.one_of(files::LOCK_MODES))?.map(str::to_owned),
            output: fields.read("output", Node::path)?,
            reports: fields.read("report", |list| list.each(report))?.unwrap_or_default(),
            pairs: fields.read("pairs", Node::path)?,
            decisions: fields.read("decisions", Node::path)?,
            judge_limits: fields.read("judge_limits", judge_limits)?.unwrap_or_default(),
            policy_limits: fields.read("policy_limits", policy_limits)?.unwrap_or_default(),
            allow: fields.read("allow", |list| guards::allow(list, None))?,
            redact: fields.read("redact", patterns)?.unwrap_or_default(),
            trusted: fields.read("trusted", trusted)?,
            policies: policies.unwrap_or_default(),
            mcp_folder: fields.read("mcp", |mcp| mcp.fields(&[files::MCP])?.read("folder", Node::path))?.flatten(),
            nesting: Nesting { is_root: fields.read("root", Node::boolean)?.unwrap_or_default(), ..Nesting::default() },
            secrets: fields.read("secrets", |map| secrets::declared(map, Owner::Config))?.unwrap_or_default(),
            defaults: fields.read("defaults", |defaults| defaults.fields(&[files::DEFAULTS]))?,
        })
    }
}

/// Reads a URL as `--base-url` takes it.
pub fn parse_origin(text: &str) -> Result<Url, Error> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.ok_or_else(|| Error::new("expected an origin with no path, such as https://staging.example.com"))
}

/// A bare name is left to be found on the PATH.
fn program(node: &Node) -> Result<PathBuf, Error> {
    if node.is_map() {
        return Err(node.expected("the path of a Chromium").hint("the flows' `browser` keys go under `defaults`"));
    }
    let name = node.words()?;
    Ok(if name.contains('/') { Path::new(".").join(node.path()?) } else { name.into() })
}

fn judge_keys(node: &Node) -> Result<Vec<(String, SecretSource)>, Error> {
    let hint = "write it as in `judge_keys: {TYPESAFE_API_KEY: {keyring: jev}}`";
    let bad = |node: &Node| node.error("expected the name of a variable").hint(hint).without_excerpt();
    let key = |Entry { name, key, value }: &Entry| match name.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'))
    {
        true => Ok((name.to_string(), SecretSource::parse(value, Owner::Config)?)),
        false => Err(bad(key)),
    };
    node.entries().map_err(|_| bad(node))?.iter().map(key).collect()
}

fn browser_flag(node: &Node) -> Result<String, Error> {
    let flag = node.string()?;
    let hint = match flag.split('=').next().unwrap_or_default() {
        name if !name.starts_with("--") || name.contains(' ') => {
            return Err(node.expected("one flag").hint("list each by itself, as in `[--lang=de, --disable-gpu]`"));
        }
        "--user-data-dir" => "give the flow `browser: {profile: FOLDER}`",
        "--proxy-server" | "--proxy-bypass-list" => "give the flow `browser: {proxy: {server: URL}}`",
        name if name.starts_with("--remote-debugging") => "start Chromium yourself, and attach with `cdp`",
        _ => return Ok(flag),
    };
    Err(node.error("jevhost sets this flag itself").hint(hint).without_excerpt())
}

fn header_value(node: &Node) -> Result<HeaderValue, Error> {
    match node.as_text() {
        Some(text) if text.contains("${") => {
            Err(node.error("no name is expanded here").hint("write `{env: VARIABLE}` in the place of the value"))
        }
        Some(text) => Ok(HeaderValue::Text(text.to_owned())),
        None => SecretSource::parse(node, Owner::Config).map(HeaderValue::Secret),
    }
}

fn report(node: &Node) -> Result<Report, Error> {
    let Report { kind, path } = node.parsed()?;
    Ok(Report { kind, path: path.map(|path| node.place().resolve(path)) })
}

fn trusted(node: &Node) -> Result<Trusted, Error> {
    let entry = |entry: &Entry| Ok((policy_entry::digest(&entry.key)?, policy_entry::grants(&entry.value)?));
    node.entries()?.iter().map(entry).collect()
}

fn count(node: &Node) -> Result<usize, Error> {
    node.number(1..=1_000_000_000)
}

fn size(node: &Node) -> Result<usize, Error> {
    let text = node.as_text().unwrap_or_default();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let scale = match unit.trim().to_ascii_lowercase().as_str() {
        "b" => Some(1),
        "kb" | "kib" => Some(1 << 10),
        "mb" | "mib" => Some(1 << 20),
        "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let number = text[..text.len() - unit.len()].parse::<usize>().ok().filter(|number| *number > 0);
    number
        .zip(scale)
        .and_then(|(number, scale)| number.checked_mul(scale))
        .ok_or_else(|| node.expected("a size such as `64MiB`"))
}

fn judge_limits(node: &Node) -> Result<JudgeLimits, Error> {
    let fields = node.fields(&[files::JUDGE_LIMITS])?;
    Ok(JudgeLimits {
        options: fields.read("options", |node| node.number(4..=1_000_000))?,
        levels: fields.read("levels", count)?,
        questions: fields.read("questions", count)?,
        state_tokens: fields.read("state_tokens", count)?,
        request_tokens: fields.read("request_tokens", count)?,
        timeout: fields.read("timeout", Node::duration)?,
        retries: fields.read("retries", |node| node.number(0..=100))?,
    })
}

fn policy_limits(node: &Node) -> Result<PolicyLimits, Error> {
    let fields = node.fields(&[files::POLICY_LIMITS])?;
    Ok(PolicyLimits {
        memory: fields.read("memory", size)?,
        time: fields.read("time", Node::duration)?,
        reply_size: fields.read("reply_size", size)?,
        import_calls: fields.read("import_calls", count)?,
        import_bytes: fields.read("import_bytes", size)?,
        questions: fields.read("questions", count)?,
        component_size: fields.read("component_size", size)?,
        compile_time: fields.read("compile_time", Node::duration)?,
        compile_memory: fields.read("compile_memory", size)?,
    })
}
