//! Which judge a run uses. It is chosen once, and never switched.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use jevhost_flow::Error;
use jevhost_judge::{Jev, Judge, JudgeError, Limits, NoJudge, Scripted};
use url::Url;

/// What `--judge` takes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum JudgeChoice {
    /// Jev if there is a key, and else the embedded judge.
    #[default]
    Auto,
    Jev,
    Local,
    None,
    /// The base of any `/v1/systemone` server.
    Server(Url),
    /// Fixed answers and failures.
    Answers(PathBuf),
}

impl FromStr for JudgeChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let server = || Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).map(Self::Server);
        match text {
            "auto" => Ok(Self::Auto),
            "jev" => Ok(Self::Jev),
            "local" => Ok(Self::Local),
            "none" => Ok(Self::None),
            _ => {
                text.strip_prefix("answers:").map(|file| Self::Answers(file.into())).or_else(server).ok_or_else(|| {
                    Error::new(format!("{text:?} is not a judge"))
                        .hint("write auto, jev, local, none, a server's URL or answers:FILE")
                })
            }
        }
    }
}

impl JudgeChoice {
    /// Nothing is loaded or sent until the first question. `model` and `limits` apply to a server.
    pub fn make(&self, model: Option<&str>, limits: Limits) -> Result<Arc<dyn Judge>, Error> {
        let server = |jev: Result<Jev, JudgeError>| -> Result<Arc<dyn Judge>, Error> {
            let jev = jev.map_err(Error::new)?.with_limits(limits);
            Ok(Arc::new(match model {
                Some(model) => jev.with_model(model),
                None => jev,
            }))
        };
        match self {
            Self::Auto if !Jev::has_key() => local(),
            Self::Auto | Self::Jev => server(Jev::from_env()),
            Self::Server(url) => server(Jev::at(url.as_str())),
            Self::Local => local(),
            Self::None => Ok(Arc::new(NoJudge)),
            Self::Answers(file) => Ok(Arc::new(Scripted::load(file).map_err(Error::new)?)),
        }
    }
}

#[cfg(feature = "local")]
fn local() -> Result<Arc<dyn Judge>, Error> {
    Ok(Arc::new(jevhost_local::LocalJudge::new()))
}

#[cfg(not(feature = "local"))]
fn local() -> Result<Arc<dyn Judge>, Error> {
    Err(Error::new("this build has no embedded judge").hint("build with the `local` feature, or set TYPESAFE_API_KEY"))
}
