//! How text is shown. Every string from outside passes through here, so none can carry an
//! escape sequence to the terminal.

use console::Color;

use crate::render::words::readable;
use crate::report::Verdict;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub has_color: bool,
    pub width: usize,
    pub is_verbose: bool,
    pub is_quiet: bool,
}

impl Style {
    /// For a file or a pipe.
    pub const PLAIN: Self =
        Self { has_color: false, width: 120, is_verbose: false, is_quiet: false };

    pub fn plain(self, text: &str) -> String {
        readable(&text.replace('\t', "    "))
    }

    /// Like [`Self::plain`], for text such as a compiler's, whose further lines are indented.
    pub fn lines(self, text: &str) -> String {
        text.lines().map(|line| self.plain(line)).collect::<Vec<_>>().join("\n  ")
    }

    pub fn bold(self, text: &str) -> String {
        self.paint(text, console::Style::new().bold())
    }

    pub fn dim(self, text: &str) -> String {
        self.paint(text, console::Style::new().dim())
    }

    pub fn good(self, text: &str) -> String {
        self.colored(text, Color::Green)
    }

    pub fn bad(self, text: &str) -> String {
        self.colored(text, Color::Red)
    }

    pub fn warn(self, text: &str) -> String {
        self.colored(text, Color::Yellow)
    }

    pub fn by_verdict(self, text: &str, verdict: Verdict) -> String {
        match verdict {
            Verdict::Accepted => self.good(text),
            Verdict::Skipped => self.dim(text),
            Verdict::Partial | Verdict::Presentation | Verdict::TimeLimit => self.warn(text),
            Verdict::JudgeError => self.colored(text, Color::Magenta),
            _ => self.bad(text),
        }
    }

    fn colored(self, text: &str, color: Color) -> String {
        self.paint(text, console::Style::new().fg(color))
    }

    fn paint(self, text: &str, style: console::Style) -> String {
        if text.is_empty() {
            return String::new();
        }
        style.force_styling(self.has_color).apply_to(self.plain(text)).to_string()
    }
}

pub fn width_of(text: &str) -> usize {
    console::measure_text_width(text)
}

/// `text`, then spaces up to `width` columns.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(width_of(text))))
}

/// Cuts out the middle, since names that are alike tend to differ at an end.
pub fn shortened(text: &str, width: usize) -> String {
    if width_of(text) <= width {
        return text.to_owned();
    }
    let cuts = || text.char_indices().map(|(at, _)| at);
    let ends = cuts().rev().map(|at| &text[at..]);
    let end = ends.take_while(|end| width_of(end) <= width / 2).last().unwrap_or_default();
    let starts = cuts().map(|at| &text[..at]);
    let start = starts.take_while(|start| width_of(start) + width_of(end) < width).last();
    format!("{}…{end}", start.unwrap_or_default())
}
