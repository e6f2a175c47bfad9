//! A DEFLATE stream of Huffman codes alone (RFC 1951, section 3.2.7), for data that has no repeats.
//!
//! zlib-rs has such a mode, and takes four times as long in it. fdeflate is as quick, but its codes are fixed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Each block has codes of its own, which take about 140 bytes.
const BLOCK_BYTES: usize = 128 << 10;
const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = END_OF_BLOCK + 1;
const MAX_CODE_BITS: u8 = 15;

#[derive(Clone, Copy, Default)]
struct Code {
    /// In the order of the stream, the first lowest.
    bits: u16,
    length: u8,
}

/// A part of a raw stream. It ends on a byte, so that parts which were compressed apart can follow each other.
pub(super) fn deflate_part(data: &[u8], is_last: bool) -> Vec<u8> {
    let mut out = BitWriter { bytes: Vec::with_capacity(data.len() / 4 * 3), pending: 0, pending_bits: 0 };
    for block in data.chunks(BLOCK_BYTES) {
        let codes = codes_of(&lengths_for(block));
        write_header(&codes, &mut out);
        let (triples, rest) = block.as_chunks::<3>();
        for triple in triples {
            out.put_codes(triple.map(|byte| codes[usize::from(byte)]));
        }
        for &byte in rest {
            out.put_codes([codes[usize::from(byte)]]);
        }
        out.put_codes([codes[END_OF_BLOCK]]);
    }
    // An empty stored block, which starts at the next byte.
    out.put(is_last.into(), 3);
    out.put(0, (8 - out.pending_bits) % 8);
    out.put(0xFFFF_0000, 32);
    out.bytes
}

/// The length of each symbol's code; 0 for one that `block` lacks.
fn lengths_for(block: &[u8]) -> [u8; SYMBOLS] {
    // A table for each sample of a pixel, so that a run of one value does not wait on one counter.
    let mut tables = [[0_u32; SYMBOLS]; 4];
    let (pixels, rest) = block.as_chunks::<4>();
    for pixel in pixels {
        for (table, &byte) in tables.iter_mut().zip(pixel) {
            table[usize::from(byte)] += 1;
        }
    }
    for &byte in rest {
        tables[0][usize::from(byte)] += 1;
    }
    let mut counts: [u32; SYMBOLS] = std::array::from_fn(|symbol| tables.iter().map(|table| table[symbol]).sum());
    counts[END_OF_BLOCK] = 1;
    loop {
        let lengths = depths(&counts);
        if lengths.iter().all(|&length| length <= MAX_CODE_BITS) {
            return lengths;
        }
        // Counts that differ less give a flatter tree.
        counts = counts.map(|count| count.div_ceil(2));
    }
}

/// The depth of each symbol in Huffman's tree. At least two have a count.
fn depths(counts: &[u32; SYMBOLS]) -> [u8; SYMBOLS] {
    let leaves = counts.iter().copied().zip(0..).filter(|&(count, _)| count > 0);
    let mut roots: BinaryHeap<Reverse<(u32, usize)>> = leaves.map(Reverse).collect();
    let mut parents = vec![None; SYMBOLS];
    while let (Some(Reverse(one)), Some(Reverse(other))) = (roots.pop(), roots.pop()) {
        let joined = parents.len();
        parents.push(None);
        parents[one.1] = Some(joined);
        parents[other.1] = Some(joined);
        roots.push(Reverse((one.0 + other.0, joined)));
    }
    std::array::from_fn(|symbol| std::iter::successors(parents[symbol], |&node| parents[node]).count() as u8)
}

/// The canonical codes: shorter ones come first, and those of one length in the order of their symbols.
fn codes_of(lengths: &[u8; SYMBOLS]) -> [Code; SYMBOLS] {
    let mut codes = [Code::default(); SYMBOLS];
    let mut next = 0_u32;
    for length in 1..=MAX_CODE_BITS {
        for symbol in (0..SYMBOLS).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = Code { bits: (next.reverse_bits() >> (32 - length)) as u16, length };
            next += 1;
        }
        next *= 2;
    }
    codes
}

/// Starts a block that is not the last, with dynamic codes. Each length is given as four plain bits.
fn write_header(codes: &[Code; SYMBOLS], out: &mut BitWriter) {
    /// None is used, but some decoders want a whole tree of them.
    const DISTANCE_LENGTHS: [u8; 2] = [1, 1];
    out.put(0b100, 3);
    out.put(0, 5);
    out.put(DISTANCE_LENGTHS.len() as u64 - 1, 5);
    out.put(15, 4);
    // The three codes that repeat a length come first, and are not used.
    for index in 0..19 {
        out.put(if index < 3 { 0 } else { 4 }, 3);
    }
    for length in codes.iter().map(|code| code.length).chain(DISTANCE_LENGTHS) {
        out.put((length.reverse_bits() >> 4).into(), 4);
    }
}

struct BitWriter {
    bytes: Vec<u8>,
    /// Fewer than eight bits, between calls.
    pending: u64,
    pending_bits: u8,
}

impl BitWriter {
    /// At most three.
    #[inline]
    fn put_codes<const N: usize>(&mut self, codes: [Code; N]) {
        let (mut bits, mut length) = (0, 0);
        for code in codes {
            bits |= u64::from(code.bits) << length;
            length += code.length;
        }
        self.put(bits, length);
    }

    /// At most 48 bits.
    #[inline]
    fn put(&mut self, bits: u64, length: u8) {
        let pending = self.pending | (bits << self.pending_bits);
        let pending_bits = self.pending_bits + length;
        let whole = self.bytes.len() + usize::from(pending_bits / 8);
        self.bytes.extend_from_slice(&pending.to_le_bytes());
        self.bytes.truncate(whole);
        self.pending = pending >> (pending_bits & !7);
        self.pending_bits = pending_bits % 8;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::deflate::inflate;
    use super::*;

    #[track_caller]
    fn assert_expands_to(parts: [&[u8]; 2]) -> usize {
        let stream = [deflate_part(parts[0], false), deflate_part(parts[1], true)].concat();
        let data = parts.concat();
        assert!(inflate(&stream, data.len()).unwrap() == data, "by zlib-rs");
        assert!(miniz_oxide::inflate::decompress_to_vec(&stream).unwrap() == data, "by miniz_oxide");
        stream.len()
    }

    #[test]
    fn counts_that_ask_for_too_long_a_code_still_give_a_stream_that_is_small() {
        let mut data = Vec::new();
        let (mut count, mut next) = (2, 3);
        for byte in 0..21 {
            data.extend(std::iter::repeat_n(byte, count));
            (count, next) = (next, count + next);
        }
        assert!(data.len() < BLOCK_BYTES);
        assert!(assert_expands_to([&data, &[7; 2 * BLOCK_BYTES + 1]]) < data.len() / 3 + BLOCK_BYTES / 4 + 1000);
    }

    proptest! {
        #[test]
        fn any_bytes_come_back(data in prop::collection::vec(any::<u8>(), 0..600), cut in any::<prop::sample::Index>()) {
            assert_expands_to(data.split_at(cut.index(data.len() + 1)).into());
        }
    }
}
