//! Compressing a stream in blocks, on every core.
//!
//! Invariant: the caller says where blocks end, so the bytes never depend on the number of threads.

use std::io::{self, Write};

use awaken_core::internal::parallel;

/// As far back as DEFLATE can refer.
const HISTORY_BYTES: usize = 32 << 10;
/// Blocks wait until there are this many bytes of them.
const BATCH_BYTES: usize = 32 << 20;

/// Writes some bytes, the same each time that it is called.
pub(super) type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub(super) struct Block<'a> {
    #[cfg_attr(not(feature = "brotli"), expect(dead_code))]
    pub(super) index: usize,
    /// The end of what came before.
    pub(super) history: &'a [u8],
    pub(super) bytes: &'a [u8],
}

/// Cuts `content` into blocks of `lengths` and one of any rest, and gives `take` what `compress` makes of each in turn.
pub(super) fn compress_blocks<T: Send>(
    content: Content<'_>,
    lengths: &mut dyn Iterator<Item = usize>,
    compress: &(dyn Fn(Block<'_>) -> io::Result<T> + Sync),
    take: &mut dyn FnMut(T) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = Writer { lengths, compress, take, pending: Vec::new(), starts: Vec::new(), room: 0, done: 0 };
    content(&mut writer)?;
    writer.compress_pending()
}

/// The lengths of the fewest blocks of at most `max` bytes that `length` can be cut into evenly.
pub(super) fn split_evenly(length: usize, max: usize) -> impl Iterator<Item = usize> {
    let count = length.div_ceil(max);
    (0..count).map(move |index| length / count + usize::from(index < length % count))
}

struct Writer<'a, T> {
    lengths: &'a mut dyn Iterator<Item = usize>,
    compress: &'a (dyn Fn(Block<'_>) -> io::Result<T> + Sync),
    take: &'a mut dyn FnMut(T) -> io::Result<()>,
    /// Some history, then the blocks that wait.
    pending: Vec<u8>,
    /// Where each of those starts.
    starts: Vec<usize>,
    /// How many bytes the last of them still lacks.
    room: usize,
    /// How many blocks came before them.
    done: usize,
}

impl<T: Send> Writer<'_, T> {
    fn compress_pending(&mut self) -> io::Result<()> {
        let (pending, starts, compress, done) = (&self.pending, &self.starts, self.compress, self.done);
        let compressed = parallel::map(&Vec::from_iter(0..starts.len()), |&index| {
            let start = starts[index];
            let end = starts.get(index + 1).copied().unwrap_or(pending.len());
            let history = &pending[start.saturating_sub(HISTORY_BYTES)..start];
            compress(Block { index: done + index, history, bytes: &pending[start..end] })
        });
        self.done += self.starts.len();
        self.starts.clear();
        self.pending.drain(..self.pending.len().saturating_sub(HISTORY_BYTES));
        for block in compressed {
            (self.take)(block?)?;
        }
        Ok(())
    }
}

impl<T: Send> Write for Writer<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.room == 0 && !bytes.is_empty() {
            if self.pending.len() >= BATCH_BYTES {
                self.compress_pending()?;
            }
            self.starts.push(self.pending.len());
            self.room = self.lengths.next().unwrap_or(usize::MAX);
        }
        let taken = bytes.len().min(self.room);
        self.pending.extend_from_slice(&bytes[..taken]);
        self.room -= taken;
        Ok(taken)
    }

    /// Does not end a block early, which would change the bytes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
