//! Files and folders: paths, atomic writes, zips and the temporary folder.

pub mod archive;
pub mod atomic_file;
pub mod digest;
pub mod ignored;
pub mod paths;
pub mod temp_area;
