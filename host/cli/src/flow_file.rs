//! The file to which `record` or `save` writes a flow.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;
use jevhost_core::text::printable;
use jevhost_engine::WrittenFlow;
use jevhost_flow::Error;

/// Refuses a file that holds something already. `remedy` says how to replace it.
pub fn check_is_free(file: &Path, remedy: &str) -> Result<(), Error> {
    match file.symlink_metadata() {
        Ok(found) if !found.is_file() || found.len() > 0 => {
            Err(Error::new(format_args!("{} exists", file.display()))
                .hint(format_args!("take another name, or {remedy}")))
        }
        _ => Ok(()),
    }
}

/// Makes the file's folder, and refuses a place where no flow can be written.
pub fn prepare(file: &Path) -> Result<tempfile::NamedTempFile, Error> {
    if file.metadata().is_ok_and(|found| !found.is_file()) || file.file_name().is_none() {
        return Err(Error::new(format_args!("{} is not a file", file.display())).hint("name one such as flow.yaml"));
    }
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let make = |()| tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
    std::fs::create_dir_all(folder).and_then(make).map_err(|error| unwritten(file, &error))
}

/// In one step, so that the file is a whole flow however the program ends.
pub fn write(file: &Path, flow: &WrittenFlow) -> Result<(), Error> {
    let mut new = prepare(file)?;
    new.write_all(flow.text.as_bytes()).map_err(|error| unwritten(file, &error))?;
    new.persist(file).map(drop).map_err(|error| unwritten(file, &error.error))
}

fn unwritten(file: &Path, error: &std::io::Error) -> Error {
    Error::new(format_args!("{} cannot be written: {error}", file.display()))
}

/// The command that runs it, with the variables that it needs.
pub fn how_to_run(file: &Path, flow: &WrittenFlow) -> String {
    let variables = flow.variables.iter().map(|variable| format!("{variable}=... ")).join("");
    printable(&format!("{variables}jevhost run {}", file.display()))
}
