//! One flow's policies, and their way to the judge.

mod ask;
mod decide;
mod dialogs;
mod guard;
mod loading;
mod pulled;
mod replies;
mod request;
mod requests;
mod runner;
mod state;
mod without_judge;

pub(crate) use self::loading::{check_vocabularies, load_stack};
pub use self::pulled::{policy_cache, read_public_key};
pub(crate) use self::replies::Replies;
pub(crate) use self::request::{Decided, DecisionRequest, Offer, Ruling};
pub(crate) use self::runner::PolicyRunner;
