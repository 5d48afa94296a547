//! `goal`: opens a form, fills it, saves it once and proves the save.
//!
//! `machine.rs` has the states and their order. Each judgment in them belongs to a policy.

mod commit;
mod filling;
mod input;
mod machine;
mod moves;
mod path;
mod planning;
mod proof;
mod readback;
mod run;
mod saving;
mod state;

pub(crate) use self::machine::run;
