//! What students may see. Feedback, Gradescope's file and the students' kit all ask here, and each
//! answer is a list of what is allowed: whatever is not named stays hidden.

mod files;
mod results;

pub use self::files::{
    PublicTest, may_read_files, pictures, secret_among, statement_language, tests,
};
pub use self::results::{Reveal, Shown, hidden_code};
