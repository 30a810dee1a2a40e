//! Text: reading what people saved, ordering names, and wording what is shown to them.

pub mod encoding;
pub mod line_ends;
pub mod natural_order;
pub mod table;
pub mod text_file;
pub mod wording;
mod workbook;
