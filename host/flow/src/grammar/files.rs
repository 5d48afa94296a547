use strum::VariantNames;

use super::Shape::*;
use super::{Key, TEXTS, key, need};
use crate::{ColorScheme, Convention};

const NAME: Key = key("name", Text, "The flow's name in results and journals");
const PURPOSE: Key = key("purpose", Text, "What the flow is for; shown to picks, never to claims");
const STEPS: Key = need("steps", Steps, "The steps, in order");
const COLUMNS: Key =
    key("columns", MapOf(&Words(Convention::VARIANTS)), "How a column of --data writes its dates or numbers");

pub(crate) const FLOW: &[&[Key]] = &[&[NAME, STEPS, COLUMNS], DEFAULTS, GUARDS];
pub(crate) const INCLUDED: &[Key] = &[NAME, PURPOSE, STEPS];
pub(crate) const CONFIG: &[&[Key]] = &[SETTINGS, GUARDS];

/// The keys of a flow for which the configuration can give a default.
pub(crate) const DEFAULTS: &[Key] = &[
    key("url", Text, "Opened first, unless step 1 is `goto`; the base of relative URLs"),
    PURPOSE,
    key("tags", TEXTS, "Words by which --tag selects the flow"),
    key("timeout", Duration, "The default timeout of each step"),
    key("values", MapOf(&Any), "Values that steps read as ${name}"),
    key("private", Boolean, "Hide every input from judges, policies and reports"),
    key("repeatable", Boolean, "Allow --retries after a commit"),
    key("browser", Object(&[BROWSER]), "How the browser presents itself, and what it remembers"),
    key("setup", Steps, "Run before the steps"),
    key("teardown", Steps, "Run last, whatever happened"),
    key("login", Object(&[LOGIN]), "A sign-in that runs once for each worker"),
    key("ignore", TEXTS, "Globs for text that a lock leaves out of a claim's evidence"),
    key("expect_status", Words(STATUSES), "Pass only when the flow ends in this status"),
];

/// What both a flow and the configuration may hold.
const GUARDS: &[Key] = &[
    key("allow", TEXTS, "Confine the browser to these origins or URLs, with * wildcards"),
    key("secrets", MapOf(&Object(&[SOURCE, SECRET])), "Values that reach their own sites and nothing else"),
    key("policies", Several(&Object(&[POLICY])), "Policies, highest first"),
];

pub(crate) const STATUSES: &[&str] = &["passed", "failed", "inconclusive", "stopped", "error"];
pub(crate) const LOGIN: &[Key] = &[STEPS, need("check", Check, "Holds at the flow's url while signed in")];

pub(crate) const BROWSER: &[Key] = &[
    key("viewport", Either(&[Text, Object(&[VIEWPORT])]), "The size of the page, as in 1280x720"),
    key("device", Text, "A phone or tablet to emulate"),
    key("locale", Text, "A language tag, such as nb-NO"),
    key("timezone", Text, "A time zone, such as Europe/Oslo"),
    key("color_scheme", Words(ColorScheme::VARIANTS), "What the page is told to prefer"),
    key("geolocation", Object(&[GEOLOCATION]), "The position that the page is told"),
    key("auth", Object(&[AUTH]), "HTTP authentication"),
    key("storage_state", Text, "Start with the cookies and storage in this file"),
    key("save_state", Text, "After a pass, save cookies and storage to this file"),
    key("insecure_certificates", Boolean, "Accept certificates that cannot be verified"),
    key("profile", Text, "A folder in which the browser keeps what it stores, from run to run"),
    key("proxy", Object(&[PROXY]), "The proxy that the browser uses"),
    key("headers", MapOf(&Text), "Headers for each request to the flow's own origin"),
    key("permissions", Several(&Words(PERMISSIONS)), "What pages may use without asking"),
];

pub(crate) const PERMISSIONS: &[&str] = &[
    "camera",
    "clipboard-read",
    "clipboard-write",
    "geolocation",
    "idle-detection",
    "local-fonts",
    "microphone",
    "midi",
    "notifications",
    "persistent-storage",
    "screen-wake-lock",
];

pub(crate) const PROXY: &[Key] = &[
    need("server", Text, "Such as http://proxy.example.com:3128"),
    key("bypass", TEXTS, "Hosts to reach directly, such as *.example.com or 10.0.0.0/8"),
    key("username", Text, "The user's name at the proxy"),
    key("password", Text, "The password at the proxy, best given as a secret"),
];
pub(crate) const VIEWPORT: &[Key] = &[need("width", Integer, "In pixels"), need("height", Integer, "In pixels")];
pub(crate) const GEOLOCATION: &[Key] =
    &[need("latitude", Number, "In degrees"), need("longitude", Number, "In degrees")];
pub(crate) const AUTH: &[Key] =
    &[need("username", Text, "The user's name"), need("password", Text, "Best given as a secret")];

pub(crate) const SOURCE: &[Key] = &[
    key("env", Text, "The environment variable that holds it"),
    key("file", Text, "The file that holds it"),
    key("keyring", Text, "Its name in the system's key store"),
    key("command", TEXTS, "In the configuration only: a program that prints it, with its arguments"),
];

pub(crate) const SECRET: &[Key] = &[
    key("totp", Object(&[SOURCE]), "It is a one-time code, whose seed is kept here"),
    key("sites", TEXTS, "Where it may be typed"),
];

pub(crate) const BUILT_INS: &[&str] = &["standard", "rules", "consent"];
pub(crate) const MODES: &[&str] = &["enforce", "shadow"];
pub(crate) const POLICY: &[Key] = &[
    need("use", Text, "A .wasm file, oci://HOST/NAME:TAG, or a built-in: rules, consent or standard"),
    key("sha256", Text, "The digest that the file must have"),
    key("signed_by", Text, "The public key with which cosign must have signed it in its registry"),
    key("sites", TEXTS, "Where it applies; `base` is the flow's own origin"),
    key("grants", TEXTS, "What it may do beside guarding"),
    key("mode", Words(MODES), "In shadow, its replies are recorded and change nothing"),
    key("settings", MapOf(&Any), "The policy's own settings"),
];

pub(crate) const LOCK_MODES: &[&str] = &["record", "replay", "heal", "off"];
const SETTINGS: &[Key] = &[
    key("judge", Text, "What --judge takes, such as auto, jev, local, ollama, chat:URL or local,jev"),
    key("model", Text, "The judge's model"),
    key("judge_keys", MapOf(&Object(&[SOURCE])), "Where each key of a judge is kept, by the name of its variable"),
    key("browser", Text, "The Chromium to start"),
    key("browser_args", TEXTS, "More flags for Chromium"),
    key("cdp", Text, "The URL of a running browser to attach to"),
    key("cdp_headers", MapOf(&Either(&[Text, Object(&[SOURCE])])), "Headers for the connection to that browser"),
    key("headed", Boolean, "Show the browser's window"),
    key("base_url", Text, "Another origin for each flow's url"),
    key("workers", Integer, "How many flows or rows run side by side"),
    key("retries", Integer, "How often a flow that did not pass is tried again"),
    key("bail", Integer, "Stop after this many bad flows, or bad rows in a row"),
    key("max_requests", Integer, "The most requests to the judge in a run"),
    key("lock", Words(LOCK_MODES), "How locks are used"),
    key("output", Text, "The folder under which each run keeps its files"),
    key("report", TEXTS, "Reports to write, as KIND or KIND:PATH"),
    key("pairs", Text, "The file to which pairs are appended"),
    key("decisions", Text, "The file to which each reply of each policy is appended"),
    key("judge_limits", Object(&[JUDGE_LIMITS]), "What the judge's server accepts"),
    key("policy_limits", Object(&[POLICY_LIMITS]), "What a policy may use"),
    key("defaults", Object(&[DEFAULTS]), "Defaults for the top-level keys of each flow"),
    key("redact", TEXTS, "Regular expressions for secrets that a page prints"),
    key("trusted", MapOf(&TEXTS), "The only components that may load, by digest, with their grants"),
    key("extends", TEXTS, "Other configurations whose settings and guards this one takes in"),
    key("root", Boolean, "Take no guards from a jevhost.yaml in a folder above"),
    key("mcp", Object(&[MCP]), "Settings of the MCP server"),
];
pub(crate) const MCP: &[Key] = &[key("folder", Text, "The one folder in which agents may read and write files")];
pub(crate) const JUDGE_LIMITS: &[Key] = &[
    key("options", Integer, "In one choice"),
    key("levels", Integer, "In one scale"),
    key("questions", Integer, "In one request"),
    key("state_tokens", Integer, "For the state with any one question"),
    key("request_tokens", Integer, "For a whole request"),
    key("timeout", Duration, "For one attempt"),
    key("retries", Integer, "Attempts after the first"),
];
pub(crate) const POLICY_LIMITS: &[Key] = &[
    key("memory", Text, "For one call, as in 256MiB"),
    key("time", Duration, "For one call"),
    key("reply_size", Text, "Of one reply"),
    key("import_calls", Integer, "Calls to the host, in one call"),
    key("import_bytes", Text, "What those calls carry"),
    key("questions", Integer, "In one reply"),
    key("component_size", Text, "Of a policy's file"),
    key("compile_time", Duration, "For compiling a policy"),
    key("compile_memory", Text, "For compiling a policy"),
];
