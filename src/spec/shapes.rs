//! The shapes that trees, arrays, words, grids and lists of queries can take, and their names.

use super::model::{Model, Role, Statement, VariableKind};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shapes {
    pub tree: TreeShape,
    pub array: ArrayShape,
    pub word: WordShape,
    pub grid: GridShape,
    pub mix: Mix,
    pub reuse: Reuse,
    /// It chooses the few letters that shaped words use. With `None` they are the alphabet's first.
    pub palette: Option<[u8; 3]>,
}

/// How often a token repeats an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reuse {
    #[default]
    Never,
    Often,
    /// Always until the last eighth of a list, for the variables of this mask.
    UntilLate(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TreeShape {
    #[default]
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// Each vertex hangs from one of the few before it.
    Deep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ArrayShape {
    #[default]
    Random,
    Equal,
    Sorted,
    Reversed,
    FewValues,
    Extremes,
    /// Rising, then falling.
    Mountain,
}

/// All but the default keep to a few letters of the alphabet, so that words share them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WordShape {
    /// As the shape of arrays has it.
    #[default]
    LikeArrays,
    OneLetter,
    TwoLetters,
    /// A short pattern again and again. A later word is cut from the one before it.
    Periodic,
    Palindrome,
    /// One letter, and now and then any other.
    RareLetters,
    /// Runs of a few letters, of any length.
    Runs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GridShape {
    #[default]
    Random,
    Open,
    Maze,
    Spiral,
}

/// How the kinds of query share a list. The number picks a kind, counting round.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mix {
    #[default]
    Even,
    Only(usize),
    Mostly(usize),
    /// All of this kind first, then all of the next.
    InTurn(usize),
}

pub const TREE_SHAPES: [(&str, TreeShape); 5] = [
    ("path", TreeShape::Path),
    ("star", TreeShape::Star),
    ("caterpillar", TreeShape::Caterpillar),
    ("binary", TreeShape::Binary),
    ("deep", TreeShape::Deep),
];
pub const ARRAY_SHAPES: [(&str, ArrayShape); 6] = [
    ("equal", ArrayShape::Equal),
    ("sorted", ArrayShape::Sorted),
    ("reversed", ArrayShape::Reversed),
    ("extremes", ArrayShape::Extremes),
    ("few-values", ArrayShape::FewValues),
    ("mountain", ArrayShape::Mountain),
];
pub const WORD_SHAPES: [(&str, WordShape); 6] = [
    ("one-letter", WordShape::OneLetter),
    ("periodic", WordShape::Periodic),
    ("two-letters", WordShape::TwoLetters),
    ("rare-letters", WordShape::RareLetters),
    ("palindrome", WordShape::Palindrome),
    ("runs", WordShape::Runs),
];
pub const GRID_SHAPES: [(&str, GridShape); 3] =
    [("open", GridShape::Open), ("maze", GridShape::Maze), ("spiral", GridShape::Spiral)];

impl Model {
    pub fn has_edges(&self) -> bool {
        self.variables.iter().any(|variable| matches!(variable.kind, VariableKind::Vertex { .. }))
    }

    pub fn has_trees(&self) -> bool {
        self.has_edges() || self.roles.contains(&Role::Parent)
    }

    pub fn has_words(&self) -> bool {
        self.variables.iter().any(|variable| matches!(variable.kind, VariableKind::Word(_)))
    }

    pub fn has_grids(&self) -> bool {
        self.statements().iter().any(|(_, statement)| matches!(statement, Statement::Grid(_)))
    }

    /// The most kinds that a query has, as lines of an `either` or as values of a variable.
    pub fn kinds_of_query(&self) -> usize {
        let lines = self.statements().into_iter().map(|(_, statement)| match statement {
            Statement::Either(alternatives) => alternatives.len(),
            _ => 0,
        });
        let selectors = self.with_role(Role::Selector).map(|id| self.windows[id].size() as usize);
        lines.chain(selectors).max().unwrap_or(0)
    }

    /// The shapes that a plan can name, other than `random`: those that make a difference here.
    pub fn shapes(&self) -> Vec<(&'static str, Shapes)> {
        let plain = Shapes::default();
        let has_list = self.has_words() || self.variables.iter().any(|v| !v.is_scalar());
        let has_value = self.variables.iter().any(|v| v.kind == VariableKind::Number && !v.is_size);
        let mut shapes = Vec::new();
        if self.has_trees() {
            shapes.extend(TREE_SHAPES.map(|(name, tree)| (name, Shapes { tree, ..plain })));
        }
        for (name, array) in ARRAY_SHAPES {
            if has_list || (has_value && array == ArrayShape::Extremes) {
                shapes.push((name, Shapes { array, ..plain }));
            }
        }
        if self.has_words() {
            shapes.extend(WORD_SHAPES.map(|(name, word)| (name, Shapes { word, ..plain })));
        }
        if self.has_grids() {
            shapes.extend(GRID_SHAPES.map(|(name, grid)| (name, Shapes { grid, ..plain })));
        }
        shapes
    }
}
