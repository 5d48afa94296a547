use std::time::Duration;

const MIB: usize = 1 << 20;

/// What one policy may use. All are on by default, and only the operator sets them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Bytes, summed over all the memories and tables of one instance.
    pub memory: usize,
    /// For one call, with its instantiation.
    pub time: Duration,
    /// Bytes in one reply, or in the arguments of one import.
    pub reply_size: usize,
    /// Calls of `jevhost:policy/host` in one call.
    pub import_calls: usize,
    /// Bytes that those calls carry, both ways.
    pub import_bytes: usize,
    /// Questions in one reply.
    pub questions: usize,
    /// Bytes in a component's file.
    pub component_size: usize,
    pub compile_time: Duration,
    pub compile_memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory: 128 * MIB,
            time: Duration::from_secs(5),
            reply_size: 4 * MIB,
            import_calls: 100_000,
            import_bytes: 64 * MIB,
            questions: 256,
            component_size: 64 * MIB,
            compile_time: Duration::from_secs(120),
            compile_memory: 2048 * MIB,
        }
    }
}

/// A number of bytes, in the unit that it was most likely written in.
pub(crate) fn size(bytes: &usize) -> String {
    match *bytes {
        bytes if bytes >= MIB && bytes % MIB == 0 => format!("{} MiB", bytes / MIB),
        bytes => format!("{bytes} bytes"),
    }
}
