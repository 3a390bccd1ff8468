//! Names with a package, such as `File::Spec::catfile`.

/// What stands before and after the last `::`. Preparing one of `str`'s own searches takes longer than all of this.
pub fn split(name: &str) -> Option<(&str, &str)> {
    let mut bytes = name.as_bytes();
    while let [before @ .., last] = bytes {
        if *last == b':' && before.last() == Some(&b':') {
            return name.get(..before.len() - 1).zip(name.get(bytes.len()..));
        }
        bytes = before;
    }
    None
}

/// The name without its package.
pub fn leaf(name: &str) -> &str {
    split(name).map_or(name, |(_, leaf)| leaf)
}
