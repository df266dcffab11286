//! A reader that can look a bounded way back and ahead, and knows its line.

use std::io::{self, ErrorKind, Read};

/// How far a stream can look either way. It bounds the length of a number, and of a window.
pub const REACH: usize = 8 << 10;
/// Most outputs are tiny, so the buffer starts small.
const FIRST_BUFFER: usize = 256;
/// Reads of this size pass by a `BufReader`'s own buffer, and still fit the processor's cache.
const FULL_BUFFER: usize = (128 << 10) + 2 * REACH;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// C's `isspace`, which other judges' checkers split tokens by.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

pub struct Stream<R> {
    reader: R,
    buffer: Vec<u8>,
    position: usize,
    filled: usize,
    ended: bool,
    /// What has left the front of the buffer.
    dropped_bytes: u64,
    dropped_lines: u64,
    hasher: Option<Box<blake3::Hasher>>,
}

/// A copy of the text near a stream's position.
pub struct Surroundings {
    pub bytes: Vec<u8>,
    pub position: usize,
    /// Where `bytes` starts in the whole text.
    pub offset: u64,
    pub first_line: u64,
}

impl<R: Read> Stream<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: vec![0; FIRST_BUFFER],
            position: 0,
            filled: 0,
            ended: false,
            dropped_bytes: 0,
            dropped_lines: 0,
            hasher: None,
        }
    }

    /// Call first. The text then goes on as if it had never had the mark.
    pub fn skip_byte_order_mark(&mut self) -> io::Result<bool> {
        let marked = self.ahead(BYTE_ORDER_MARK.len())?.starts_with(BYTE_ORDER_MARK);
        if marked {
            self.buffer.copy_within(BYTE_ORDER_MARK.len()..self.filled, 0);
            self.filled -= BYTE_ORDER_MARK.len();
        }
        Ok(marked)
    }

    /// At least `wanted` unread bytes (no more than `REACH`), unless the text ends sooner.
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.filled - self.position < wanted && !self.ended {
            self.read_more()?;
        }
        Ok(&self.buffer[self.position..self.filled])
    }

    /// The last `REACH` bytes passed, or all of them.
    pub fn behind(&self) -> &[u8] {
        &self.buffer[self.position.saturating_sub(REACH)..self.position]
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        loop {
            let ahead = self.ahead(1)?;
            let count = ahead.iter().take_while(|&&byte| skipped(byte)).count();
            let stopped = count < ahead.len() || ahead.is_empty();
            self.advance(count);
            if stopped {
                return Ok(());
            }
        }
    }

    pub fn is_inside_token(&mut self) -> io::Result<bool> {
        let is_text = |byte: u8| !is_space(byte);
        Ok(self.peek()?.is_some_and(is_text) && self.behind().last().copied().is_some_and(is_text))
    }

    /// The token that touches the position and how much of it is unread, unless it is longer than
    /// the stream can see.
    pub fn token(&mut self) -> io::Result<Option<(&[u8], usize)>> {
        let is_text = |byte: &&u8| !is_space(**byte);
        let unread = self.ahead(REACH)?.iter().take(REACH).take_while(is_text).count();
        let passed = self.behind().iter().rev().take_while(is_text).count();
        let token = &self.buffer[self.position - passed..self.position + unread];
        Ok((token.len() < REACH).then_some((token, unread)))
    }

    pub fn surroundings(&mut self) -> io::Result<Surroundings> {
        let after = self.ahead(REACH)?.len().min(REACH);
        let start = self.position - self.behind().len();
        Ok(Surroundings {
            bytes: self.buffer[start..self.position + after].to_vec(),
            position: self.position - start,
            offset: self.dropped_bytes + start as u64,
            first_line: 1 + self.dropped_lines + count_lines(&self.buffer[..start]),
        })
    }

    /// Reads to the end, and gives the length of the text.
    pub fn drain(&mut self) -> io::Result<u64> {
        while let count @ 1.. = self.ahead(1)?.len() {
            self.advance(count);
        }
        Ok(self.dropped_bytes + self.filled as u64)
    }

    /// Hashes the position and every byte from it on.
    pub fn start_digest(&mut self, had_byte_order_mark: bool) {
        let hasher = self.hasher.insert(Box::default());
        hasher.update(&[u8::from(had_byte_order_mark)]);
        hasher.update(&(self.dropped_bytes + self.position as u64).to_le_bytes());
        hasher.update(&self.buffer[self.position..self.filled]);
    }

    pub fn digest(self) -> String {
        self.hasher.unwrap_or_default().finalize().to_hex()[..16].to_owned()
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<()> {
        if self.filled == self.buffer.len() {
            self.make_room();
        }
        let room = &mut self.buffer[self.filled..];
        match self.reader.read(room) {
            Ok(count) => {
                if let Some(hasher) = &mut self.hasher {
                    hasher.update(&room[..count]);
                }
                self.filled += count;
                self.ended = count == 0;
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn make_room(&mut self) {
        if self.buffer.len() < FULL_BUFFER {
            return self.buffer.resize((self.buffer.len() * 8).min(FULL_BUFFER), 0);
        }
        let dropped = self.position - REACH;
        self.dropped_bytes += dropped as u64;
        self.dropped_lines += count_lines(&self.buffer[..dropped]);
        self.buffer.copy_within(dropped.., 0);
        self.position -= dropped;
        self.filled -= dropped;
    }
}
