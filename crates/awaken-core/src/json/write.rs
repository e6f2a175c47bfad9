//! Compact JSON text.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt;
use std::io::{self, Write};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::PAD;

use super::string;
use super::types::{Entry, Json, JsonRef, Node, Object, View};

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
        write_value(self, &mut IoSink(out))
    }

    /// The compact text, borrowed where the value is unchanged.
    pub fn to_text(self) -> Cow<'a, str> {
        if let Some(text) = self.text() {
            return text.into();
        }
        let mut text = String::with_capacity(512);
        self.append_to(&mut text);
        text.into()
    }

    pub(super) fn append_to(self, text: &mut String) {
        let Ok(()) = write_value(self, text);
    }

    /// The length of the compact text in bytes, without making it.
    pub fn text_len(self) -> usize {
        let mut counter = Counter(0);
        let Ok(()) = write_value(self, &mut counter);
        counter.0
    }

    /// Whether `text` is its compact text, without making that.
    pub(super) fn is_written_as(self, text: &str) -> bool {
        let mut expected = Expected(text);
        write_value(self, &mut expected).is_ok() && expected.0.is_empty()
    }

    /// A few words that show the value in a message.
    pub fn summary(self) -> String {
        const MAX_BYTES: usize = 60;
        if self.holds_bytes() || self.text_len() > MAX_BYTES { self.kind().to_string() } else { self.to_text().into() }
    }
}

/// Where text goes. Unlike `io::Write`, it lets a sink in memory say that it cannot fail and holds only UTF-8.
trait Sink {
    type Error;

    fn text(&mut self, text: &str) -> Result<(), Self::Error>;

    fn base64(&mut self, bytes: &[u8]) -> Result<(), Self::Error>;
}

struct IoSink<'a, W: ?Sized>(&'a mut W);

impl<W: Write + ?Sized> Sink for IoSink<'_, W> {
    type Error = io::Error;

    #[inline]
    fn text(&mut self, text: &str) -> io::Result<()> {
        self.0.write_all(text.as_bytes())
    }

    fn base64(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut encoded = vec![0; base64_len(bytes.len().min(BASE64_STEP))];
        for chunk in bytes.chunks(BASE64_STEP) {
            let length = BASE64.encode_slice(chunk, &mut encoded).map_err(io::Error::other)?;
            self.0.write_all(&encoded[..length])?;
        }
        Ok(())
    }
}

impl Sink for String {
    type Error = Infallible;

    #[inline]
    fn text(&mut self, text: &str) -> Result<(), Infallible> {
        self.push_str(text);
        Ok(())
    }

    fn base64(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        for chunk in bytes.chunks(BASE64_STEP) {
            self.push_str(&BASE64.encode(chunk));
        }
        Ok(())
    }
}

struct Counter(usize);

impl Sink for Counter {
    type Error = Infallible;

    fn text(&mut self, text: &str) -> Result<(), Infallible> {
        self.0 += text.len();
        Ok(())
    }

    fn base64(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        self.0 += base64_len(bytes.len());
        Ok(())
    }
}

/// The text that is still to come. Any other stops the writing.
struct Expected<'a>(&'a str);

impl Sink for Expected<'_> {
    type Error = ();

    fn text(&mut self, text: &str) -> Result<(), ()> {
        self.0 = self.0.strip_prefix(text).ok_or(())?;
        Ok(())
    }

    fn base64(&mut self, bytes: &[u8]) -> Result<(), ()> {
        for chunk in bytes.chunks(BASE64_STEP) {
            self.text(&BASE64.encode(chunk))?;
        }
        Ok(())
    }
}

fn base64_len(byte_count: usize) -> usize {
    byte_count.div_ceil(3) * 4
}

fn write_value<S: Sink>(json: JsonRef<'_>, out: &mut S) -> Result<(), S::Error> {
    match json.0 {
        View::Text { source, start, end } => out.text(&source.text[start.offset..end]),
        View::Node(Node::Null | Node::Text(..)) => out.text("null"),
        View::Node(Node::Bool(value)) => out.text(if *value { "true" } else { "false" }),
        View::Node(Node::Number(value)) => out.text(ryu_js::Buffer::new().format_finite(*value)),
        View::Node(Node::String(text)) => write_quoted(&string::escape(text), out),
        View::Node(Node::Bytes(bytes)) => {
            out.text("\"")?;
            out.base64(bytes)?;
            out.text("\"")
        }
        View::Node(Node::Array(items)) => write_array(items, out),
        View::Node(Node::Object(object)) => write_object(object, out),
    }
}

fn write_quoted<S: Sink>(escaped: &str, out: &mut S) -> Result<(), S::Error> {
    out.text("\"")?;
    out.text(escaped)?;
    out.text("\"")
}

fn write_array<S: Sink>(items: &[Json], out: &mut S) -> Result<(), S::Error> {
    out.text("[")?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.text(",")?;
        }
        write_value(item.view(), out)?;
    }
    out.text("]")
}

impl Entry {
    /// Its `key` as it stands between quotes.
    pub(super) fn spelling_of<'a>(&'a self, key: &'a str) -> Cow<'a, str> {
        self.spelling.as_deref().map_or_else(|| string::escape(key), Cow::Borrowed)
    }
}

fn write_object<S: Sink>(object: &Object, out: &mut S) -> Result<(), S::Error> {
    out.text("{")?;
    for (index, (key, entry)) in object.0.iter().enumerate() {
        if index > 0 {
            out.text(",")?;
        }
        write_quoted(&entry.spelling_of(key), out)?;
        out.text(":")?;
        write_value(entry.value.view(), out)?;
    }
    out.text("}")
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
