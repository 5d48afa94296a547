//! One flow under way: its parts, and the order in which its steps run.

mod dry_run;
mod flow;
mod locate;
mod nesting;
mod owner;
mod pause;
mod record;
mod tryout;

pub(crate) use self::flow::ended;
pub(crate) use self::owner::Section;
pub use self::owner::Session;
