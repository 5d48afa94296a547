#![allow(clippy::unwrap_used)]

#[path = "../../../../fixtures/hostile/assemble.rs"]
mod assemble;
mod drafts;
mod find;
mod hostile;
mod loading;
mod rulings;
mod shadow;
mod support;
mod ungranted;
