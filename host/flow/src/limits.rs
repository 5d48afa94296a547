//! The limits on what is read. Input that passes one is refused at once.

/// The size of a flow, a configuration or a secret's file.
pub const FILE_BYTES: u64 = 1 << 20;
/// A configuration, with all that it extends.
pub const CONFIG_FILES: usize = 32;
/// The size of a data file, a lock, or any other text.
pub const TEXT_BYTES: u64 = 64 << 20;
/// The size of a workbook once it is unpacked, with the repeated cells of an `.ods` file spelled out.
pub const WORKBOOK_BYTES: u64 = 512 << 20;
/// The keys and values in one YAML file, with aliases spelled out.
pub const NODES: usize = 100_000;
/// The text in one YAML file, with aliases spelled out.
pub const EXPANDED_BYTES: usize = 4 << 20;
/// The names that a step can see, and the text that they hold with each `${name}` spelled out.
pub const NAMES: usize = 2_000;
pub const VALUE_BYTES: usize = 16 << 20;
/// Lists and mappings inside each other.
pub const DEPTH: usize = 32;
/// Steps inside steps, through included files too.
pub const STEP_DEPTH: usize = 16;
/// The steps of a flow, with those that it includes.
pub const STEPS: usize = 10_000;
pub const ROWS: usize = 200_000;
pub const COLUMNS: usize = 500;
pub const CELLS: usize = 2_000_000;
/// The longest duration, in seconds.
pub const SECONDS: u64 = 24 * 60 * 60;
