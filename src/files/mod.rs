//! Files and folders: paths, atomic writes, zips and the temporary folder.

pub mod archive;
pub mod atomic_file;
pub mod digest;
pub mod litter;
pub mod paths;
pub mod temp_area;
