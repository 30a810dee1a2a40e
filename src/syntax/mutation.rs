//! Mutants of a source: each has one mistake of a kind that people make. Only tokens are looked at,
//! so some mutants will not compile, and many will do just what the source does.

use std::collections::HashSet;
use std::ops::Range;

use super::definitions::DefinitionKind;
use super::lexer::TokenKind;
use super::source::Source;
use super::table::Blocks;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutationKind {
    NarrowType,
    Comparison,
    OffByOne,
    StartValue,
    SpecialCase,
    Condition,
    Statement,
    Modulus,
    Constant,
    Function,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub kind: MutationKind,
    /// Of the first change, counted from 1.
    pub line: u32,
    /// Bytes of the text and what takes their place, in order.
    edits: Vec<(Range<usize>, String)>,
}

const COMPARISONS: &str = "<:<= <=:< >:>= >=:>";
const FUNCTIONS: &str = "min:max max:min fmin:fmax fmax:fmin abs: fabs: llabs: ceil:floor floor:ceil \
    round:floor lower_bound:upper_bound upper_bound:lower_bound bisect_left:bisect_right \
    bisect_right:bisect_left sorted:list multiset:set";
const NARROWER: &str = "long:int ll:int LL:int int64_t:int32_t uint64_t:uint32_t __int128:long \
    double:float i64:i32 u64:u32 i128:i64 u128:u64 f64:f32 Long:Integer nextLong:nextInt \
    parseLong:parseInt";
const NARROWER_FORMATS: &str = "%lld:%d %llu:%u %ld:%d %lf:%f %Lf:%lf";
/// Statements with one of these words put something back in order, and are easy to forget.
const FORGETTABLE: &str =
    "break continue %= clear memset fill assign sort sort_unstable reverse swap";
const EMPTY_VALUES: &str = "0 false False \"\"";
/// How far the `>` of a template is looked for.
const LONGEST_TYPE: usize = 40;

impl MutationKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NarrowType => "a narrower type",
            Self::Comparison => "another comparison",
            Self::OffByOne => "off by one",
            Self::StartValue => "another start value",
            Self::SpecialCase => "a dropped case",
            Self::Condition => "a dropped condition",
            Self::Statement => "a dropped statement",
            Self::Modulus => "a dropped modulus",
            Self::Constant => "another size or bound",
            Self::Function => "another function",
        }
    }
}

impl Mutant {
    pub fn applied_to(&self, text: &[u8]) -> Vec<u8> {
        let mut changed = text.to_vec();
        for (range, new) in self.edits.iter().rev() {
            changed.splice(range.clone(), new.bytes());
        }
        changed
    }
}

impl Source<'_> {
    /// Every mutant, in the order of the text; the one with all its types narrowed is first.
    pub fn mutants(&self) -> Vec<Mutant> {
        let left_alone = self.left_alone();
        let places = || (0..self.tokens.len()).filter(|at| !left_alone.contains(at));
        let mut mutants: Vec<Mutant> = self.all_types_narrowed(places()).into_iter().collect();
        for at in places() {
            let mut add = |kind, tokens: Range<usize>, new: &str| {
                let edits = vec![(self.bytes_of(tokens), new.to_owned())];
                mutants.push(Mutant { kind, line: self.tokens[at].line, edits });
            };
            self.change_word(at, &mut add);
            self.change_start(at, &mut add);
            self.change_number(at, &mut add);
            self.shorten_loop(at, &mut add);
            self.drop_condition(at, &mut add);
            self.drop_statement(at, &mut add);
        }
        mutants
    }

    /// Imports, the brackets of templates, and definitions that nothing uses.
    fn left_alone(&self) -> HashSet<usize> {
        let mut places = HashSet::new();
        let (mut seen, mut used) = (HashSet::new(), HashSet::new());
        for at in 0..self.tokens.len() {
            let word = self.word(at);
            if !seen.insert(word) {
                used.insert(word);
            }
            let is_directive =
                self.kind(at) == Some(TokenKind::Directive) && !self.is(at + 1, "define");
            if is_directive || matches!(word, b"import" | b"use") && self.tokens[at].starts_line {
                places.extend(at..self.next_line(at));
            } else if word == b"<" && self.syntax.blocks == Blocks::Braces {
                places.extend(self.template_end(at).into_iter().flat_map(|end| [at, end]));
            }
        }
        for definition in self.definitions() {
            let is_entry =
                self.syntax.entry.as_ref().is_none_or(|main| self.is(definition.name, main));
            // A class and its methods may be called by the runtime or by a library.
            let is_plain = !definition.is_member && definition.kind != DefinitionKind::Type;
            if is_plain && !is_entry && !used.contains(self.word(definition.name)) {
                places.extend(definition.tokens);
            }
        }
        places
    }

    fn template_end(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        for at in open..open + LONGEST_TYPE {
            match (self.word(at), self.kind(at)?) {
                (b"<", _) => depth += 1,
                (b">", _) => depth -= 1,
                (b">>", _) => depth -= 2,
                (b"::" | b"," | b"*" | b"&" | b"[" | b"]" | b"?" | b"_", _) => {}
                (b"and" | b"or", _) | (_, TokenKind::Operator | TokenKind::String) => return None,
                _ => {}
            }
            if depth <= 0 {
                return Some(at);
            }
        }
        None
    }

    fn all_types_narrowed(&self, places: impl Iterator<Item = usize>) -> Option<Mutant> {
        let (mut edits, mut lines) = (Vec::new(), Vec::new());
        for at in places {
            // `ll` is narrowed where it is defined.
            if let Some((tokens, new)) = self.narrower(at).filter(|_| !self.is_one_of(at, "ll LL"))
            {
                edits.push((self.bytes_of(tokens), new.to_owned()));
                lines.push(self.tokens[at].line);
            } else if self.kind(at) == Some(TokenKind::String) {
                let text = String::from_utf8_lossy(self.word(at)).into_owned();
                let narrow =
                    pairs(NARROWER_FORMATS).fold(text, |text, (old, new)| text.replace(old, new));
                edits.push((self.bytes_of(at..at + 1), narrow));
            }
        }
        Some(Mutant { kind: MutationKind::NarrowType, line: *lines.first()?, edits })
    }

    /// The tokens of a wide type that starts at `at`, and the narrower one.
    fn narrower(&self, at: usize) -> Option<(Range<usize>, &'static str)> {
        match (self.word(at.wrapping_sub(1)), self.word(at), self.word(at + 1)) {
            (b"long", b"long" | b"double", _) => None,
            (_, b"long", b"double") => Some((at..at + 2, "double")),
            (_, b"long", b"long" | b"int") => {
                let end = at + 2 + usize::from(self.is(at + 1, "long") && self.is(at + 2, "int"));
                Some((at..end, "int"))
            }
            _ => Some((at..at + 1, self.swapped(at, NARROWER)?)),
        }
    }

    fn change_word(&self, at: usize, add: &mut impl FnMut(MutationKind, Range<usize>, &str)) {
        if let Some(new) = self.swapped(at, COMPARISONS) {
            add(MutationKind::Comparison, at..at + 1, new);
        } else if let Some(new) = self.swapped(at, FUNCTIONS) {
            add(MutationKind::Function, at..at + 1, new);
        } else if let Some((tokens, new)) = self.narrower(at) {
            add(MutationKind::NarrowType, tokens, new);
        } else if self.is_one_of(at, "+ -")
            && self.is(at + 1, "1")
            && self.ends_value(at.wrapping_sub(1))
        {
            add(MutationKind::OffByOne, at..at + 2, "");
        } else if self.is(at, "%")
            && self.ends_value(at + 1)
            && self.kind(at.wrapping_sub(1)) != Some(TokenKind::String)
        {
            add(MutationKind::Modulus, at..at + 2, "");
        }
    }

    /// Starts from 0 in place of `-1`, `INT_MAX`, `i64::MIN` or `a[0]`, and from 1 in place of 0.
    fn change_start(&self, at: usize, add: &mut impl FnMut(MutationKind, Range<usize>, &str)) {
        let Some(end) = self.statement_end(at + 1).filter(|_| self.is(at, "=")) else { return };
        let last = self.word(end - 1);
        let is_capitals = last.len() > 2 && !last.iter().any(u8::is_ascii_lowercase);
        let is_constant = match self.kind(end - 1) {
            Some(TokenKind::Name) => is_capitals || last == b"inf",
            kind => kind == Some(TokenKind::Number),
        };
        let is_prefix = |at| self.is_one_of(at, "- :: . Integer Long i32 i64 u64 math");
        let is_first_item = end == at + 5 && self.is(at + 2, "[") && self.is(at + 3, "0");
        if is_first_item || is_constant && (at + 1..end - 1).all(is_prefix) {
            add(MutationKind::StartValue, at + 1..end, if last == b"0" { "1" } else { "0" });
        }
    }

    fn change_number(&self, at: usize, add: &mut impl FnMut(MutationKind, Range<usize>, &str)) {
        if self.kind(at) != Some(TokenKind::Number) {
            return;
        }
        let text = String::from_utf8_lossy(self.word(at)).replace(['_', '\''], "");
        let digits = text.trim_end_matches(['l', 'L', 'u', 'U']);
        if digits != text {
            add(MutationKind::NarrowType, at..at + 1, digits);
        }
        let Ok(value) = digits.parse::<f64>() else { return };
        let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
        let others = match value {
            2e9.. => vec![1e9],
            // An array of 100005 is often one of just 100000, or has a zero too few.
            100.0.. => vec![(value / 10.0).floor(), ((value - 1.0) / 10.0).floor() * 10.0],
            2.0.. if is_whole => vec![value - 1.0],
            _ if 0.0 < value && value < 1e-4 => vec![0.0, 1e-3],
            _ => Vec::new(),
        };
        for other in others {
            let new = if is_whole { other.to_string() } else { format!("{other:e}") };
            add(MutationKind::Constant, at..at + 1, &new);
        }
    }

    /// Makes a loop end one step early.
    fn shorten_loop(&self, at: usize, add: &mut impl FnMut(MutationKind, Range<usize>, &str)) {
        let last_of_bound = match (self.word(at), self.partner(at + 1)) {
            (b"range", Some(close)) => {
                let commas: Vec<usize> =
                    self.outer(at + 2..close).filter(|at| self.is(*at, ",")).collect();
                Some(commas.get(1).unwrap_or(&close) - 1)
            }
            (b"for", Some(close)) => {
                let mut ends = self.outer(at + 2..close).filter(|at| self.is(*at, ";"));
                let test = ends.next().zip(ends.next());
                test.filter(|(start, end)| (*start..*end).any(|at| self.is(at, "<")))
                    .map(|(_, end)| end - 1)
            }
            (b"..", _) => {
                self.outer(at..self.next_line(at)).find(|at| self.is(*at, "{")).map(|open| open - 1)
            }
            (b"..=", _) => return add(MutationKind::OffByOne, at..at + 1, ".."),
            _ => None,
        };
        if let Some(last) = last_of_bound {
            add(
                MutationKind::OffByOne,
                last..last + 1,
                &format!("{} - 1", String::from_utf8_lossy(self.word(last))),
            );
        }
    }

    /// Makes an `if` never hold, or leaves out one side of its `&&` or `||`.
    fn drop_condition(&self, at: usize, add: &mut impl FnMut(MutationKind, Range<usize>, &str)) {
        if !self.is_one_of(at, "if elif") || self.is(at + 1, "let") {
            return;
        }
        let end = match self.partner(at + 1) {
            Some(close) if self.syntax.bare_functions => Some(close),
            _ => self.outer(at..self.next_line(at)).find(|at| self.is_one_of(*at, ": { else")),
        };
        let start = at + 1 + usize::from(self.syntax.bare_functions);
        let Some(end) = end.filter(|end| *end > start) else { return };
        let never = match &*self.syntax.name {
            "c" => "0",
            "python" => "False",
            _ => "false",
        };
        add(MutationKind::SpecialCase, start..end, never);
        let joints: Vec<usize> =
            self.outer(start..end).filter(|at| self.is_one_of(*at, "&& || and or")).collect();
        if let Some(first) = joints.first() {
            add(MutationKind::Condition, start..first + 1, "");
        }
        for (index, joint) in joints.iter().enumerate() {
            add(MutationKind::Condition, *joint..*joints.get(index + 1).unwrap_or(&end), "");
        }
    }

    fn drop_statement(&self, at: usize, add: &mut impl FnMut(MutationKind, Range<usize>, &str)) {
        let is_script = self.syntax.blocks == Blocks::Indented;
        let follows_one = match is_script {
            true => self.tokens[at].starts_line,
            false => self.is_one_of(at.wrapping_sub(1), "; { } ) else"),
        };
        let is_action = self.is_one_of(at, "break continue")
            || self.kind(at) == Some(TokenKind::Name) && self.is_one_of(at + 1, "= [ . ( :: %=");
        let Some(end) = self.statement_end(at).filter(|_| follows_one && is_action) else { return };
        let is_reset = self.is_one_of(end - 1, EMPTY_VALUES) && self.is(end.wrapping_sub(2), "=");
        if is_reset || self.outer(at..end).any(|at| self.is_one_of(at, FORGETTABLE)) {
            add(MutationKind::Statement, at..end, if is_script { "pass" } else { "" });
        }
    }

    /// Where the statement or the declared value that starts at `at` ends, if it holds anything.
    fn statement_end(&self, at: usize) -> Option<usize> {
        let line_end = self.next_line(at).min(self.tokens.len());
        let end = match self.outer(at..line_end).find(|at| self.is_one_of(*at, "; , ) } {")) {
            Some(end) => Some(end).filter(|end| self.is_one_of(*end, "; ,")),
            None => Some(line_end).filter(|_| self.syntax.lines_end_statements),
        };
        end.filter(|end| *end > at)
    }

    /// The positions in `tokens` that no bracket opened there encloses.
    fn outer(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(tokens.start), |at| Some(self.after(*at)));
        all.take_while(move |at| *at < tokens.end)
    }

    fn ends_value(&self, at: usize) -> bool {
        matches!(self.kind(at), Some(TokenKind::Name | TokenKind::Number))
            || self.is_one_of(at, ") ]")
    }

    fn is_one_of(&self, at: usize, words: &str) -> bool {
        words.split(' ').any(|word| self.is(at, word))
    }

    fn swapped(&self, at: usize, table: &'static str) -> Option<&'static str> {
        pairs(table).find(|(old, _)| self.is(at, old)).map(|(_, new)| new)
    }

    fn bytes_of(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].range().start..self.tokens[tokens.end - 1].range().end
    }
}

/// The entries of a table that is written as `old:new old:new`.
fn pairs(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.split_whitespace().filter_map(|pair| pair.split_once(':'))
}
