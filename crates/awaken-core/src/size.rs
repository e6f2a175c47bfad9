//! Sizes in messages.

/// A number of bytes for people to read: `1.5 MB`, in powers of 1000.
pub fn format_size(bytes: impl Into<u128>) -> String {
    const UNITS: [&str; 8] = ["kB", "MB", "GB", "TB", "PB", "EB", "ZB", "YB"];
    let bytes: u128 = bytes.into();
    if bytes < 1000 {
        return format!("{bytes} B");
    }
    let mut size = bytes as f64 / 1000.0;
    let mut unit = 0;
    // From 999.95 on, one decimal would round up to 1000.0.
    while size >= 999.95 && unit + 1 < UNITS.len() {
        size /= 1000.0;
        unit += 1;
    }
    format!("{size:.1} {}", UNITS[unit])
}
