//! Loads op groups that are not prt's own into prt itself.

use libprt::{Interp, Res, die};
use prt_host::library::{self, Loader};

pub fn loader() -> Loader {
    Loader { fingerprint: prt_build::own_fingerprint(), heap: &crate::HEAP, linked: &[] }
}

/// For `use opgroup` in source. Says whether there is such a group.
pub fn load(ip: &mut Interp, name: &str) -> Res<bool> {
    if matches!(library::find(name), Ok(None)) {
        return Ok(false);
    }
    match loader().load(&[name], None) {
        Ok(groups) => groups.into_iter().try_for_each(|group| prt_runtime::add_loaded(ip, group)).map(|()| true),
        Err(why) => die!(ip, "prt {why}"),
    }
}
