//! A style is a way to choose values for each role, with shapes. The default tests and the
//! inputs of a search are made from styles, which give way where the spec does not allow them.

use std::sync::Arc;

use super::generate::Random;
use super::model::{Model, Role};
use super::params::{GenParams, Pick, Split};
use super::shapes::{ARRAY_SHAPES, GRID_SHAPES, Mix, Shapes, TREE_SHAPES, WORD_SHAPES};

/// Without a `total`, the most cases of the greatest size can come to gigabytes.
const ENOUGH_BYTES: usize = 4 << 20;
/// Numbers such as primes take too long to find for longer lists than this.
const MOST_NOTABLE: i128 = 2000;

pub const LONG_INTERVALS: [Pick; 2] = [Pick::Low(8), Pick::High(8)];
pub const SHORT_INTERVALS: [Pick; 2] = [Pick::Uniform, Pick::Low(2)];

#[derive(Clone, Copy)]
pub struct Style {
    pub cases: Pick,
    pub sizes: Pick,
    pub inner_sizes: Pick,
    pub limits: Pick,
    /// For the start of an interval or any other position, and for its end.
    pub positions: [Pick; 2],
    pub values: Pick,
    pub shapes: Shapes,
    pub split: Split,
    pub enough_bytes: usize,
}

impl Style {
    pub fn new(sizes: Pick, values: Pick) -> Self {
        Self {
            cases: sizes,
            sizes,
            inner_sizes: sizes,
            limits: values,
            positions: [values; 2],
            values,
            shapes: Shapes::default(),
            split: Split::Random,
            enough_bytes: ENOUGH_BYTES,
        }
    }

    /// As large as the spec allows; sizes that limit each other come out about equal.
    pub fn largest(values: Pick) -> Self {
        Self {
            cases: Pick::Max,
            limits: Pick::Max,
            positions: [Pick::Uniform; 2],
            split: Split::OneHuge,
            ..Self::new(Pick::Balanced, values)
        }
    }

    pub fn params(self, model: &Arc<Model>) -> GenParams {
        let pick = |role: &Role| match role {
            Role::Cases => self.cases,
            Role::Size => self.sizes,
            Role::InnerSize => self.inner_sizes,
            Role::Limit => self.limits,
            Role::Selector => Pick::Mixed,
            Role::Start | Role::Parent => self.positions[0],
            Role::End => self.positions[1],
            Role::Value => self.values,
        };
        GenParams {
            picks: model.roles.iter().map(pick).collect(),
            shapes: self.shapes,
            split: Some(self.split),
            is_lenient: true,
            enough_bytes: self.enough_bytes,
            ..GenParams::plain(model)
        }
    }

    /// Any style with sizes of up to about `size`.
    pub fn any(model: &Model, size: i128, random: &mut Random) -> Self {
        let sizes = if size <= 16 { Pick::Near(size) } else { Pick::Around(size, size / 4) };
        let values = any_values(model, size, random);
        let positions = [[Pick::Uniform; 2], [values; 2], LONG_INTERVALS, SHORT_INTERVALS];
        let kind = random.index(12);
        let mixes = [Mix::Even, Mix::Even, Mix::Only(kind), Mix::Mostly(kind), Mix::InTurn(kind)];
        let shapes = Shapes {
            tree: any_shape(random, &TREE_SHAPES, 2),
            array: any_shape(random, &ARRAY_SHAPES, 3),
            word: if random.one_in(4) { Default::default() } else { random.choose(&WORD_SHAPES).1 },
            grid: any_shape(random, &GRID_SHAPES, 3),
            mix: random.choose(&mixes),
        };
        Self {
            cases: Pick::Near(size.isqrt().min(4)),
            inner_sizes: random.choose(&[sizes, sizes, Pick::Near(size), Pick::Near(size.isqrt())]),
            limits: random.choose(&[sizes, Pick::Near(4 * size), values, Pick::Max]),
            positions: random.choose(&positions),
            shapes,
            enough_bytes: (size as usize).saturating_mul(256).min(ENOUGH_BYTES),
            ..Self::new(sizes, values)
        }
    }

    /// Like [`Self::params`], but some values, and some sizes, have a way of their own.
    pub fn varied(self, model: &Arc<Model>, size: i128, random: &mut Random) -> GenParams {
        let mut params = self.params(model);
        if random.one_in(2) {
            for id in model.with_role(Role::Value) {
                params.picks[id] = any_values(model, size, random);
            }
        }
        let sizes = model.sizes();
        if sizes.len() > 1 && random.one_in(3) {
            params.picks[random.choose(&sizes)] = Pick::Near(random.choose(&[2, size.isqrt()]));
        }
        params
    }
}

/// Narrow ranges bring out ties, and the ends of a range bring out overflow.
fn any_values(model: &Model, size: i128, random: &mut Random) -> Pick {
    match random.below(16) {
        0 => Pick::Around(0, 1),
        1 => Pick::Near(4),
        2 | 3 => Pick::Near(2 * size),
        4 => Pick::Near(100),
        5 => neighbours(model, random),
        6 | 7 => Pick::Spread,
        8 | 9 => Pick::Uniform,
        10 => Pick::Extremes,
        11 => random.choose(&[Pick::High(2), Pick::Low(2)]),
        12 => random.choose(&[Pick::Max, Pick::Max, Pick::Min]),
        13 => Pick::Any,
        _ if size <= MOST_NOTABLE => Pick::Notable,
        _ => Pick::Uniform,
    }
}

/// Three values next to each other, anywhere in the range of some variable.
pub fn neighbours(model: &Model, random: &mut Random) -> Pick {
    let windows: Vec<_> = model.with_role(Role::Value).map(|id| model.windows[id]).collect();
    if windows.is_empty() {
        return Pick::Around(0, 1);
    }
    let window = random.choose(&windows);
    Pick::Around(random.within(window), 1)
}

/// The greatest value that any size can have; 1 if there are none.
pub fn greatest_size(model: &Model) -> i128 {
    let sizes = (0..model.variables.len()).filter(|id| model.variables[*id].is_size);
    sizes.map(|id| model.windows[id].high).max().unwrap_or(1).clamp(1, 1 << 40)
}

fn any_shape<T: Copy + Default>(random: &mut Random, shapes: &[(&str, T)], odds: u64) -> T {
    if random.one_in(odds) { random.choose(shapes).1 } else { T::default() }
}
