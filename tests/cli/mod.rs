//! The commands, what they print, and the reports that they write.

mod commands;
mod manual;
mod messages;
mod prompt;
mod reports;
mod steps;
mod terminal;
