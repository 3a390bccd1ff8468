//! `POSIX`. The functions that only rename an op are in Perl.

mod calendar;
mod constants;
mod locale;
mod numbers;
mod system;
mod terminal;

use libprt::{Interp, Res};

pub use locale::{LANGINFO, boot_langinfo};
pub use system::HOSTNAME;

pub fn boot(ip: &mut Interp) -> Res<()> {
    ip.adopt_locale();
    for subs in [calendar::SUBS, locale::SUBS, numbers::SUBS, system::SUBS, terminal::SUBS] {
        ip.define_natives(subs);
    }
    constants::define(ip)
}
