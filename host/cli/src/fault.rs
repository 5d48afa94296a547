use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use jevhost_core::Status;
use jevhost_core::result::SCHEMA;
use jevhost_engine::Failure;
use jevhost_flow::Error;
use serde_json::json;

use crate::terminal;

const BAD_INPUT: u8 = 2;

/// What a command ends with. Its status gives the exit code.
pub type Outcome = Result<Status, Fault>;

/// Why a command has no result.
#[derive(Debug)]
pub enum Fault {
    /// Nothing ran.
    BadInput(Vec<Error>),
    Ended(Status, String),
}

impl Fault {
    pub fn broken(message: impl Display) -> Self {
        Self::Ended(Status::Error, message.to_string())
    }

    pub fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::broken(format_args!("{} cannot be written: {cause}", path.display()))
    }

    /// Tells it on stderr, and with `json` on stdout too.
    pub fn tell(self, json: bool) -> ExitCode {
        let (status, code, errors) = match self {
            Self::BadInput(errors) => ("bad-input".to_owned(), BAD_INPUT, errors),
            Self::Ended(status, message) => (status.to_string(), status.exit_code(), vec![Error::new(message)]),
        };
        errors.iter().for_each(terminal::error);
        if json {
            let told = |error: &Error| {
                let file = error.file().map(|file| file.to_string_lossy());
                json!({"file": file, "line": error.line(), "message": error.title(), "hint": error.remedy()})
            };
            let errors: Vec<_> = errors.iter().map(told).collect();
            // The fault is told already, and keeps its exit code.
            let _ = terminal::print_json(&json!({"schema": SCHEMA, "status": status, "errors": errors}));
        }
        ExitCode::from(code)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::BadInput(vec![error])
    }
}

impl From<Vec<Error>> for Fault {
    fn from(errors: Vec<Error>) -> Self {
        Self::BadInput(errors)
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Ended(failure.status(), format!("{}: {failure}", failure.reason))
    }
}
