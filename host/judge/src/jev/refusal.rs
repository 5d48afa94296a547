//! What a reply that is not a success means.

use std::time::{Duration, SystemTime};

use itertools::Itertools;
use jevhost_core::text::{cut, printable};
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::JudgeError;

pub(super) fn read(status: StatusCode, headers: &HeaderMap, body: &str, variable: &'static str) -> JudgeError {
    let json: Option<Value> = serde_json::from_str(body).ok();
    let detail = json.as_ref().and_then(|json| json.get("detail").or_else(|| json.get("error")));
    let mut cause = format!("HTTP {}", status.as_u16());
    if let Some(said) = detail.and_then(explanation).or_else(|| status.canonical_reason().map(str::to_owned)) {
        cause = format!("{cause}, {}", printable(&cut(&said, 300)));
    }
    // Gateways wrap Jev's error as text. A list of faults is left out, as it can quote a page that says these words.
    let too_large = !detail.is_some_and(Value::is_array) && body.contains("max_tokens_exceeded");
    match status.as_u16() {
        413 => JudgeError::TooLarge,
        400 | 422 if too_large => JudgeError::TooLarge,
        403 if json.is_none() => JudgeError::Firewall,
        401 | 403 => JudgeError::BadKey { variable, cause },
        402 => JudgeError::OutOfCredit(cause),
        300..=399 => JudgeError::Refused(format!("{cause}; a redirect is never followed, so give the final address")),
        404 => JudgeError::Refused(format!("{cause}; check the judge's address and the model's name")),
        // The loaded model cannot answer such questions, and waiting will not change that.
        501 => JudgeError::Refused(cause),
        408 | 429 | 500..=599 => JudgeError::Unavailable { cause, retry_after: retry_after(headers) },
        _ => JudgeError::Refused(cause),
    }
}

/// Never a fault's `input`, which can echo the state.
fn explanation(detail: &Value) -> Option<String> {
    let fault = |fault: &Value| {
        let path = fault["loc"].as_array().into_iter().flatten();
        let place = path.map(|part| part.as_str().map_or_else(|| part.to_string(), str::to_owned)).join(".");
        Some(format!("{place}: {}", fault["msg"].as_str()?))
    };
    let said = match detail {
        Value::String(text) => text.clone(),
        Value::Array(faults) => faults.iter().filter_map(fault).join("; "),
        _ => detail["message"].as_str().or_else(|| detail["error_type"].as_str())?.to_owned(),
    };
    Some(said).filter(|said| !said.is_empty())
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let seconds = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(|| {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}
