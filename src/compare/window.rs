//! A sliding window over a file, with a margin kept on both sides of the position
//! so that a token can be looked at in place.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use crate::text::text_file::BYTE_ORDER_MARK;

/// The longest token that is seen whole, and so the longest that can count as a number.
pub const MARGIN: usize = if cfg!(test) { 64 } else { 8 << 10 };
const CAPACITY: usize = if cfg!(test) { 256 } else { 256 << 10 };

/// Bytes that can be read at any offset.
pub trait Source {
    fn size(&self) -> io::Result<u64>;
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

impl Source for File {
    fn size(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.read_exact_at(buffer, offset)
    }
}

impl Source for &[u8] {
    fn size(&self) -> io::Result<u64> {
        Ok(self.len() as u64)
    }

    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// Up to `most` bytes from `offset` on.
pub fn read_range(source: &dyn Source, offset: u64, most: usize) -> io::Result<Vec<u8>> {
    let available = source.size()?.saturating_sub(offset);
    let mut bytes = vec![0; available.min(most as u64) as usize];
    if !bytes.is_empty() {
        source.fill(&mut bytes, offset)?;
    }
    Ok(bytes)
}

#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub struct Window<'a> {
    source: &'a dyn Source,
    size: u64,
    buffer: Vec<u8>,
    /// The file offset of `buffer[0]`.
    base: u64,
    position: usize,
    /// Past this position the margin ahead is too thin, and the buffer moves on.
    refill_at: usize,
}

impl<'a> Window<'a> {
    pub fn new(source: &'a dyn Source) -> io::Result<Self> {
        let size = source.size()?;
        let mut window =
            Self { source, size, buffer: Vec::new(), base: 0, position: 0, refill_at: 0 };
        window.refill()?;
        Ok(window)
    }

    /// Steps over a byte-order mark, and says whether there was one.
    pub fn skip_byte_order_mark(&mut self) -> io::Result<bool> {
        let found = self.ahead().starts_with(BYTE_ORDER_MARK);
        if found {
            self.advance(BYTE_ORDER_MARK.len())?;
        }
        Ok(found)
    }

    pub fn offset(&self) -> u64 {
        self.base + self.position as u64
    }

    /// At least [`MARGIN`] bytes, unless the file ends sooner.
    #[inline]
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.position..]
    }

    /// At least [`MARGIN`] bytes, unless the file starts later.
    #[inline]
    pub fn behind(&self) -> &[u8] {
        &self.buffer[..self.position]
    }

    /// What lies ahead, starting `back` bytes ago.
    #[inline]
    pub fn since(&self, back: usize) -> &[u8] {
        &self.buffer[self.position - back..]
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.buffer.get(self.position).copied()
    }

    #[inline]
    pub fn advance(&mut self, count: usize) -> io::Result<()> {
        self.position += count;
        if self.position > self.refill_at { self.refill() } else { Ok(()) }
    }

    #[inline]
    pub fn retreat(&mut self, count: usize) {
        self.position -= count;
    }

    /// Advances over the bytes that `wanted` takes, however many there are.
    #[inline]
    pub fn skip_while(&mut self, mut wanted: impl FnMut(u8) -> bool) -> io::Result<()> {
        loop {
            let available = self.ahead().len();
            let taken = self.ahead().iter().position(|&byte| !wanted(byte)).unwrap_or(available);
            self.advance(taken)?;
            if taken < available || available == 0 {
                return Ok(());
            }
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        let offset = self.offset();
        self.base = offset.saturating_sub(MARGIN as u64);
        self.position = (offset - self.base) as usize;
        let remaining = self.size - self.base;
        self.buffer.resize(remaining.min(CAPACITY as u64) as usize, 0);
        self.refill_at = if remaining > CAPACITY as u64 { CAPACITY - MARGIN } else { usize::MAX };
        self.source.fill(&mut self.buffer, self.base)
    }
}
