//! Fills `@INC`: the `-I` folders, then `PERL5LIB`, then the library of an installed perl, which is never started.

use crate::os;
use alloc::{format, string::String, vec::Vec};
use libprt::{Glob, Interp, Res, Value};

/// Where one kind of installation keeps its modules, relative to the folder above `bin/perl`.
struct Layout {
    /// Has an entry named after the version.
    versions: &'static str,
    /// In search order. `{version}` is like 5.36.0, `{series}` like 5.36, and `{arch}` any of [`ARCHITECTURES`].
    folders: &'static str,
}

const LAYOUTS: &[Layout] = &[
    // Debian and Ubuntu
    Layout {
        versions: "share/perl",
        folders: "local/lib/{cpu}-linux-gnu/perl/{version} local/share/perl/{version} lib/{cpu}-linux-gnu/perl5/{series} \
            share/perl5 lib/{cpu}-linux-gnu/perl-base lib/{cpu}-linux-gnu/perl/{series} share/perl/{series} \
            local/lib/site_perl",
    },
    // conda, Arch and Alpine
    Layout {
        versions: "lib/perl5",
        folders: "lib/perl5/{series}/site_perl lib/perl5/site_perl share/perl5/site_perl lib/perl5/{series}/vendor_perl \
            lib/perl5/vendor_perl share/perl5/vendor_perl lib/perl5/{series}/core_perl lib/perl5/core_perl \
            share/perl5/core_perl",
    },
    // Built from source
    Layout {
        versions: "lib/perl5",
        folders: "lib/perl5/site_perl/{version}/{arch} lib/perl5/site_perl/{version} lib/perl5/{version}/{arch} \
            lib/perl5/{version}",
    },
    // perlbrew and plenv
    Layout {
        versions: "lib",
        folders: "lib/site_perl/{version}/{arch} lib/site_perl/{version} lib/{version}/{arch} lib/{version}",
    },
];

const ARCHITECTURES: [&str; 4] =
    ["{cpu}-linux", "{cpu}-linux-gnu", "{cpu}-linux-thread-multi", "{cpu}-linux-gnu-thread-multi"];

/// Puts `folders`, which `-I` gave, at the front of `@INC`.
pub fn set_search_path(ip: &mut Interp, folders: &[&[u8]]) -> Res<()> {
    if !folders.is_empty() {
        let places = ip.glob("INC").array();
        ip.array_splice(&places, 0, 0, folders.iter().map(|&folder| folder.into()).collect())?;
    }
    Ok(())
}

/// Gives `@INC` its default folders when it is first named, so that a program which loads nothing looks for nothing.
pub fn on_new_glob(ip: &mut Interp, name: &str, glob: &Glob) {
    if name != "INC" {
        return;
    }
    let listed = os::variable(c"PERL5LIB").or_else(|| os::variable(c"PERLLIB")).unwrap_or_default();
    let mut folders: Vec<Value> = entries(&listed).map(Value::from).collect();
    folders.extend(installed_library().iter().map(|folder| Value::from(folder.as_slice())));
    let places = glob.array();
    // Nothing has had the chance to tie the array or make it read-only.
    let _ = ip.array_len(&places).and_then(|len| ip.array_splice(&places, len, 0, folders));
}

fn entries(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b':').filter(|entry| !entry.is_empty())
}

/// The folders of the first perl on `PATH` that has a library, or else of the system's.
fn installed_library() -> Vec<Vec<u8>> {
    let path = os::variable(c"PATH").unwrap_or_default();
    let programs = entries(&path).filter(|folder| folder.starts_with(b"/")).map(|folder| [folder, b"/perl"].concat());
    let programs = programs.filter(|program| os::exists(program)).filter_map(|program| os::real_path(&program));
    let prefixes = programs.filter_map(|program| program.rsplitn(3, |&byte| byte == b'/').nth(2).map(Vec::from));
    let library = |prefix: Vec<u8>| LAYOUTS.iter().find_map(|layout| layout.library(&prefix));
    prefixes.chain([b"/usr".into()]).find_map(library).unwrap_or_default()
}

impl Layout {
    /// The folders that exist, if a standard library is among them.
    fn library(&self, prefix: &[u8]) -> Option<Vec<Vec<u8>>> {
        let under_prefix = |relative: &str| [prefix, b"/", relative.as_bytes()].concat();
        let names = os::folder_entries(&under_prefix(self.versions));
        let versions =
            names.into_iter().filter_map(|name| String::from_utf8(name).ok()).filter(|name| name.starts_with("5."));
        let numbers = |version: &String| version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
        let version = versions.max_by_key(numbers).unwrap_or_else(|| "5".into());
        let series = format!("5.{}", version.split('.').nth(1).unwrap_or_default());
        let mut folders = Vec::new();
        for template in self.folders.split_ascii_whitespace() {
            let architectures = &ARCHITECTURES[..if template.contains("{arch}") { ARCHITECTURES.len() } else { 1 }];
            for architecture in architectures {
                let folder = template.replace("{arch}", architecture).replace("{cpu}", env!("PRT_CPU"));
                folders.push(under_prefix(&folder.replace("{version}", &version).replace("{series}", &series)));
            }
        }
        folders.retain(|folder| os::exists(folder));
        folders.iter().rev().any(|folder| os::exists(&[folder, &b"/strict.pm"[..]].concat())).then_some(folders)
    }
}
