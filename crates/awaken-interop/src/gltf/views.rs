//! The data of a file's buffer views, each loaded or decoded once, and only if something reads it.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use awaken_assets::core::internal::parallel;
use awaken_assets::core::{Bytes, Error, Limits, Result};

use super::document::{Document, load};
use super::draco::{Decoded, Stream};
use super::problems::damaged;
use crate::Files;

pub(super) struct Views<'a> {
    document: &'a Document,
    files: &'a dyn Files,
    limits: &'a Limits,
    buffers: Vec<OnceCell<Bytes>>,
    /// By view, what meshopt had compressed.
    decompressed: Vec<OnceCell<Bytes>>,
    /// By view.
    draco_meshes: Vec<OnceCell<Box<Decoded>>>,
}

impl<'a> Views<'a> {
    pub(super) fn new(document: &'a Document, files: &'a dyn Files, limits: &'a Limits) -> Views<'a> {
        let views = document.views.all().len();
        Views {
            document,
            files,
            limits,
            buffers: vec![OnceCell::new(); document.buffers.all().len()],
            decompressed: vec![OnceCell::new(); views],
            draco_meshes: (0..views).map(|_| OnceCell::new()).collect(),
        }
    }

    /// Loads the buffers that can be loaded. One that cannot is an error only when something needs it.
    pub(super) fn load_buffers(&self) {
        for index in 0..self.buffers.len() {
            _ = self.buffer(index);
        }
    }

    /// The bytes of a view. A compressed view's fallback has the same, and is often absent, so it is never read.
    pub(super) fn bytes(&self, index: usize) -> Result<Bytes> {
        let view = self.document.views.get(index)?;
        let Some(compressed) = self.document.compressed_views.get(&index) else {
            let start = view.byte_offset.map_or(0, |offset| offset.0);
            return self.slice(index, view.buffer.value(), start, view.byte_length.0);
        };
        let cell = &self.decompressed[index];
        if let Some(bytes) = cell.get() {
            return Ok(bytes.clone());
        }
        let data = self.slice(index, compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
        let bytes = compressed.decode(&data, self.limits).map_err(|error| self.in_view(error, index))?;
        Ok(cell.get_or_init(|| bytes).clone())
    }

    /// The mesh of the Draco stream in a view.
    pub(super) fn draco_mesh(&self, index: usize) -> Result<&Decoded> {
        self.document.views.check_index(index)?;
        if let Some(mesh) = self.draco_meshes[index].get() {
            return Ok(mesh);
        }
        let stream = self.draco_stream(index)?;
        let attempt = stream.try_decode();
        self.finish_draco(index, stream, attempt)
    }

    /// Decodes these views' Draco streams on every core. They are paid for in order, so threads change no outcome.
    pub(super) fn decode_draco(&self, views: &BTreeSet<usize>) -> Result<()> {
        let streams: Vec<Stream> = views.iter().map(|&index| self.draco_stream(index)).collect::<Result<_>>()?;
        let attempts = parallel::map(&streams, Stream::try_decode);
        for ((&index, stream), attempt) in views.iter().zip(streams).zip(attempts) {
            self.finish_draco(index, stream, attempt)?;
        }
        Ok(())
    }

    fn draco_stream(&self, index: usize) -> Result<Stream> {
        Stream::pay(self.bytes(index)?, self.document.draco.claim(index), self.limits)
            .map_err(|error| self.in_view(error, index))
    }

    fn finish_draco(&self, index: usize, stream: Stream, attempt: Result<Option<Decoded>>) -> Result<&Decoded> {
        let mesh = attempt.transpose().unwrap_or_else(|| stream.decode_larger(self.limits));
        let mesh = mesh.map_err(|error| self.in_view(error, index))?;
        Ok(self.draco_meshes[index].get_or_init(|| Box::new(mesh)))
    }

    pub(super) fn in_view(&self, error: Error, index: usize) -> Error {
        error.at(self.document.views.pointer(index))
    }

    fn slice(&self, view: usize, buffer: usize, start: u64, length: u64) -> Result<Bytes> {
        let buffer = self.buffer(buffer)?;
        let range = || Some(usize::try_from(start).ok()?..usize::try_from(start.checked_add(length)?).ok()?);
        range().and_then(|range| buffer.slice(range)).ok_or_else(|| {
            let cause = format!("this view takes {length} bytes from {start}, but its buffer has {}", buffer.len());
            self.in_view(damaged(format!("{cause}, so it may be cut short")), view)
        })
    }

    fn buffer(&self, index: usize) -> Result<Bytes> {
        let buffer = self.document.buffers.get(index)?;
        let cell = &self.buffers[index];
        if let Some(bytes) = cell.get() {
            return Ok(bytes.clone());
        }
        let loaded = match (&buffer.uri, &self.document.binary) {
            (Some(uri), _) => load(uri, self.files),
            (None, Some(chunk)) if index == 0 => Ok(chunk.clone()),
            (None, _) => Err(damaged("this buffer has no data")),
        };
        let bytes = loaded.map_err(|error| error.at(self.document.buffers.pointer(index)))?;
        Ok(cell.get_or_init(|| bytes).clone())
    }
}
