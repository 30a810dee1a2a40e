//! A style is a way to choose values for each role, with shapes. The default tests and the
//! inputs of a search are made from styles, which give way where the spec does not allow them.

use std::sync::Arc;

use super::generate::Random;
use super::model::{Model, Role, VariableKind};
use super::params::{GenParams, Pick, Split};
use super::shapes::{ARRAY_SHAPES, GRID_SHAPES, Mix, Reuse, Shapes, TREE_SHAPES, WORD_SHAPES};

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
            word: if random.one_in(3) { Default::default() } else { random.choose(&WORD_SHAPES).1 },
            grid: any_shape(random, &GRID_SHAPES, 3),
            mix: random.choose(&mixes),
            reuse: if random.one_in(4) { any_reuse(random) } else { Reuse::Never },
            palette: any_palette(random),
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
        match random.below(6) {
            0..=2 => give_each_a_scale(&mut params, size, random),
            3 => set_one_apart(&mut params, random),
            _ => {}
        }
        let sizes = model.sizes();
        if sizes.len() > 1 && random.one_in(3) {
            params.picks[random.choose(&sizes)] = Pick::Near(random.choose(&[2, size.isqrt()]));
        }
        params
    }
}

/// Varies a recipe in one respect, and keeps the sizes and the shapes that it was made for.
pub fn change_one_thing(params: &mut GenParams, random: &mut Random) {
    let model = Arc::clone(&params.model);
    let (size, values) = (greatest_size(&model), free_values(&model));
    let inner_sizes: Vec<_> = model.with_role(Role::InnerSize).collect();
    match random.below(8) {
        0 if !inner_sizes.is_empty() => {
            let ways = [Pick::Low(2), Pick::Near(size.isqrt()), Pick::Middle, Pick::High(2)];
            params.picks[random.choose(&inner_sizes)] = random.choose(&ways);
        }
        1 => params.shapes.reuse = any_reuse(random),
        _ if model.has_words() && (values.is_empty() || random.one_in(2)) => {
            params.shapes.palette = any_palette(random);
            if params.shapes.word == Default::default() {
                params.shapes.word = random.choose(&WORD_SHAPES).1;
            }
        }
        2 | 3 if !values.is_empty() => {
            params.picks[random.choose(&values)] = any_values(&model, size, random);
        }
        4 | 5 => set_one_apart(params, random),
        _ => give_each_a_scale(params, size, random),
    }
}

/// Lists the numbers that are neither sizes nor bound to a shape.
fn free_values(model: &Model) -> Vec<usize> {
    let is_free = |id: &usize| {
        matches!(model.roles[*id], Role::Value | Role::Limit | Role::Start | Role::End)
            && model.variables[*id].kind == VariableKind::Number
    };
    (0..model.roles.len()).filter(is_free).collect()
}

fn give_each_a_scale(params: &mut GenParams, size: i128, random: &mut Random) {
    for id in free_values(&params.model) {
        // Positions are mostly left to the style, which makes intervals long or short.
        if params.model.roles[id] == Role::Value || random.one_in(2) {
            params.picks[id] = any_values(&params.model, size, random);
        }
    }
}

/// Makes one value great and the others tiny, or the other way round.
fn set_one_apart(params: &mut GenParams, random: &mut Random) {
    let values = free_values(&params.model);
    let great = random.choose(&[Pick::Max, Pick::High(9), Pick::Uniform]);
    let tiny = Pick::Near(random.choose(&[1, 3, 10]));
    let (own, others) = if random.one_in(3) { (tiny, great) } else { (great, tiny) };
    values.iter().for_each(|id| params.picks[*id] = others);
    if !values.is_empty() {
        params.picks[random.choose(&values)] = own;
    }
}

fn any_reuse(random: &mut Random) -> Reuse {
    if random.one_in(2) { Reuse::Often } else { Reuse::UntilLate(random.below(256) as u8) }
}

fn any_palette(random: &mut Random) -> Option<[u8; 3]> {
    Some([(); 3].map(|()| random.below(256) as u8))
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
