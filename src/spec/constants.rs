//! The numbers and texts that programs name. An input that holds them reaches the special cases.

#[derive(Clone, Debug, Default)]
pub struct Constants {
    pub numbers: Vec<i128>,
    pub texts: Vec<Vec<u8>>,
}
