//! The serialization protocol, in its synchronous and its asynchronous form.

use std::future::ready;
use std::pin::Pin;

use awaken_assets::core::{Bytes, Result};

use super::SceneData;
use crate::files::{is_absent, segments};
use crate::{Files, MemoryFiles};

/// States which form of the protocol a type has. No type can have both.
///
/// A type that builds on another takes its base's form, and then only that form compiles:
///
/// ```compile_fail,E0271
/// use awaken_interop::assets::core::Result;
/// use awaken_interop::bg2::{Drawable, Protocol, SceneData, Serializable};
///
/// struct Billboard(Drawable);
///
/// impl Protocol for Billboard {
///     type Form = <Drawable as Protocol>::Form;
/// }
///
/// impl Serializable for Billboard {
///     fn serialize(&self, _: &mut SceneData) -> Result<()> { Ok(()) }
///     fn deserialize(&mut self, _: &SceneData) -> Result<()> { Ok(()) }
/// }
/// ```
pub trait Protocol {
    /// [`Synchronous`] or [`Asynchronous`].
    type Form;
}

/// The [`Protocol::Form`] of a [`Serializable`].
#[derive(Clone, Copy, Debug)]
pub enum Synchronous {}

/// The [`Protocol::Form`] of an [`AsyncSerializable`].
#[derive(Clone, Copy, Debug)]
pub enum Asynchronous {}

/// A type that nodes preserve, in either form of the protocol.
pub trait Component: Protocol + Default + Send + Sync + 'static {
    /// The `type` that a scene gives its components of this kind.
    const TYPE: &'static str;
}

/// The synchronous form, for a type whose whole state is JSON.
pub trait Serializable: Protocol<Form = Synchronous> {
    /// Writes its state to `data`, which may already hold what it was read from.
    fn serialize(&self, data: &mut SceneData) -> Result<()>;

    /// Restores its state from `data`.
    fn deserialize(&mut self, data: &SceneData) -> Result<()>;
}

/// The asynchronous form, for a type that keeps part of its state in other files.
///
/// Implement it with `async fn`. Any runtime can drive it, and so can [`block_on`].
pub trait AsyncSerializable: Protocol<Form = Asynchronous> {
    /// Writes its state to `data`, and its files to `writer`.
    fn serialize(&self, data: &mut SceneData, writer: &mut dyn Writer) -> impl Future<Output = Result<()>> + Send;

    /// Restores its state from `data`, and from the files that `loader` gives.
    fn deserialize(&mut self, data: &SceneData, loader: &dyn Loader) -> impl Future<Output = Result<()>> + Send;
}

/// What a [`Loader`] or [`Writer`] returns: `Box::pin(async move { ... })`.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

/// Gives the files that a scene names. Any [`Files`] is one.
pub trait Loader: Sync {
    /// The file at `path`, relative to the scene, or `None` when there is none. The path is untrusted.
    fn load<'a>(&'a self, path: &'a str) -> Pending<'a, Option<Bytes>>;
}

/// Takes the files that a scene names. [`MemoryFiles`] is one.
pub trait Writer: Send {
    /// Stores a file at `path`, relative to the scene. The path is untrusted.
    fn write<'a>(&'a mut self, path: &'a str, file: Bytes) -> Pending<'a, ()>;
}

impl<F: Files + ?Sized> Loader for F {
    fn load<'a>(&'a self, path: &'a str) -> Pending<'a, Option<Bytes>> {
        Box::pin(ready(match self.read(path) {
            Err(error) if is_absent(&error) => Ok(None),
            read => read.map(Some),
        }))
    }
}

impl Writer for MemoryFiles {
    fn write<'a>(&'a mut self, path: &'a str, file: Bytes) -> Pending<'a, ()> {
        Box::pin(async move {
            self.insert(segments(path)?.join("/"), file);
            Ok(())
        })
    }
}

/// Runs a future to its end on this thread, for a program that has no runtime.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    pollster::block_on(future)
}
