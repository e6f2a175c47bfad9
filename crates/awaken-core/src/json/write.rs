//! Compact JSON text.

use std::fmt;
use std::io::{self, Write};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::PAD;

use super::value::Node;
use super::view::View;
use super::{Json, JsonRef, Object, string};

/// Base64 is made this many bytes at a time, so that it stays in the cache. A multiple of 3.
const BASE64_STEP: usize = 48 << 10;

/// Base64 is most of a ship file, and vector instructions make it several times as fast.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
static BASE64: LazyLock<base64::engine::Simd> = LazyLock::new(|| base64::engine::Simd::standard(PAD));
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
static BASE64: LazyLock<base64::engine::GeneralPurpose> =
    LazyLock::new(|| base64::engine::GeneralPurpose::new(&base64::alphabet::STANDARD, PAD));

impl<'a> JsonRef<'a> {
    /// Writes the compact text. Bytes become base64.
    pub fn write_to<W: Write + ?Sized>(self, out: &mut W) -> io::Result<()> {
        match self.0 {
            View::Text { source, start, end } => out.write_all(&source.text.as_bytes()[start.offset..end]),
            View::Node(Node::Null | Node::Text(..)) => out.write_all(b"null"),
            View::Node(Node::Bool(value)) => out.write_all(if *value { b"true" } else { b"false" }),
            View::Node(Node::Number(value)) => out.write_all(ryu_js::Buffer::new().format_finite(*value).as_bytes()),
            View::Node(Node::String(text)) => write_quoted(&string::escape(text), out),
            View::Node(Node::Bytes(bytes)) => write_base64(bytes, out),
            View::Node(Node::Array(items)) => write_array(items, out),
            View::Node(Node::Object(object)) => write_object(object, out),
        }
    }

    /// The compact text, borrowed where the value is unchanged.
    pub fn to_text(self) -> std::borrow::Cow<'a, str> {
        if let Some(text) = self.text() {
            return text.into();
        }
        let mut text = Vec::with_capacity(512);
        // Writing to memory cannot fail, and every piece is UTF-8.
        _ = self.write_to(&mut text);
        String::from_utf8(text).unwrap_or_default().into()
    }

    /// The length of the compact text in bytes, without making it.
    pub fn text_len(self) -> usize {
        let mut counter = Counter(0);
        _ = self.write_to(&mut counter);
        counter.0
    }

    /// A few words that show the value in a message.
    pub fn summary(self) -> String {
        const LONGEST: usize = 60;
        if self.holds_bytes() || self.text_len() > LONGEST { self.kind().to_string() } else { self.to_text().into() }
    }
}

fn write_quoted<W: Write + ?Sized>(escaped: &str, out: &mut W) -> io::Result<()> {
    out.write_all(b"\"")?;
    out.write_all(escaped.as_bytes())?;
    out.write_all(b"\"")
}

fn write_base64<W: Write + ?Sized>(bytes: &[u8], out: &mut W) -> io::Result<()> {
    let mut encoded = vec![0; bytes.len().min(BASE64_STEP).div_ceil(3) * 4];
    out.write_all(b"\"")?;
    for chunk in bytes.chunks(BASE64_STEP) {
        let length = BASE64.encode_slice(chunk, &mut encoded).map_err(io::Error::other)?;
        out.write_all(&encoded[..length])?;
    }
    out.write_all(b"\"")
}

fn write_array<W: Write + ?Sized>(items: &[Json], out: &mut W) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        item.view().write_to(out)?;
    }
    out.write_all(b"]")
}

fn write_object<W: Write + ?Sized>(object: &Object, out: &mut W) -> io::Result<()> {
    out.write_all(b"{")?;
    for (index, (key, entry)) in object.entries().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        write_quoted(&entry.spelling.as_deref().map_or_else(|| string::escape(key), Into::into), out)?;
        out.write_all(b":")?;
        entry.value.view().write_to(out)?;
    }
    out.write_all(b"}")
}

struct Counter(usize);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for JsonRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}

impl fmt::Debug for JsonRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = self.to_json();
        shown.for_each_bytes_mut(&mut |bytes| *bytes = bytes.view().as_bytes().map(|data| format!("{data:?}")).into());
        fmt::Display::fmt(&shown, f)
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.view(), f)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.view(), f)
    }
}
