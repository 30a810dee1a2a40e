//! Drawing a value from a range in each of the ways that a plan or a style can ask for.

use super::notable;
use super::random::Random;
use crate::spec::params::Pick;
use crate::spec::span::Span;

impl Random {
    /// `range` must not be empty.
    #[inline]
    pub fn pick(&mut self, pick: Pick, range: Span) -> i128 {
        match pick {
            Pick::Uniform | Pick::Mixed => self.within(range),
            Pick::Min => range.low,
            Pick::Max | Pick::Balanced => range.high,
            Pick::Middle => range.low + (range.high - range.low) / 2,
            Pick::Extremes => self.choose(&[range.low, range.high]),
            Pick::Near(_) | Pick::Around(..) | Pick::Low(_) | Pick::High(_) => {
                self.within(pick.part(range, 0))
            }
            Pick::Spread => {
                let bits = self.below(u64::from(range.size().ilog2()) + 2);
                self.within(Pick::Near(1 << bits).part(range, 0))
            }
            Pick::Notable => notable::draw(self, range),
            Pick::Any => {
                let ways =
                    [Pick::Near(2), Pick::Spread, Pick::Uniform, Pick::Low(1), Pick::High(1)];
                let way = self.choose(&ways);
                self.pick(way, range)
            }
        }
    }
}

impl Pick {
    /// The part of `range` that it draws from, were its reach `extra` longer.
    #[inline]
    pub fn part(self, range: Span, extra: i128) -> Span {
        range.within(match self {
            Self::Near(reach) => {
                let middle = range.nearest(0);
                Span { low: middle - reach - extra, high: middle + reach + extra }
            }
            Self::Around(centre, reach) => {
                let width = 2 * (reach + extra);
                let low = (centre - reach - extra).min(range.high - width).max(range.low);
                Span { low, high: low + width }
            }
            Self::Low(reach) => Span { high: range.low + reach + extra, ..range },
            Self::High(reach) => Span { low: range.high - reach - extra, ..range },
            _ => range,
        })
    }

    /// Whether it keeps to a part of the range.
    pub fn has_reach(self) -> bool {
        matches!(self, Self::Near(_) | Self::Around(..) | Self::Low(_) | Self::High(_))
    }
}
