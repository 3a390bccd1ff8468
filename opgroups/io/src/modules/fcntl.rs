//! `Fcntl`: the constants for `sysopen`, `fcntl`, `flock`, `seek` and file modes.

use libprt::{Interp, Res};
use prt_os::{Constants, constants};

const TAGS: [(&str, Constants); 5] = [
    (
        "DEFAULT",
        constants! {
            FD_CLOEXEC F_DUPFD F_GETFD F_GETFL F_GETLK F_GETOWN F_RDLCK F_SETFD F_SETFL F_SETLK F_SETLKW F_SETOWN F_UNLCK
            F_WRLCK O_ACCMODE O_APPEND O_ASYNC O_BINARY = 0 O_CREAT O_DIRECT O_DIRECTORY O_DSYNC O_EXCL O_LARGEFILE
            O_NDELAY O_NOCTTY O_NOFOLLOW O_NONBLOCK O_RDONLY O_RDWR O_RSYNC O_SYNC O_TEXT = 0 O_TRUNC O_WRONLY
        },
    ),
    ("flock", constants!(LOCK_SH LOCK_EX LOCK_NB LOCK_UN)),
    ("seek", constants!(SEEK_SET SEEK_CUR SEEK_END)),
    (
        "mode",
        constants! {
            _S_IFMT = 0o170_000 S_IFREG S_IFDIR S_IFLNK S_IFBLK S_IFCHR S_IFIFO S_IFSOCK S_ISUID S_ISGID S_ISVTX S_IRUSR
            S_IWUSR S_IXUSR S_IRWXU S_IRGRP S_IWGRP S_IXGRP S_IRWXG S_IROTH S_IWOTH S_IXOTH S_IRWXO S_IREAD S_IWRITE S_IEXEC
        },
    ),
    ("linux", constants!(F_GETLEASE F_SETLEASE F_NOTIFY F_GETPIPE_SZ F_SETPIPE_SZ O_CLOEXEC O_NOATIME O_TMPFILE)),
];

pub fn boot(ip: &mut Interp) -> Res<()> {
    TAGS.iter().try_for_each(|(tag, constants)| constants.define(ip, "Fcntl", tag))
}
