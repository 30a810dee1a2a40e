//! The formulas that the length of a list may follow, each with a cost for how unusual it is.

/// Variables and blocks are numbered in the order of the input. Block 0 is the whole input.
pub type ColumnId = usize;

#[derive(Clone, Copy)]
pub enum Count {
    Constant(usize),
    Of(&'static Form, [ColumnId; 2]),
}

pub struct Form {
    /// With `$` for the first variable and `@` for the second.
    text: &'static str,
    cost: u32,
    value: fn(i64, i64) -> i64,
}

/// No larger value is a count, and no form overflows below it.
const LARGEST: i64 = 1 << 30;

static FORMS: [Form; 15] = [
    Form { text: "$", cost: 0, value: |n, _| n },
    Form { text: "$-1", cost: 4, value: |n, _| n - 1 },
    Form { text: "$+1", cost: 12, value: |n, _| n + 1 },
    Form { text: "2*$", cost: 30, value: |n, _| 2 * n },
    Form { text: "$-2", cost: 22, value: |n, _| n - 2 },
    Form { text: "2^$", cost: 22, value: |n, _| 1 << n.min(40) },
    Form { text: "2*$-1", cost: 34, value: |n, _| 2 * n - 1 },
    Form { text: "2*$+1", cost: 34, value: |n, _| 2 * n + 1 },
    Form { text: "$*$", cost: 28, value: |n, _| n * n },
    Form { text: "2^$-1", cost: 30, value: |n, _| (1 << n.min(40)) - 1 },
    Form { text: "$*($-1)/2", cost: 30, value: |n, _| n * (n - 1) / 2 },
    Form { text: "3*$", cost: 36, value: |n, _| 3 * n },
    Form { text: "$-@", cost: 20, value: |n, m| n - m },
    Form { text: "$*@", cost: 24, value: |n, m| n * m },
    Form { text: "$+@", cost: 34, value: |n, m| n + m },
];

impl Count {
    /// Every formula of these variables, with its cost. Of two that tie, the earlier one wins.
    pub fn all(variables: &[ColumnId]) -> Vec<(u32, Self)> {
        let mut counts = Vec::new();
        for form in &FORMS {
            for (at, first) in variables.iter().enumerate() {
                let others = if form.text.contains('@') { &variables[at + 1..] } else { &[*first] };
                counts.extend(
                    others.iter().map(|other| (form.cost, Self::Of(form, [*first, *other]))),
                );
            }
        }
        counts
    }

    #[inline]
    pub fn value(self, values: &[Option<i64>]) -> Option<usize> {
        match self {
            Self::Constant(count) => Some(count),
            Self::Of(form, columns) => {
                let [first, second] =
                    columns.map(|id| values[id].filter(|v| (0..LARGEST).contains(v)));
                usize::try_from((form.value)(first?, second?)).ok()
            }
        }
    }

    /// Whether it is one variable, with nothing added.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Of(form, _) if form.cost == 0)
    }

    /// Exchanges what is added to two variables, which keeps their sum: `n, m-1` gives `n-1, m`.
    pub fn with_offsets_exchanged(self, other: Self) -> Option<(Self, Self)> {
        let (Self::Of(one, first), Self::Of(two, second)) = (self, other) else { return None };
        let is_offset = |form: &Form| matches!(form.text, "$" | "$-1" | "$+1" | "$-2");
        (is_offset(one) && is_offset(two) && one.text != two.text)
            .then_some((Self::Of(two, first), Self::Of(one, second)))
    }

    pub fn variables(&self) -> &[ColumnId] {
        match self {
            Self::Constant(_) => &[],
            Self::Of(_, columns) => columns,
        }
    }

    pub fn text(self, name: impl Fn(ColumnId) -> String) -> String {
        match self {
            Self::Constant(count) => count.to_string(),
            Self::Of(form, [first, second]) => {
                form.text.replace('$', &name(first)).replace('@', &name(second))
            }
        }
    }
}
