//! Checks: what code can tell of the page with no model.

use jevhost_browser::Inspection;
use jevhost_core::text::{cut, quoted, squeeze};
use jevhost_core::{Reason, Redactor, State, Typed};
use jevhost_flow::{Check, Property, Target, Template};
use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::Session;
use crate::failure::{Failure, Result};
use crate::session::{Aim, Operation, Sought};

const QUOTED_CHARS: usize = 200;

/// `Ok` if it holds, or else what stands against it. That is apart from a failure to look.
type Verdict = Result<()>;

fn verdict(holds: bool, otherwise: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(Failure::new(Reason::CheckFailed, otherwise())) }
}

impl Session {
    /// Polls until all hold at once.
    pub(super) async fn assert(&mut self, checks: &[Check]) -> Result<()> {
        let mut patience = self.patience();
        'poll: loop {
            for check in checks {
                if let Err(failure) = self.check(check).await? {
                    if self.pause(&mut patience).await? {
                        continue 'poll;
                    }
                    return Err(failure);
                }
            }
            return Ok(());
        }
    }

    /// One look. Evidence that does not decide is a failure, and no "no".
    pub(crate) async fn holds(&mut self, check: &Check) -> Result<bool> {
        match self.check(check).await? {
            Ok(()) => Ok(true),
            Err(failure) if matches!(failure.reason, Reason::CheckFailed | Reason::NotFound) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    async fn check(&mut self, check: &Check) -> Result<Verdict> {
        let verdict = match check {
            Check::Text(text) => self.check_text(text, true).await?,
            Check::NoText(text) => self.check_text(text, false).await?,
            Check::Url(part) => {
                let (part, (url, _)) = (self.scope.text(part)?, self.context().await?.location().await?);
                let url = self.searchable(url, &part);
                let holds =
                    url.contains(part.expose()) || percent_decode_str(&url).decode_utf8_lossy().contains(part.expose());
                let shown = self.counsel.redactor().url(&url);
                verdict(holds, || format!("the URL {shown} does not contain {}", self.quote(&part)))
            }
            Check::Title(part) => {
                let (part, (_, title)) = (self.scope.text(part)?, self.context().await?.location().await?);
                let title = self.searchable(title, &part);
                verdict(squeeze(&title).contains(&squeeze(part.expose())), || {
                    format!("the title {} does not contain {}", self.quote_page(&title), self.quote(&part))
                })
            }
            Check::Target { target, properties } => self.check_target(target, properties).await?,
            Check::Equals { value, expected } => {
                let (value, expected) = (self.scope.text(value)?, self.scope.text(expected)?);
                verdict(value.expose() == expected.expose(), || {
                    format!("{} is not {}", self.quote(&value), self.quote(&expected))
                })
            }
            Check::Matches { value, pattern } => {
                let (value, pattern) = (self.scope.text(value)?, self.scope.text(pattern)?);
                if self.counsel.options.for_agent && self.without_secrets(value.expose()) != value.expose() {
                    return Err(Failure::new(Reason::BadValue, "an agent cannot match a secret against a pattern"));
                }
                let bad =
                    |_| Failure::new(Reason::BadValue, format!("{} is not a regular expression", self.quote(&pattern)));
                let holds = Regex::new(pattern.expose()).map_err(bad)?.is_match(value.expose());
                verdict(holds, || format!("{} does not match {}", self.quote(&value), self.quote(&pattern)))
            }
        };
        self.counsel.check_halt().map(|()| verdict)
    }

    /// Raw text in which to look for `sought`. An agent could find a secret in it letter by letter, so it gets none.
    fn searchable(&self, raw: String, sought: &Typed) -> String {
        if !self.counsel.options.for_agent || !sought.secrets().is_empty() {
            return raw;
        }
        self.without_secrets(&raw)
    }

    /// Private values stay.
    fn without_secrets(&self, raw: &str) -> String {
        let mut redactor = Redactor::default();
        self.flow.secrets.iter().for_each(|secret| redactor.add_secret(secret));
        self.flow.redact.iter().for_each(|pattern| redactor.add_pattern(pattern.clone()));
        redactor.text(raw)
    }

    async fn check_text(&mut self, text: &Template, wanted: bool) -> Result<Verdict> {
        let text = self.scope.text(text)?;
        let (shown, whole, place) = if self.modifiers.within.is_some() {
            let seen = self.observe().await?;
            let region = match self.region(&seen, true, false).await? {
                Ok(region) => region.unwrap_or_default(),
                Err(failure) => return Ok(Err(failure)),
            };
            let inspected =
                self.context().await?.inspect(seen.capture.handle(region).as_slice()).await?.pop().flatten();
            // A region's own text leaves out what its frames show.
            let is_whole = inspected.is_some() && seen.page.subtree(region).iter().all(|node| node.role != "iframe");
            (inspected.unwrap_or_default().text, is_whole, seen.page.label(region))
        } else {
            let page = self.context().await?.text(self.read_timeout()).await?;
            (page.text, page.whole, "the page".to_owned())
        };
        let is_there = self.searchable(shown, &text).contains(&squeeze(text.expose()));
        if !is_there && !whole {
            let message =
                format!("{} is not in what could be read of {place}, but not all of it could", self.quote(&text));
            return Ok(Err(Failure::new(Reason::PageCut, message)));
        }
        Ok(verdict(is_there == wanted, || {
            format!("{place} {} {}", if is_there { "shows" } else { "does not show" }, self.quote(&text))
        }))
    }

    async fn check_target(&mut self, target: &Target, properties: &[Property]) -> Result<Verdict> {
        let seen = self.observe().await?;
        let sought = self.seek(&seen, &Aim::new(target, Operation::Inspect), false).await?;
        let words = self.target_words(target, true);
        let mut inspected = None;
        if let Sought::One(found) = &sought {
            inspected = self.context().await?.inspect(&[found.handle()]).await?.pop().flatten();
        }
        for property in properties {
            let verdict = match (&sought, property, &inspected) {
                (Sought::Not(_, Some(0)), Property::Visible(false) | Property::Count(_), _)
                    if !seen.page.is_whole() =>
                {
                    Err(Failure::new(
                        Reason::PageCut,
                        format!("{words} was not found, but not all of the page could be read"),
                    ))
                }
                (Sought::Not(_, Some(0)), Property::Visible(false), _) => Ok(()),
                (Sought::Not(_, Some(count)), Property::Count(wanted), _) => {
                    self.check_count(&words, *count, wanted)?
                }
                (Sought::Not(failure, _), ..) => Err(failure.clone()),
                (Sought::One(found), _, Some(element)) => self.check_property(&found.label(), element, property)?,
                (Sought::One(found), _, None) => {
                    Err(Failure::new(Reason::NotFound, format!("{} has left the page", found.label())))
                }
            };
            if verdict.is_err() {
                return Ok(verdict);
            }
        }
        Ok(Ok(()))
    }

    fn check_count(&self, words: &str, count: usize, wanted: &Template) -> Result<Verdict> {
        let wanted = self.scope.text(wanted)?;
        let bad =
            |_| Failure::new(Reason::BadValue, format!("the count {} is not a whole number", self.quote(&wanted)));
        let wanted: usize = wanted.expose().trim().parse().map_err(bad)?;
        Ok(verdict(count == wanted, || format!("{count} match {words}, not {wanted}")))
    }

    fn check_property(&self, label: &str, element: &Inspection, property: &Property) -> Result<Verdict> {
        let flag = |is: bool, wanted: bool, name: &str| {
            verdict(is == wanted, || format!("{label} is {}{name}", if is { "" } else { "not " }))
        };
        Ok(match property {
            Property::Value(wanted) => {
                let wanted = self.scope.text(wanted)?;
                let chosen = element.selected.join(", ");
                let values = [
                    Some(&chosen).filter(|chosen| !chosen.is_empty()),
                    element.value.as_ref(),
                    element.node.value.as_ref(),
                ];
                let shown = values.iter().flatten().next().map_or("", |value| value.as_str());
                let holds = shown == wanted.expose() || values.iter().flatten().any(|value| *value == wanted.expose());
                verdict(holds, || {
                    format!("{label} holds {}, not {}", self.quote_field(element, shown), self.quote(&wanted))
                })
            }
            Property::Text(wanted) => {
                let wanted = self.scope.text(wanted)?;
                let text = if element.text.is_empty() { &element.node.text } else { &element.text };
                verdict(*text == squeeze(wanted.expose()), || {
                    format!("{label} says {}, not {}", self.quote_page(text), self.quote(&wanted))
                })
            }
            Property::Checked(_) if !element.node.is_toggle() => {
                Err(Failure::new(Reason::WrongControl, format!("{label} cannot be checked")))
            }
            Property::Checked(wanted) => {
                flag(element.node.is(State::Checked) || element.node.is(State::Pressed), *wanted, "checked")
            }
            Property::Enabled(wanted) => flag(element.enabled, *wanted, "enabled"),
            Property::Visible(wanted) => flag(element.visible, *wanted, "visible"),
            Property::Count(wanted) => self.check_count(label, 1, wanted)?,
        })
    }

    /// The caller's text, as a message quotes it.
    pub(crate) fn quote(&self, text: &Typed) -> String {
        self.quote_page(text.shown())
    }

    /// The page's text, as a message quotes it.
    pub(crate) fn quote_page(&self, text: &str) -> String {
        quoted(&cut(&self.counsel.redactor().text(text), QUOTED_CHARS))
    }

    /// The same for what a field holds.
    pub(crate) fn quote_field(&self, field: &Inspection, text: &str) -> String {
        if field.node.input.as_deref() == Some("password") {
            "something else".to_owned()
        } else {
            self.quote_page(text)
        }
    }
}
