//! A file to which records are appended, one JSON line each.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::Serialize;

const OWNER_ONLY: u32 = 0o600;

/// Only its owner can read it. Each line is one write, so several processes can share it.
#[derive(Debug)]
pub struct JsonLines {
    path: PathBuf,
    file: Mutex<File>,
}

impl JsonLines {
    /// Makes the file if there is none. A kind of record is known by its first two keys, `schema` and `second_key`.
    ///
    /// A file that holds something else gives `None`, and is left as it is.
    pub fn open(path: &Path, second_key: &str) -> io::Result<Option<Self>> {
        let mut file = File::options().read(true).append(true).create(true).mode(OWNER_ONLY).open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.len() > 0 {
            let (mut start, mut end) = ([0; 64], [0]);
            file.read_at(&mut start, 0)?;
            file.read_at(&mut end, metadata.len() - 1)?;
            let start: String = String::from_utf8_lossy(&start).split_whitespace().collect();
            if !(start.contains("{\"schema\":") && start.contains(&format!(",\"{second_key}\":"))) {
                return Ok(None);
            }
            // A killed run may have left half a line. End it, so that the next record starts a line of its own.
            if end != *b"\n" {
                file.write_all(b"\n")?;
            }
        }
        if metadata.is_file() {
            file.set_permissions(PermissionsExt::from_mode(OWNER_ONLY))?;
        }
        Ok(Some(Self { path: path.to_owned(), file: Mutex::new(file) }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a path leads to this same file.
    pub fn is_at(&self, path: &Path) -> bool {
        let both = self.file.lock().metadata().and_then(|own| Ok((own, path.metadata()?)));
        both.is_ok_and(|(own, other)| own.is_file() && (own.dev(), own.ino()) == (other.dev(), other.ino()))
    }

    pub fn append(&self, record: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        self.file.lock().write_all(&line)
    }
}
