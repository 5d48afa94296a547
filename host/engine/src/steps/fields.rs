//! `fill`, `type`, `select`, `check` and `uncheck`.

use jevhost_browser::Effects;
use jevhost_core::Typed;
use jevhost_flow::{Target, Template, Value};

use crate::Session;
use crate::failure::Result;
use crate::scope::texts;
use crate::session::{Aim, Operation};

impl Session {
    pub(super) async fn fill(&mut self, target: &Target, value: &Template, operation: Operation) -> Result<()> {
        let text = self.input(&self.field_name(target), self.scope.text(value)?);
        let mut found = self.find(&aim(target, operation, std::slice::from_ref(&text))).await?;
        let written = self.write(&mut found, text, operation, true).await?;
        self.confirm(written).await?;
        self.check_taken(&Effects::default()).await
    }

    pub(super) async fn select(&mut self, target: &Target, value: &Value) -> Result<()> {
        let values = self.field_values(target, value)?;
        let mut found = self.find(&aim(target, Operation::Select, &values)).await?;
        let written = self.choose_options(&mut found, values).await?;
        self.confirm(written).await?;
        self.check_taken(&Effects::default()).await
    }

    pub(super) async fn toggle(&mut self, target: &Target, on: bool) -> Result<()> {
        let mut found = self.find(&Aim::new(target, if on { Operation::Check } else { Operation::Uncheck })).await?;
        let written = self.set_toggle(&mut found, on).await?;
        self.confirm(vec![written]).await?;
        self.check_taken(&Effects::default()).await
    }

    pub(super) fn field_values(&self, target: &Target, value: &Value) -> Result<Vec<Typed>> {
        texts(self.given(&self.field_name(target), self.scope.value(value)?))
    }
}

/// No policy but `standard` has a say in where a secret goes.
pub(super) fn aim(target: &Target, operation: Operation, values: &[Typed]) -> Aim {
    Aim { sealed: values.iter().any(|value| !value.secrets().is_empty()), ..Aim::new(target, operation) }
}
