//! What each variable stands for, judged by how the spec uses it. Tests that nobody planned
//! choose their values by role: a large test has large sizes, but not the last kind of query only.

use super::expr::VariableId;
use super::model::{Model, Role, Scope, Variable, VariableKind};

/// A repeated value with no more choices than this is taken for a kind of query.
const MOST_KINDS: i128 = 4;

impl Model {
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = VariableId> {
        (0..self.roles.len()).filter(move |id| self.roles[*id] == role)
    }

    pub fn sizes(&self) -> Vec<VariableId> {
        self.with_role(Role::Size).chain(self.with_role(Role::InnerSize)).collect()
    }

    /// Needs the windows.
    pub fn find_roles(&self) -> Vec<Role> {
        (0..self.variables.len()).map(|id| self.role(id)).collect()
    }

    fn role(&self, id: VariableId) -> Role {
        let variable = &self.variables[id];
        let (low, high) = (variable.low.expr.variables(), variable.high.expr.variables());
        let is_number = variable.kind == VariableKind::Number;
        let is_repeated = variable.scope != 0;
        let is_list_below = |later: &Variable| {
            later.high.expr.uses(id) && (later.scope != variable.scope || !later.is_scalar())
        };
        if self.is_selector(id) {
            Role::Selector
        } else if variable.is_size && self.counts_cases(id) {
            Role::Cases
        } else if variable.is_size && high.is_empty() {
            Role::Size
        } else if variable.is_size {
            Role::InnerSize
        } else if !is_number {
            Role::Value
        } else if high.iter().any(|other| self.variables[*other].kind == VariableKind::Index) {
            Role::Parent
        } else if self.variables.iter().any(is_list_below) {
            Role::Limit
        } else if low.iter().any(|other| self.variables[*other].scope == variable.scope) {
            Role::End
        } else if self.variables.iter().any(|later| later.low.expr.uses(id))
            || (!high.is_empty() && (is_repeated || variable.is_scalar()))
        {
            Role::Start
        } else {
            Role::Value
        }
    }

    /// Whether it has few values, and opens a repeated line or decides an `if`.
    fn is_selector(&self, id: VariableId) -> bool {
        let variable = &self.variables[id];
        let in_block = || {
            self.variables
                .iter()
                .filter(|other| other.scope == variable.scope && other.kind != VariableKind::Index)
        };
        let is_first = self.variables[..id]
            .iter()
            .all(|earlier| earlier.scope != variable.scope || earlier.kind == VariableKind::Index);
        let is_alone = in_block().count() == 1 && !variable.is_size;
        let decides =
            |scope: &Scope| scope.is_branch && scope.count.as_ref().is_some_and(|c| c.uses(id));
        let opens_a_line = variable.scope != 0 && is_first && !is_alone;
        (variable.kind == VariableKind::Number
            && variable.is_scalar()
            && variable.high.expr.constant().is_some())
            && (2..=MOST_KINDS).contains(&self.windows[id].size())
            && (opens_a_line || self.scopes.iter().any(decides))
    }

    /// Whether it counts an outermost block that has sizes of its own, which it would multiply.
    fn counts_cases(&self, id: VariableId) -> bool {
        let is_used_elsewhere = self.variables.iter().any(|other| {
            other.kind != VariableKind::Index
                && (other.high.expr.uses(id) || other.length().uses(id))
        });
        let multiplies = |inner: VariableId| {
            let is_outermost = |scope: &usize| self.scopes[*scope].parent == Some(0);
            let outermost = self.ancestry(self.variables[inner].scope).find(is_outermost);
            let count = outermost.and_then(|scope| self.scopes[scope].count.as_ref());
            self.variables[inner].is_size
                && self.windows[inner].size() > MOST_KINDS
                && count.is_some_and(|count| count.uses(id))
        };
        !is_used_elsewhere && (0..self.variables.len()).any(multiplies)
    }
}
