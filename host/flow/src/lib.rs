//! Reads and checks the flows, configuration and data of jevhost.
//!
//! A [`Loader`] turns a file into a [`Flow`] under a [`Config`]. Whatever can be known before a run is checked here,
//! and each fault is an [`Error`] with its place and a hint. The model is plain data, which a program can also build.

mod config;
mod data;
mod error;
mod flow;
mod grammar;
mod loader;
mod read;
mod step;
mod template;
mod text;
mod write;
mod yaml;

pub mod limits;

/// JSON Schemas, for editors.
pub mod schema {
    pub use crate::grammar::schema::{config, flow};
}

pub use config::{Config, JudgeLimits, PolicyLimits, Report, ReportKind, parse_origin};
pub use data::{Data, Row, Wanted};
pub use error::Error;
pub use flow::{Auth, BrowserOptions, ColorScheme, Flow, Login, PolicyEntry, PolicyOrigin, PolicySite, PolicySource};
pub use loader::{Agent, Loader};
pub use read::stays_within;
pub use step::{
    Actual, Check, Condition, DialogAnswer, Field, FieldKind, Goal, GoalValues, Modifiers, Options, Place, Property,
    ScrollTo, Step, StepKind, Tab, Target,
};
pub use template::{Part, Template, TemplateError, Value};
pub use text::{read_text, read_yaml};
pub use write::write_flow;
