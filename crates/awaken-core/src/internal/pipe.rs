//! Making bytes on one thread while another writes them.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

const PIECE_BYTES: usize = 256 << 10;
/// How many pieces may wait. They are used again, and so stay in the cache.
const MAX_WAITING: usize = 4;

/// Writes to `out` what `produce` writes, which runs on another thread if there are threads.
pub fn pipe(produce: &(dyn Fn(&mut dyn Write) -> io::Result<()> + Sync), out: &mut dyn Write) -> io::Result<()> {
    if !cfg!(feature = "threads") {
        return produce(out);
    }
    // Not a job of the pool, where it could wait for the very thread that waits for it.
    thread::scope(|scope| {
        let (send_full, full) = mpsc::sync_channel(MAX_WAITING);
        let (send_spare, spare) = mpsc::channel();
        let producing = thread::Builder::new().spawn_scoped(scope, move || {
            let mut pieces = Pieces { piece: Vec::new(), full: send_full, spare };
            produce(&mut pieces)?;
            pieces.flush()
        });
        let Ok(producer) = producing else { return produce(out) };
        for mut piece in full {
            out.write_all(&piece)?;
            piece.clear();
            _ = send_spare.send(piece);
        }
        producer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

struct Pieces {
    piece: Vec<u8>,
    full: SyncSender<Vec<u8>>,
    spare: Receiver<Vec<u8>>,
}

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(PIECE_BYTES - self.piece.len());
        self.piece.extend_from_slice(&bytes[..taken]);
        if self.piece.len() == PIECE_BYTES {
            self.flush()?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        let piece = std::mem::replace(&mut self.piece, self.spare.try_recv().unwrap_or_default());
        self.full.send(piece).map_err(|_| ErrorKind::BrokenPipe.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_arrives_in_order_and_an_error_on_either_side_ends_both() {
        let bytes: Vec<u8> = (0..20 * PIECE_BYTES + 7).map(|index| (index % 251) as u8).collect();
        let produce = |out: &mut dyn Write| bytes.chunks(100_003).try_for_each(|part| out.write_all(part));
        let mut all = Vec::new();
        pipe(&produce, &mut all).unwrap();
        assert!(all == bytes);

        assert_eq!(pipe(&produce, &mut &mut [0; 10][..]).unwrap_err().kind(), ErrorKind::WriteZero);
        let failing = |_: &mut dyn Write| Err(ErrorKind::InvalidData.into());
        assert_eq!(pipe(&failing, &mut all).unwrap_err().kind(), ErrorKind::InvalidData);
    }
}
