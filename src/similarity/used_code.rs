//! Tells the code that a program uses from what it only carries: imports, a personal library,
//! and functions or variables that were added to make it look different.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::syntax::{Blocks, Definition, DefinitionKind, Source, TokenKind};

/// The language or its library calls these, though no code names them.
const CALLED_UNNAMED: [&str; 12] = [
    "run",
    "call",
    "compare",
    "compareTo",
    "equals",
    "hashCode",
    "toString",
    "operator",
    "init",
    "cmp",
    "fmt",
    "next",
];
/// With fewer tokens in use, the files are taken for a library that is called from elsewhere.
const SMALLEST_PROGRAM: usize = 30;
/// The owner of the tokens that are in no definition.
const TOP_LEVEL: usize = 0;

/// A name's hash, by its language's rule for letter case.
pub type Name = u64;

/// The top level, or a definition without those inside it.
#[derive(Default)]
struct Part {
    parent: usize,
    name: Name,
    is_entry: bool,
    is_called_unnamed: bool,
    mentions: Vec<Name>,
    size: usize,
}

/// For each token of each source, a number for the definition that it is in; `None` if it is not
/// used. `called` are the names that code outside these sources uses, if those are known.
pub fn owners(sources: &[Source<'_>], called: Option<&HashSet<Name>>) -> Vec<Vec<Option<usize>>> {
    let mut parts = vec![Part::default()];
    let mut owners: Vec<_> = sources.iter().map(|source| divide(source, &mut parts)).collect();
    let Some(called) = called else { return owners };
    let is_used = reached(&parts, called);
    let size: usize =
        (parts.iter().zip(&is_used)).map(|(part, is)| part.size * usize::from(*is)).sum();
    let lacks_entry = sources.iter().any(|source| source.syntax.entry.is_some())
        && called.is_empty()
        && !parts.iter().any(|part| part.is_entry);
    if size >= SMALLEST_PROGRAM && !lacks_entry {
        for owner in owners.iter_mut().flatten() {
            owner.take_if(|part| !is_used[*part]);
        }
    }
    owners
}

/// FNV-1a, which is the same on every machine.
pub fn name_at(source: &Source<'_>, at: usize) -> Name {
    source.word(at).iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        let byte = if source.syntax.ignore_case { byte.to_ascii_lowercase() } else { *byte };
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Adds the source's definitions to `parts`, and returns the owner of each token.
fn divide(source: &Source<'_>, parts: &mut Vec<Part>) -> Vec<Option<usize>> {
    let mut definitions = source.definitions().into_iter().peekable();
    let mut open: Vec<(usize, Definition)> = Vec::new();
    let mut owners = Vec::with_capacity(source.tokens.len());
    let mut import_end = 0;
    for (at, token) in source.tokens.iter().enumerate() {
        while open.pop_if(|(_, definition)| definition.tokens.end <= at).is_some() {}
        while let Some(definition) = definitions.next_if(|next| next.tokens.start <= at) {
            parts.push(part(source, &definition, open.last().map_or(TOP_LEVEL, |own| own.0)));
            open.push((parts.len() - 1, definition));
        }
        let (owner, inside) = open.last().map_or((TOP_LEVEL, None), |own| (own.0, Some(&own.1)));
        if at >= import_end && source.syntax.is_among(source.word(at), &source.syntax.import_words)
        {
            import_end = end_of_import(source, at);
        }
        let is_in = |kind| inside.is_some_and(|definition| definition.kind == kind);
        if !is_in(DefinitionKind::Function) && !token.in_directive && at >= import_end {
            import_end = end_of_prototype(source, at).unwrap_or(import_end);
        }
        if token.kind == TokenKind::Name
            && at >= import_end
            && inside.is_none_or(|own| own.name != at)
        {
            parts[owner].mentions.push(name_at(source, at));
        }
        let is_code = at >= import_end && (!token.in_directive || is_in(DefinitionKind::Macro));
        parts[owner].size += usize::from(is_code);
        owners.push(is_code.then_some(owner));
    }
    if source.syntax.blocks == Blocks::Indented {
        // A string that stands alone is a comment.
        for mut statement in statements(source) {
            let tokens = statement.clone();
            if statement.all(|at| source.kind(at) == Some(TokenKind::String)) {
                owners[tokens].fill(None);
            }
        }
    }
    owners
}

fn part(source: &Source<'_>, definition: &Definition, parent: usize) -> Part {
    let is = |name: &str| source.is(definition.name, name);
    Part {
        parent,
        name: name_at(source, definition.name),
        is_entry: source.syntax.entry.as_deref().is_some_and(is),
        is_called_unnamed: CALLED_UNNAMED.into_iter().any(is)
            || source.word(definition.name).starts_with(b"__"),
        ..Part::default()
    }
}

/// The end of the statement that the import word at `at` starts; `at` if it starts none.
fn end_of_import(source: &Source<'_>, at: usize) -> usize {
    if !source.tokens[at].starts_line && !source.is(at - 1, ";") {
        return at;
    }
    let mut end = at + 1;
    while source.tokens.get(end).is_some_and(|token| !token.starts_line)
        && !matches!(source.word(end - 1), b";" | b"{")
    {
        end = if source.is(end, "(") { source.after(end) } else { end + 1 };
    }
    end
}

/// The end of `int f(int);`, if that starts at `at`. To declare a function is not to use it.
fn end_of_prototype(source: &Source<'_>, at: usize) -> Option<usize> {
    const LONGEST_TYPE: usize = 8;
    let is_first = at == 0 || matches!(source.word(at - 1), b";" | b"{" | b"}");
    if !source.syntax.directives || !(is_first || source.tokens[at].starts_line) {
        return None;
    }
    let is_type = |at: usize| {
        matches!(source.kind(at), Some(TokenKind::Name | TokenKind::Keyword)) || source.is(at, "*")
    };
    let bracket = (at..at + LONGEST_TYPE).find(|at| !is_type(*at))?;
    let end = source.after(bracket);
    (bracket > at + 1 && source.is(bracket, "(") && source.is(end, ";")).then_some(end + 1)
}

/// For each part, whether the entry or the top level leads to it. Names are not resolved: to name
/// one method `add` is to use them all, in every type that is used.
fn reached(parts: &[Part], called: &HashSet<Name>) -> Vec<bool> {
    let mut by_name: HashMap<Name, Vec<usize>> = HashMap::new();
    let mut members = vec![Vec::new(); parts.len()];
    for (index, part) in parts.iter().enumerate().skip(1) {
        by_name.entry(part.name).or_default().push(index);
        members[part.parent].push(index);
    }
    let mut is_named: Vec<bool> =
        parts.iter().map(|part| part.is_called_unnamed || called.contains(&part.name)).collect();
    let mut is_used = vec![false; parts.len()];
    let mut pending: Vec<usize> =
        (0..parts.len()).filter(|index| *index == TOP_LEVEL || parts[*index].is_entry).collect();
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut is_used[index], true) {
            continue;
        }
        pending.push(parts[index].parent);
        pending.extend(members[index].iter().filter(|member| is_named[**member]));
        for other in parts[index].mentions.iter().filter_map(|name| by_name.remove(name)).flatten()
        {
            is_named[other] = true;
            if is_used[parts[other].parent] {
                pending.push(other);
            }
        }
    }
    is_used
}

/// Drops the statements that define a name which is never seen again.
pub fn drop_unused_variables(sources: &[Source<'_>], owners: &mut [Vec<Option<usize>>]) {
    let mut counts: HashMap<Name, usize> = HashMap::new();
    for (source, owners) in sources.iter().zip(&*owners) {
        for (at, token) in source.tokens.iter().enumerate() {
            if token.kind == TokenKind::Name && owners[at].is_some() {
                *counts.entry(name_at(source, at)).or_default() += 1;
            }
        }
    }
    for (source, owners) in sources.iter().zip(owners) {
        for statement in statements(source) {
            let name = variable(source, &statement).map(|at| name_at(source, at));
            if name.is_some_and(|name| counts.get(&name) == Some(&1)) {
                owners[statement].fill(None);
            }
        }
    }
}

/// The stretches between `;`, braces and, where they count, line ends.
fn statements(source: &Source<'_>) -> Vec<Range<usize>> {
    let (mut all, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(token) = source.tokens.get(at) {
        let is_block = matches!(source.word(at), b"{" | b"}")
            && !(source.is(at, "{") && at > 0 && source.is(at - 1, "="));
        let next = if is_block { at + 1 } else { source.after(at) };
        let ends_line = source.tokens.get(next).is_none_or(|next| next.starts_line);
        if is_block || token.in_directive {
            start = next;
        } else if source.is(at, ";") || (ends_line && source.syntax.lines_end_statements) {
            all.push(start..next);
            start = next;
        }
        at = next;
    }
    all
}

/// The name in `int a;`, `int a[9] = ...` or `a = ...`.
fn variable(source: &Source<'_>, statement: &Range<usize>) -> Option<usize> {
    let mut name = None;
    let mut at = statement.start;
    while at < statement.end {
        match (source.kind(at)?, source.word(at)) {
            (_, b"=" | b":=") => return name,
            (_, b";") => return name.filter(|name| *name > statement.start),
            (TokenKind::Name, _) => name = Some(at),
            (TokenKind::Keyword, _) | (_, b"<" | b">" | b">>" | b"*" | b"::" | b"[") => {}
            _ => return None,
        }
        at = source.after(at);
    }
    None
}
