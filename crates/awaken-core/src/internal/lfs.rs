//! Git LFS pointers.

/// Whether `bytes` are the small text file that Git LFS commits in place of a large one.
pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    /// The specification keeps a pointer below this size.
    const MAX_BYTES: usize = 1024;
    bytes.starts_with(b"version https://git-lfs.github.com/spec/") && bytes.len() < MAX_BYTES
}
