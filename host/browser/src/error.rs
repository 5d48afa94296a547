use std::path::PathBuf;

pub(crate) type Result<T, E = BrowserError> = std::result::Result<T, E>;

/// Why the browser could not do what was asked. Its text may quote a page or a URL, so it is redacted before it is shown.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BrowserError {
    #[error("no Chromium was found: install it (Debian's package is `chromium`), or name one with --browser PATH")]
    NotInstalled,
    #[error("there is no browser at {}: --browser takes the path of a Chromium or Chrome program", .0.display())]
    NotFound(PathBuf),
    #[error("the browser {} did not start: {why}", path.display())]
    Launch { path: PathBuf, why: String },
    #[error("cannot attach to a browser at {url}: {why}")]
    Connect { url: String, why: String },
    /// The site's fault. `why` is in plain words, followed by Chromium's own code.
    #[error("{url} did not load: {why}")]
    Navigation { url: String, why: String },
    #[error("the page does not respond: a script keeps it busy")]
    Stuck,
    #[error("the page crashed")]
    Crashed,
    /// The page closed the flow's last tab.
    #[error("no tab is left open")]
    NoTab,
    #[error("the browser has closed")]
    Closed,
    #[error("{0:?} is not a valid CSS selector")]
    BadSelector(String),
    #[error("{0:?} is not a key: write a name such as Enter, Escape, ArrowDown or Control+A")]
    BadKey(String),
    /// A device, locale, time zone or saved state that cannot be used.
    #[error("{0}")]
    BadOption(String),
    #[error("{} is not a file that can be read", .0.display())]
    MissingFile(PathBuf),
    /// The document was replaced, or its frame removed, while it was being read.
    #[error("the page kept changing while it was being read")]
    Replaced,
    #[error("the browser refused {method}: {message}")]
    Protocol { method: String, message: String },
}

impl BrowserError {
    pub(crate) fn protocol(method: &str, message: impl ToString) -> Self {
        Self::Protocol { method: method.to_owned(), message: message.to_string() }
    }
}

/// For calls whose document may well have gone, as after a click on a link.
pub(crate) fn unless_replaced<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(BrowserError::Replaced) => Ok(None),
        other => other.map(Some),
    }
}
