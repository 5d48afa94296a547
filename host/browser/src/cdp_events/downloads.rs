//! The start and end of downloads.

use crate::connection::CdpMessage;
use crate::event::Occurrence;
use crate::protocol::browser::{EventDownloadProgress, EventDownloadWillBegin};
use crate::protocol::string;
use crate::state::{DownloadProgress, State};

pub(super) fn on_download_event(state: &mut State, event: &CdpMessage) {
    let CdpMessage { method, params, .. } = event;
    match method.as_str() {
        EventDownloadWillBegin::IDENTIFIER => state.downloads.push(DownloadProgress {
            id: string(&params["guid"]).to_owned(),
            name: string(&params["suggestedFilename"]).to_owned(),
            completed: None,
            path: None,
        }),
        EventDownloadProgress::IDENTIFIER if params["state"] != "inProgress" => {
            let Some(file) = state.downloads.iter_mut().find(|file| params["guid"] == file.id) else { return };
            let (name, is_whole) = (file.name.clone(), params["state"] == "completed");
            file.completed = Some(is_whole);
            file.path = params["filePath"].as_str().map(str::to_owned);
            if is_whole {
                state.note(Occurrence::Download { name });
            }
        }
        _ => {}
    }
}
