//! A `grid` and its `border`, `place` and `path` rules.

use super::Parser;
use super::names::Meaning;
use super::tokens::Class;
use crate::spec::SpecError;
use crate::spec::alphabet::Alphabet;
use crate::spec::formula::{Formula, Position};
use crate::spec::grid::{Grid, Mark, Route};

const EXAMPLE: &str = r##"grid g[h][w]: "#.""##;
const MOST_ROUTES: usize = 16;

impl Parser<'_> {
    pub(super) fn grid(&mut self, place: Position) -> Result<Grid, SpecError> {
        let name = self.new_name(EXAMPLE)?;
        let Ok([height, width]) = <[Formula; 2]>::try_from(self.dimensions()?) else {
            return Err(self
                .tokens
                .unexpected(&format!("a height and a width, as in `{EXAMPLE}`")));
        };
        self.tokens.expect(":", EXAMPLE)?;
        let filling = self.alphabet(EXAMPLE)?;
        self.declare(&name, Meaning::Grid)?;
        let (name, marks, routes) = (name.text.to_owned(), Vec::new(), Vec::new());
        let mut grid = Grid { name, place, height, width, filling, border: None, marks, routes };
        if self.tokens.peek().text == "{" {
            self.braced(EXAMPLE, |parser| parser.rule(&mut grid))?;
        }
        set_marks_aside(&mut grid)?;
        Ok(grid)
    }

    fn rule(&mut self, grid: &mut Grid) -> Result<(), SpecError> {
        let place = self.tokens.place();
        if self.tokens.take("border") {
            if grid.border.replace(self.alphabet(r##"border "#""##)?).is_some() {
                return Err(place.error("the grid already has a border; remove one"));
            }
            Ok(())
        } else if self.tokens.take("place") {
            self.marks(grid)
        } else if self.tokens.take("path") {
            self.route(grid, place)
        } else {
            Err(self.tokens.unexpected("`border`, `place`, `path` or `}`"))
        }
    }

    fn marks(&mut self, grid: &mut Grid) -> Result<(), SpecError> {
        let example = r#"place "S" "E" on border apart"#;
        let mut letters = Vec::new();
        while letters.is_empty() || matches!(self.tokens.peek().class, Class::Quoted(_)) {
            let place = self.tokens.place();
            let letter = self.letter(example)?;
            if grid.is_mark(letter) || letters.contains(&letter) {
                return Err(place.error("this mark is already placed; remove one"));
            }
            letters.push(letter);
        }
        let mut is_apart = self.tokens.take("apart");
        let on_border = self.tokens.take("on");
        if on_border {
            self.tokens.expect("border", example)?;
            is_apart |= self.tokens.take("apart");
        }
        grid.marks.extend(letters.iter().enumerate().map(|(position, &letter)| {
            let apart_from = if is_apart { letters[..position].to_vec() } else { Vec::new() };
            Mark { letter, on_border, apart_from }
        }));
        Ok(())
    }

    fn route(&mut self, grid: &mut Grid, place: Position) -> Result<(), SpecError> {
        let example = r#"path "S" "E" through ".""#;
        let ends = [self.letter(example)?, self.letter(example)?];
        if ends[0] == ends[1] || !ends.iter().all(|end| grid.is_mark(*end)) {
            return Err(place.error("a path joins two different marks; `place` both above it"));
        }
        if grid.routes.len() == MOST_ROUTES {
            return Err(place.error(format!("a grid has at most {MOST_ROUTES} paths")));
        }
        self.tokens.expect("through", example)?;
        grid.routes.push(Route { ends, through: self.alphabet(example)? });
        Ok(())
    }

    pub(super) fn alphabet(&mut self, example: &str) -> Result<Alphabet, SpecError> {
        self.characters(example).map(|text| Alphabet::new(&text, text.bytes()))
    }

    fn letter(&mut self, example: &str) -> Result<u8, SpecError> {
        let place = self.tokens.place();
        match *self.characters(example)?.as_bytes() {
            [letter] => Ok(letter),
            _ => Err(place.error(format!("a mark is one character, as in `{example}`"))),
        }
    }
}

/// Takes the marks out of the filling, and checks that the rules name only what can appear.
fn set_marks_aside(grid: &mut Grid) -> Result<(), SpecError> {
    let repeating = grid.filling.letters.iter().copied().filter(|letter| !grid.is_mark(*letter));
    grid.filling = Alphabet::new(&grid.filling.text, repeating);
    if grid.filling.letters.is_empty() {
        return Err(grid.place.error("every character is a mark; add one to fill the grid with"));
    }
    let in_border = grid.border.iter().flat_map(|border| &border.letters);
    let in_routes = grid.routes.iter().flat_map(|route| &route.through.letters);
    let mut needed = in_border.chain(in_routes.filter(|letter| !grid.is_mark(**letter)));
    match needed.find(|letter| !grid.filling.has(**letter)) {
        Some(&letter) => Err(grid.place.error(format!(
            "a rule uses `{}`, which cannot fill this grid; list it after the `:`, \
             and do not place it",
            char::from(letter)
        ))),
        None => Ok(()),
    }
}
