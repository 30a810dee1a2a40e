use super::Context;
use crate::layout::Loaded;

pub fn prepare(_context: &Context<'_>, _loaded: &mut Loaded) {}
