//! Little-endian values, and the macro that lays a struct out field by field.
//!
//! Invariant: no memory is reserved for a list until its count is known to fit in the bytes that remain.

use awaken_assets::core::codes::CUT_SHORT;
use awaken_assets::core::{Code, Error, Position, Result};

use super::codes::BAD_VALUE;

/// The unread part of a file, or of one length-prefixed block in it.
pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// Of `rest`, from the start of the file.
    offset: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(file: &'a [u8]) -> Reader<'a> {
        Reader { rest: file, offset: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn position(&self) -> Position {
        Position::Byte(self.offset)
    }

    pub(super) fn read<T: Wire>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// A length, and that many bytes.
    pub(super) fn block(&mut self) -> Result<Reader<'a>> {
        let length = self.count(1)?;
        Ok(Reader { offset: self.offset, rest: self.take(length)? })
    }

    pub(super) fn into_rest(self) -> Vec<u8> {
        self.rest.to_vec()
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(length) else {
            return Err(self.cut_short(self.position(), format!("a value needs {length} bytes")));
        };
        self.rest = rest;
        self.offset += length;
        Ok(taken)
    }

    /// A count of items that each take at least `min_bytes`.
    fn count(&mut self, min_bytes: usize) -> Result<usize> {
        let position = self.position();
        let count: u64 = self.read()?;
        usize::try_from(count).ok().filter(|&count| count <= self.rest.len() / min_bytes).ok_or_else(|| {
            let needed = u128::from(count) * min_bytes as u128;
            self.cut_short(position, format!("a count of {count} needs {needed} bytes"))
        })
    }

    fn cut_short(&self, position: Position, need: String) -> Error {
        let cause = format!("the data is cut short: {need}, and {} remain", self.rest.len());
        damaged(CUT_SHORT, position, &cause)
    }
}

fn damaged(code: Code, position: Position, cause: &str) -> Error {
    Error::new(code, cause).with_remedy("restore the file from a whole copy").at_position(position)
}

/// Writes a length, then what `content` writes.
pub(super) fn write_block(out: &mut Vec<u8>, content: impl FnOnce(&mut Vec<u8>)) {
    let header = out.len();
    0_u64.write(out);
    let start = out.len();
    content(out);
    let length = (out.len() - start) as u64;
    out[header..start].copy_from_slice(&length.to_le_bytes());
}

/// A value with a byte layout.
pub(super) trait Wire: Sized {
    /// The fewest bytes that one takes; never 0.
    const MIN_BYTES: usize;

    fn read(reader: &mut Reader<'_>) -> Result<Self>;

    fn write(&self, out: &mut Vec<u8>);

    /// Whether it holds no NaN or infinity.
    fn is_finite(&self) -> bool {
        true
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Wire for $number {
            const MIN_BYTES: usize = size_of::<$number>();

            fn read(reader: &mut Reader<'_>) -> Result<Self> {
                let mut bytes = [0; Self::MIN_BYTES];
                bytes.copy_from_slice(reader.take(Self::MIN_BYTES)?);
                Ok(Self::from_le_bytes(bytes))
            }

            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            fn is_finite(&self) -> bool {
                (*self as f64).is_finite()
            }
        }
    )*};
}

numbers!(u8, i32, u32, u64, f32);

impl Wire for bool {
    const MIN_BYTES: usize = 1;

    fn read(reader: &mut Reader<'_>) -> Result<bool> {
        let position = reader.position();
        match reader.read::<u8>()? {
            0 => Ok(false),
            1 => Ok(true),
            other => Err(damaged(BAD_VALUE, position, &format!("a flag is {other}, not 0 or 1"))),
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }
}

/// An index that may be absent, stored as an `int` that is then -1.
impl Wire for Option<u32> {
    const MIN_BYTES: usize = 4;

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(Some(reader.read()?).filter(|&index| index != u32::MAX))
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.unwrap_or(u32::MAX).write(out);
    }
}

impl Wire for String {
    const MIN_BYTES: usize = 8;

    fn read(reader: &mut Reader<'_>) -> Result<String> {
        let block = reader.block()?;
        str::from_utf8(block.rest).map(String::from).map_err(|error| {
            damaged(BAD_VALUE, Position::Byte(block.offset + error.valid_up_to()), "a string is not UTF-8")
                .caused_by(error)
        })
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_block(out, |out| out.extend(self.as_bytes()));
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    const MIN_BYTES: usize = N * T::MIN_BYTES;

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = reader.read()?;
        }
        Ok(items)
    }

    fn write(&self, out: &mut Vec<u8>) {
        for item in self {
            item.write(out);
        }
    }

    fn is_finite(&self) -> bool {
        self.iter().all(T::is_finite)
    }
}

impl<T: Wire> Wire for Vec<T> {
    const MIN_BYTES: usize = 8;

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        (0..reader.count(T::MIN_BYTES)?).map(|_| reader.read()).collect()
    }

    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u64).write(out);
        for item in self {
            item.write(out);
        }
    }

    fn is_finite(&self) -> bool {
        self.iter().all(T::is_finite)
    }
}

/// Declares a struct whose fields are stored one after the other.
///
/// A `fixed` one needs them all. An `open` one may end after any field, and the rest take their defaults. A `block`
/// is an open one with a length before it, so that it can grow inside a list; it keeps what follows its last field.
macro_rules! layout {
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    (@struct $(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty $(= $default:expr)?,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> $name {
                $name { $($field: layout!(@default $($default)?),)* }
            }
        }
    };
    (@read fixed $reader:ident $into:expr) => { $into = $reader.read()? };
    (@read open $reader:ident $into:expr) => { if !$reader.is_empty() { $into = $reader.read()? } };
    ($(#[$meta:meta])* block struct $name:ident {
        $($(#[$doc:meta])* $field:ident: $type:ty $(= $default:expr)?,)*
    }) => {
        layout!(@struct $(#[$meta])* $name {
            $($(#[$doc])* $field: $type $(= $default)?,)*
            /// Bytes after the last field that this build knows.
            trailing: Vec<u8>,
        });

        impl Wire for $name {
            const MIN_BYTES: usize = 8;

            fn read(reader: &mut Reader<'_>) -> Result<$name> {
                let mut value = $name::default();
                let mut block = reader.block()?;
                $(layout!(@read open block value.$field);)*
                Ok($name { trailing: block.into_rest(), ..value })
            }

            fn write(&self, out: &mut Vec<u8>) {
                write_block(out, |out| {
                    $(self.$field.write(out);)*
                    out.extend(&self.trailing);
                });
            }

            fn is_finite(&self) -> bool {
                $(Wire::is_finite(&self.$field))&&*
            }
        }
    };
    ($(#[$meta:meta])* $mode:ident struct $name:ident {
        $($(#[$doc:meta])* $field:ident: $type:ty $(= $default:expr)?,)*
    }) => {
        layout!(@struct $(#[$meta])* $name { $($(#[$doc])* $field: $type $(= $default)?,)* });

        impl Wire for $name {
            const MIN_BYTES: usize = 0 $(+ <$type>::MIN_BYTES)*;

            fn read(reader: &mut Reader<'_>) -> Result<$name> {
                let mut value = $name::default();
                $(layout!(@read $mode reader value.$field);)*
                Ok(value)
            }

            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            fn is_finite(&self) -> bool {
                $(Wire::is_finite(&self.$field))&&*
            }
        }
    };
}

pub(super) use layout;
