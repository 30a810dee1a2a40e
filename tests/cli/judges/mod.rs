//! The other judges' packages.
