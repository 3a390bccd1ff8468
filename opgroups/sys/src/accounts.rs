//! The user and group databases.

use libc::{group, passwd};
use libprt::{Args, Interp, Res, Value};
use prt_os::{CText, OsInterp, c_bytes, c_list, give_entry};

mod c {
    use libc::{group, passwd};
    use prt_os::TextPointer;

    // Each entry lasts until the next call, and is copied before that.
    unsafe extern "C" {
        pub safe fn endgrent();
        pub safe fn endpwent();
        pub safe fn getgrent() -> Option<&'static group>;
        pub safe fn getgrgid(id: u32) -> Option<&'static group>;
        pub safe fn getgrnam(name: TextPointer) -> Option<&'static group>;
        pub safe fn getpwent() -> Option<&'static passwd>;
        pub safe fn getpwnam(name: TextPointer) -> Option<&'static passwd>;
        pub safe fn getpwuid(id: u32) -> Option<&'static passwd>;
        pub safe fn setgrent();
        pub safe fn setpwent();
    }
}

/// The position of the id in both kinds of entry, which a lookup by name gives in scalar context.
const ID: usize = 2;
const NAME: usize = 0;

fn user_fields(user: &passwd) -> [Value; 9] {
    let texts = [user.pw_name, user.pw_passwd, user.pw_gecos, user.pw_dir, user.pw_shell];
    // SAFETY: the C library fills these fields with C strings.
    let [name, password, about, home, shell] = texts.map(|text| unsafe { c_bytes(text) });
    [name, password, user.pw_uid.into(), user.pw_gid.into(), "".into(), "".into(), about, home, shell]
}

fn group_fields(group: &group) -> [Value; 4] {
    // SAFETY: the C library fills these fields with C strings and a list of them.
    unsafe { [c_bytes(group.gr_name), c_bytes(group.gr_passwd), group.gr_gid.into(), c_list(group.gr_mem)] }
}

pub fn getlogin(_: &mut Interp, _: Args) -> Res<Value> {
    // SAFETY: the result is null or a C string.
    Ok(unsafe { c_bytes(libc::getlogin()) })
}

pub fn getpwnam(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = CText::new(ip.arg_str(args, 0)?.bytes());
    Ok(give_entry(ip, args, c::getpwnam(name.pointer()).map(user_fields), ID))
}

pub fn getpwuid(ip: &mut Interp, args: Args) -> Res<Value> {
    let id = ip.arg_c_int(args, 0)? as u32;
    Ok(give_entry(ip, args, c::getpwuid(id).map(user_fields), NAME))
}

pub fn getpwent(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(give_entry(ip, args, c::getpwent().map(user_fields), NAME))
}

pub fn getgrnam(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = CText::new(ip.arg_str(args, 0)?.bytes());
    Ok(give_entry(ip, args, c::getgrnam(name.pointer()).map(group_fields), ID))
}

pub fn getgrgid(ip: &mut Interp, args: Args) -> Res<Value> {
    let id = ip.arg_c_int(args, 0)? as u32;
    Ok(give_entry(ip, args, c::getgrgid(id).map(group_fields), NAME))
}

pub fn getgrent(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(give_entry(ip, args, c::getgrent().map(group_fields), NAME))
}

macro_rules! cursor_ops {
    ($($name:ident)*) => {$(
        pub fn $name(_: &mut Interp, _: Args) -> Res<Value> {
            c::$name();
            Ok(Value::TRUE)
        }
    )*};
}
cursor_ops!(setpwent endpwent setgrent endgrent);
