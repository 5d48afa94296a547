//! From a [`Policy`] to the exports of a component.

use std::marker::PhantomData;

use crate::bindings::{about, completion, convert, decider, dialogs, grader, guard, host, labels, vocabulary, wit};
use crate::{Answers, Decision, Draft, Policy, Result, Settings, Task};

/// Makes a component of a [`Policy`], with just the interfaces that are named:
/// `guard`, `vocabulary`, `labels`, `decider`, `completion`, `dialogs` and `grader`.
///
/// The manifest's name, version and description are those of the Cargo package.
#[macro_export]
macro_rules! export {
    ($policy:ty: $($interface:ident),+ $(,)?) => {
        #[cfg(target_family = "wasm")]
        const _: () = {
            struct ThisPackage;
            impl $crate::__private::Package for ThisPackage {
                type Policy = $policy;
                const NAME: &str = env!("CARGO_PKG_NAME");
                const VERSION: &str = env!("CARGO_PKG_VERSION");
                const DESCRIPTION: &str = env!("CARGO_PKG_DESCRIPTION");
            }
            type Component = $crate::__private::Exported<ThisPackage>;
            $crate::__private::about::export_about!(Component with_types_in $crate::__private::about);
            $($crate::__export_interface!($interface Component);)+
        };
        #[cfg(not(target_family = "wasm"))]
        const _: fn(&$crate::Settings) -> $crate::Result<$policy> = <$policy as $crate::Policy>::load;
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __export_interface {
    (guard $component:ident) => {
        $crate::__private::guard::export_guard!($component with_types_in $crate::__private::guard);
    };
    (vocabulary $component:ident) => {
        $crate::__private::vocabulary::export_vocabulary!($component with_types_in $crate::__private::vocabulary);
    };
    (labels $component:ident) => {
        $crate::__private::labels::export_labels!($component with_types_in $crate::__private::labels);
    };
    (decider $component:ident) => {
        $crate::__private::decider::export_decider!($component with_types_in $crate::__private::decider);
    };
    (completion $component:ident) => {
        $crate::__private::completion::export_completion!($component with_types_in $crate::__private::completion);
    };
    (dialogs $component:ident) => {
        $crate::__private::dialogs::export_dialogs!($component with_types_in $crate::__private::dialogs);
    };
    (grader $component:ident) => {
        $crate::__private::grader::export_grader!($component with_types_in $crate::__private::grader);
    };
    ($other:ident $component:ident) => {
        compile_error!(concat!(
            "`", stringify!($other), "` is not one of: guard, vocabulary, labels, decider, completion, dialogs, grader"
        ));
    };
}

pub trait Package {
    type Policy: Policy;
    const NAME: &str;
    const VERSION: &str;
    const DESCRIPTION: &str;
}

pub struct Exported<P>(PhantomData<P>);

impl<P: Package> Exported<P> {
    fn policy() -> Result<P::Policy> {
        P::Policy::load(&Settings(host::settings()))
    }
}

impl<P: Package> about::Guest for Exported<P> {
    fn describe() -> Result<about::Manifest> {
        // With `null` for settings, the host wants only their schema.
        let policy = if host::settings() == "null" { P::Policy::default() } else { Self::policy()? };
        let mut extras = vec![("grants".into(), P::Policy::GRANTS.join(","))];
        extras.extend(P::Policy::SETTINGS_SCHEMA.map(|schema| ("settings-schema".into(), schema.into())));
        extras.extend(policy.time_zone().map(|zone| ("time-zone".into(), zone)));
        extras.extend(policy.request_fields().into_iter().map(|name| ("request-field".into(), name)));
        Ok(about::Manifest {
            name: P::NAME.into(),
            version: P::VERSION.into(),
            description: P::DESCRIPTION.into(),
            reviews: policy.reviews_requests().then(|| "requests".into()).into_iter().collect(),
            vocabularies: policy.vocabularies(),
            extras,
        })
    }
}

impl<P: Package> vocabulary::Guest for Exported<P> {
    fn revise(task: wit::Task, drafts: Vec<wit::Draft>) -> Result<Vec<wit::Edit>> {
        let (policy, task) = (Self::policy()?, Task::from(task));
        let mut edits = Vec::new();
        for draft in convert::<_, Draft>(drafts) {
            edits.extend(policy.revise(&task, &draft)?.map(|edit| edit.lower(draft.id)));
        }
        Ok(edits)
    }
}

impl<P: Package> labels::Guest for Exported<P> {
    fn supply() -> Result<Vec<labels::Label>> {
        Self::policy()?.labels().map(convert)
    }
}

impl<P: Package> decider::Guest for Exported<P> {
    fn decide(task: wit::Task, drafts: Vec<wit::Draft>, answers: Vec<wit::Answer>) -> Result<decider::Reply> {
        let drafts: Vec<Draft> = convert(drafts);
        let decisions = Self::policy()?.decide_all(&task.into(), &drafts, &Answers::from(answers))?;
        let (mut questions, mut verdicts) = (Vec::new(), Vec::new());
        for (draft, decision) in drafts.into_iter().zip(decisions) {
            match decision {
                Decision::Abstain => {}
                Decision::Ask(asked) => questions.extend(asked),
                Decision::Done(verdict) => verdicts.push(verdict.lower(draft.id)),
            }
        }
        Ok(if questions.is_empty() { decider::Reply::Done(verdicts) } else { decider::Reply::Ask(convert(questions)) })
    }
}

impl<P: Package> completion::Guest for Exported<P> {
    fn assess(task: wit::Task, evidence: wit::Evidence, answers: Vec<wit::Answer>) -> Result<completion::Reply> {
        Self::policy()?.assess(&task.into(), &evidence.into(), &answers.into()).map(Into::into)
    }
}

impl<P: Package> dialogs::Guest for Exported<P> {
    fn respond(task: wit::Task, dialog: dialogs::Dialog, answers: Vec<wit::Answer>) -> Result<dialogs::Reply> {
        Self::policy()?.respond(&task.into(), &dialog.into(), &answers.into()).map(Into::into)
    }
}

impl<P: Package> guard::Guest for Exported<P> {
    fn review(task: wit::Task, intent: guard::Intent, answers: Vec<wit::Answer>) -> Result<guard::Reply> {
        Self::policy()?.review(&task.into(), &intent.into(), &answers.into()).map(Into::into)
    }
}

impl<P: Package> grader::Guest for Exported<P> {
    fn grade(
        task: wit::Task,
        point: String,
        proposed: String,
        actual: String,
        answers: Vec<wit::Answer>,
    ) -> Result<grader::Reply> {
        Self::policy()?.grade(&task.into(), &point, &proposed, &actual, &answers.into()).map(Into::into)
    }
}
