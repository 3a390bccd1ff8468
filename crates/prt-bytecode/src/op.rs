//! The table of named ops: everything that is called through a slot which its group fills.
//!
//! The parser, the compiler, the verifier, the dumps and `prt groups --list` all read this table.
//! A new op is one row here and one handler in its group.

use crate::{Group, words::Words};

/// One parameter in an op's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    /// `$`: a value in scalar context.
    Scalar,
    /// `_`: the same, and `$_` when it is left out.
    Topic,
    /// `L`: a scalar variable that the op may change.
    Variable,
    /// `l`: the same, and `$_` when it is left out.
    TopicVariable,
    /// `*`: a handle, which may be a bareword.
    Handle,
    /// `f`: a handle or a file name, and `$_` when it is left out.
    File,
    /// `H`: a handle that the op opens, so an undefined variable becomes a new glob.
    NewHandle,
    /// `A`: an array itself.
    Array,
    /// `%`: a hash or an array itself.
    Container,
    /// `V`: any variable itself: a scalar, an array, a hash or a glob.
    Thing,
    /// `@`: all the remaining values.
    List,
    /// `M`: all the remaining variables, which the op may change, and `$_` when there are none.
    Variables,
}

/// The parameters of an op, written with the letters of [`Param`]. Those after `;` are optional.
#[derive(Clone, Copy, Debug)]
pub struct Signature(&'static str);

impl Signature {
    pub fn params(self) -> impl Iterator<Item = Param> {
        self.0.bytes().filter_map(|letter| {
            Some(match letter {
                b'$' => Param::Scalar,
                b'_' => Param::Topic,
                b'L' => Param::Variable,
                b'l' => Param::TopicVariable,
                b'*' => Param::Handle,
                b'f' => Param::File,
                b'H' => Param::NewHandle,
                b'A' => Param::Array,
                b'%' => Param::Container,
                b'V' => Param::Thing,
                b'@' => Param::List,
                b'M' => Param::Variables,
                _ => return None,
            })
        })
    }

    /// How many arguments the source must give.
    pub fn required(self) -> usize {
        self.0.bytes().take_while(|letter| !b";_lf@M".contains(letter)).count()
    }

    /// Whether the op binds as a named unary operator, tighter than a comparison.
    pub fn is_unary(self) -> bool {
        let mut params = self.params();
        !matches!(params.next(), None | Some(Param::List)) && params.next().is_none()
    }
}

/// What an op gives back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yields {
    /// One value, and no variable changes.
    Value,
    /// One value, and variables may change or Perl code may run.
    Effect,
    /// In list context, any number of values. Variables may change.
    List,
}

macro_rules! ops {
    ($($group:ident { $($op:ident $name:literal $(as $keyword:literal)? $signature:literal $yields:ident;)* })*) => {
        /// A named op. Its name is the one that perl's `B::Concise` shows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u16)]
        pub enum Op { $($($op,)*)* }

        impl Op {
            pub const ALL: &[Self] = &[$($(Self::$op,)*)*];

            pub fn name(self) -> &'static str {
                static ALL: Words<{ Op::ALL.len() }> = Words::new(concat!($($($name, " ",)*)*));
                ALL.get(self as usize)
            }

            /// The word that calls this op in source; empty if it has syntax of its own.
            pub fn keyword(self) -> &'static str {
                static ALL: Words<{ Op::ALL.len() }> = Words::new(concat!($($(ops!(@keyword $name $($keyword)?), " ",)*)*));
                ALL.get(self as usize)
            }

            pub const fn group(self) -> Group {
                match self { $($(Self::$op => Group::$group,)*)* }
            }

            pub fn signature(self) -> Signature {
                static ALL: Words<{ Op::ALL.len() }> = Words::new(concat!($($($signature, " ",)*)*));
                Signature(ALL.get(self as usize))
            }

            pub const fn yields(self) -> Yields {
                match self { $($(Self::$op => Yields::$yields,)*)* }
            }

            pub fn from_keyword(word: &str) -> Option<Self> {
                $($(if !word.is_empty() && word == ops!(@keyword $name $($keyword)?) {
                    return Some(Self::$op);
                })*)*
                None
            }
        }
    };
    (@keyword $name:literal) => { $name };
    (@keyword $name:literal $keyword:literal) => { $keyword };
}

impl Op {
    /// Among the flags of a `printf`, by which `sprintf` knows whom it works for.
    pub const PRINTF_FLAG: u32 = 2;

    #[inline]
    pub fn from_id(id: u16) -> Option<Self> {
        Self::ALL.get(usize::from(id)).copied()
    }

    /// Whether its group may give it a shortcut for more than one operand. Any op of one operand may have one.
    pub const fn may_have_shortcut(self) -> bool {
        matches!(self, Self::Bless | Self::Readline | Self::Substr | Self::Index | Self::Rindex | Self::Vec)
    }

    /// What messages call this op.
    pub fn description(self) -> &'static str {
        match self {
            Self::Match => "pattern match (m//)",
            Self::Subst => "substitution (s///)",
            Self::SubstResume => "substitution iterator",
            Self::PatternJoin => "regexp compilation",
            Self::Qr => "pattern quote (qr//)",
            Self::Trans => "transliteration (tr///)",
            Self::Join => "join or string",
            Self::Smartmatch => "smart match",
            Self::PictureLine => "formline",
            Self::Backtick => "quoted execution (``, qx)",
            Self::EvalString => "eval \"string\"",
            Self::DoFile => "do \"file\"",
            _ if self.keyword().is_empty() => self.name(),
            _ => self.keyword(),
        }
    }
}

ops! { // Images store an op's position here: once a format is released, only append.
    Core {
        Abs "abs" "_" Value;
        Int "int" "_" Value;
        Sqrt "sqrt" "_" Value;
        Sin "sin" "_" Value;
        Cos "cos" "_" Value;
        Exp "exp" "_" Value;
        Log "log" "_" Value;
        Atan2 "atan2" "$$" Value;
        Rand "rand" ";$" Value;
        Srand "srand" ";$" Value;
        Length "length" "_" Value;
        Join "join" "$@" Value;
        Reverse "reverse" "@" List;
        Ref "ref" "_" Value;
        Bless "bless" "$;$" Value;
        Die "die" "@" Effect;
        Warn "warn" "@" Effect;
        Exit "exit" ";$" Effect;
        Caller "caller" ";$" List;
        WantArray "wantarray" "" Value;
        CurrentSub "runcv" as "__SUB__" "" Value;
        Prototype "prototype" "_" Value;
        Push "push" "A@" Effect;
        Unshift "unshift" "A@" Effect;
        Pop "pop" ";A" Effect;
        Shift "shift" ";A" Effect;
        Keys "keys" "%" List;
        Values "values" "%" List;
        Each "each" "%" List;
        Tie "tie" "V$M" Effect;
        Tied "tied" "V" Value;
        Untie "untie" "V" Effect;
        Lock "lock" "V" Value;
        Pos "pos" "l" Value;
        PosAlias "pos_alias" as "" "L" Effect;
        Require "require" as "" "$" Effect;
        DoFile "dofile" as "" "$" List;
        UseVersion "useversion" as "" "$$" Effect;
    }
    Io {
        Print "print" "*@" Effect;
        Say "say" "*@" Effect;
        Printf "prtf" as "printf" "*@" Effect;
        Open "open" "H;$@" Effect;
        Sysopen "sysopen" "H$$;$" Effect;
        Close "close" ";*" Effect;
        Binmode "binmode" "*;$" Effect;
        Fileno "fileno" "*" Value;
        Eof "eof" ";*" Effect;
        EofAll "eofall" as "" "" Effect;
        Readline "readline" ";*" List;
        ReadNamedFiles "readfiles" as "" "" List;
        RecordSeparator "record_separator" as "" "$" Value;
        Getc "getc" ";*" Effect;
        Read "read" "*L$;$" Effect;
        Sysread "sysread" "*L$;$" Effect;
        Syswrite "syswrite" "*$;$$" Effect;
        Seek "seek" "*$$" Effect;
        Sysseek "sysseek" "*$$" Effect;
        Tell "tell" ";*" Value;
        Truncate "truncate" "*$" Effect;
        Flock "flock" "*$" Effect;
        Fcntl "fcntl" "*$L" Effect;
        Ioctl "ioctl" "*$L" Effect;
        Select "select" ";*" Effect;
        SelectReady "sselect" as "" "LLL$" List;
        Pipe "pipe_op" as "pipe" "HH" Effect;
        Stat "stat" "f" List;
        Lstat "lstat" "f" List;
        Glob "glob" "_" List;
        Unlink "unlink" "@" Effect;
        Rename "rename" "$$" Effect;
        Link "link" "$$" Effect;
        Symlink "symlink" "$$" Effect;
        Readlink "readlink" "_" Value;
        Mkdir "mkdir" "_;$" Effect;
        Rmdir "rmdir" "_" Effect;
        Chdir "chdir" ";*" Effect;
        Chmod "chmod" "@" Effect;
        Chown "chown" "@" Effect;
        Utime "utime" "@" Effect;
        Umask "umask" ";$" Effect;
        Opendir "open_dir" as "opendir" "H$" Effect;
        Readdir "readdir" "*" List;
        Closedir "closedir" "*" Effect;
        Rewinddir "rewinddir" "*" Effect;
        Telldir "telldir" "*" Value;
        Seekdir "seekdir" "*$" Effect;
        FtReadable "fteread" as "-r" "f" Value;
        FtWritable "ftewrite" as "-w" "f" Value;
        FtExecutable "fteexec" as "-x" "f" Value;
        FtOwned "fteowned" as "-o" "f" Value;
        FtReallyReadable "ftrread" as "-R" "f" Value;
        FtReallyWritable "ftrwrite" as "-W" "f" Value;
        FtReallyExecutable "ftrexec" as "-X" "f" Value;
        FtReallyOwned "ftrowned" as "-O" "f" Value;
        FtExists "ftis" as "-e" "f" Value;
        FtEmpty "ftzero" as "-z" "f" Value;
        FtSize "ftsize" as "-s" "f" Value;
        FtFile "ftfile" as "-f" "f" Value;
        FtDirectory "ftdir" as "-d" "f" Value;
        FtLink "ftlink" as "-l" "f" Value;
        FtPipe "ftpipe" as "-p" "f" Value;
        FtSocket "ftsock" as "-S" "f" Value;
        FtBlock "ftblk" as "-b" "f" Value;
        FtCharacter "ftchr" as "-c" "f" Value;
        FtTerminal "fttty" as "-t" ";*" Value;
        FtSetuid "ftsuid" as "-u" "f" Value;
        FtSetgid "ftsgid" as "-g" "f" Value;
        FtSticky "ftsvtx" as "-k" "f" Value;
        FtText "fttext" as "-T" "f" Value;
        FtBinary "ftbinary" as "-B" "f" Value;
        FtModified "ftmtime" as "-M" "f" Value;
        FtAccessed "ftatime" as "-A" "f" Value;
        FtChanged "ftctime" as "-C" "f" Value;
    }
    Net {
        Socket "socket" "H$$$" Effect;
        Socketpair "sockpair" as "socketpair" "HH$$$" Effect;
        Bind "bind" "*$" Effect;
        Connect "connect" "*$" Effect;
        Listen "listen" "*$" Effect;
        Accept "accept" "H*" Effect;
        Shutdown "shutdown" "*$" Effect;
        Send "send" "*$$;$" Effect;
        Recv "recv" "*L$$" Effect;
        Getsockopt "gsockopt" as "getsockopt" "*$$" Value;
        Setsockopt "ssockopt" as "setsockopt" "*$$$" Effect;
        Getsockname "getsockname" "*" Value;
        Getpeername "getpeername" "*" Value;
        Gethostbyname "ghbyname" as "gethostbyname" "$" List;
        Gethostbyaddr "ghbyaddr" as "gethostbyaddr" "$$" List;
        Gethostent "ghostent" as "gethostent" "" List;
        Sethostent "shostent" as "sethostent" "$" Effect;
        Endhostent "ehostent" as "endhostent" "" Effect;
        Getnetbyname "gnbyname" as "getnetbyname" "$" List;
        Getnetbyaddr "gnbyaddr" as "getnetbyaddr" "$$" List;
        Getnetent "gnetent" as "getnetent" "" List;
        Setnetent "snetent" as "setnetent" "$" Effect;
        Endnetent "enetent" as "endnetent" "" Effect;
        Getprotobyname "gpbyname" as "getprotobyname" "$" List;
        Getprotobynumber "gpbynumber" as "getprotobynumber" "$" List;
        Getprotoent "gprotoent" as "getprotoent" "" List;
        Setprotoent "sprotoent" as "setprotoent" "$" Effect;
        Endprotoent "eprotoent" as "endprotoent" "" Effect;
        Getservbyname "gsbyname" as "getservbyname" "$$" List;
        Getservbyport "gsbyport" as "getservbyport" "$$" List;
        Getservent "gservent" as "getservent" "" List;
        Setservent "sservent" as "setservent" "$" Effect;
        Endservent "eservent" as "endservent" "" Effect;
    }
    Sys {
        Fork "fork" "" Effect;
        Wait "wait" "" Effect;
        Waitpid "waitpid" "$$" Effect;
        System "system" "*@" Effect;
        Exec "exec" "*@" Effect;
        Backtick "backtick" as "readpipe" "_" List;
        Kill "kill" "@" Effect;
        Alarm "alarm" "_" Effect;
        Sleep "sleep" ";$" Effect;
        Time "time" "" Value;
        Times "tms" as "times" "" List;
        Localtime "localtime" ";$" List;
        Gmtime "gmtime" ";$" List;
        Getppid "getppid" "" Value;
        Getpgrp "getpgrp" ";$" Value;
        Setpgrp "setpgrp" ";$$" Effect;
        Getpriority "getpriority" "$$" Value;
        Setpriority "setpriority" "$$$" Effect;
        Chroot "chroot" "_" Effect;
        Syscall "syscall" "$M" Effect;
        Getlogin "getlogin" "" Value;
        Getpwnam "gpwnam" as "getpwnam" "$" List;
        Getpwuid "gpwuid" as "getpwuid" "$" List;
        Getpwent "gpwent" as "getpwent" "" List;
        Setpwent "spwent" as "setpwent" "" Effect;
        Endpwent "epwent" as "endpwent" "" Effect;
        Getgrnam "ggrnam" as "getgrnam" "$" List;
        Getgrgid "ggrgid" as "getgrgid" "$" List;
        Getgrent "ggrent" as "getgrent" "" List;
        Setgrent "sgrent" as "setgrent" "" Effect;
        Endgrent "egrent" as "endgrent" "" Effect;
        Msgctl "msgctl" "$$L" Effect;
        Msgget "msgget" "$$" Effect;
        Msgrcv "msgrcv" "$L$$$" Effect;
        Msgsnd "msgsnd" "$$$" Effect;
        Semctl "semctl" "$$$L" Effect;
        Semget "semget" "$$$" Effect;
        Semop "semop" "$$" Effect;
        Shmctl "shmctl" "$$L" Effect;
        Shmget "shmget" "$$$" Effect;
        Shmread "shmread" "$L$$" Effect;
        Shmwrite "shmwrite" "$$$$" Effect;
        Dbmopen "dbmopen" "%$$" Effect;
        Dbmclose "dbmclose" "%" Effect;
    }
    String {
        Substr "substr" "$$;$$" Value;
        SubstrReplace "substr_replace" as "" "L$$$" Effect;
        SubstrAlias "substr_alias" as "" "L$;$" Effect;
        Vec "vec" "$$$" Value;
        VecAlias "vec_alias" as "" "L$$" Effect;
        Index "index" "$$;$" Value;
        Rindex "rindex" "$$;$" Value;
        Lc "lc" "_" Value;
        Uc "uc" "_" Value;
        Fc "fc" "_" Value;
        Lcfirst "lcfirst" "_" Value;
        Ucfirst "ucfirst" "_" Value;
        Quotemeta "quotemeta" "_" Value;
        Chr "chr" "_" Value;
        Ord "ord" "_" Value;
        Hex "hex" "_" Value;
        Oct "oct" "_" Value;
        Chomp "chomp" "M" Effect;
        Chop "chop" "M" Effect;
        Sprintf "sprintf" "$@" Value;
        Pack "pack" "$@" Value;
        Unpack "unpack" "$_" List;
        Crypt "crypt" "$$" Value;
        Trans "trans" as "" "L$$" Effect;
    }
    Regex {
        Match "match" as "" "L@" List;
        Subst "subst" as "" "L$@" Effect;
        Qr "qr" as "" "@" Value;
        Split "split" "$$@" List;
        Study "study" "_" Value;
        Reset "reset" ";$" Effect;
        SubstResume "substcont" as "" "$;$" Effect;
        PatternCode "regcode" as "" "$$" Value;
        PatternJoin "regjoin" as "" "$@" Value;
        KeepLocals "keeplocals" as "" "$" Effect;
    }
    List {
        Sort "sort" "$@" List;
        Splice "splice" "A;$$@" List;
    }
    Format {
        Write "enterwrite" as "write" ";*" Effect;
        Formline "formline" "$M" Effect;
        PictureLine "picture_line" as "" "$M" Effect;
    }
    Pmc {
        DeclarePmc "pmc_class" as "" "$$$@" Effect;
        NewBuffer "pmc_array" as "" "$;$" Value;
        BufferGet "pmc_aelem" as "" "$$" Value;
        BufferSet "pmc_astore" as "" "$$$" Effect;
        BufferLength "pmc_alength" as "" "$" Value;
        BufferResize "pmc_aresize" as "" "$$" Effect;
        BufferFree "pmc_free" as "" "$" Effect;
    }
    Lang {
        Smartmatch "smartmatch" as "" "$$" Effect;
        CheckReferent "refassign" as "" "$" Value;
        ElementTargets "lvrefslice" as "" "%@" List;
        AliasElements "lvavref" as "" "A@" Effect;
        DeclareClass "class" as "" "$" Effect;
        Inherit "class_isa" as "" "$$$;$" Effect;
        DeclareField "initfield" as "" "$$$;$$" Effect;
        DeclareAdjust "adjust" as "" "$$" Effect;
        SealClass "class_seal" as "" "$" Effect;
        MethodStart "methstart" as "" "$$$$" List;
    }
    Eval {
        EvalString "entereval" as "" "$" List;
    }
}

bitflags::bitflags! {
    /// The modifiers of `m//`, `s///`, `qr//` and `split`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PatternFlags: u32 {
        const MULTILINE = 1;
        const DOT_ALL = 1 << 1;
        const IGNORE_CASE = 1 << 2;
        const EXTENDED = 1 << 3;
        /// `/xx`, set together with `EXTENDED`.
        const EXTENDED_MORE = 1 << 4;
        const NO_CAPTURE = 1 << 5;
        const ASCII = 1 << 6;
        /// `/aa`, set together with `ASCII`.
        const ASCII_STRICT = 1 << 7;
        /// `/u`, written or implied by the `unicode_strings` feature.
        const UNICODE = 1 << 8;
        const LOCALE = 1 << 9;
        const GLOBAL = 1 << 10;
        const KEEP_POS = 1 << 11;
        const COMPILE_ONCE = 1 << 12;
        /// `m?...?`
        const MATCH_ONCE = 1 << 13;
        /// `s///r`
        const RETURN_COPY = 1 << 14;
        /// `split`'s pattern is an expression, not `/.../`, so a lone space means "split as awk does".
        const SPLIT_EXPRESSION = 1 << 15;
        /// The pattern has no interpolation, so it is the same at each run of the op.
        const CONSTANT = 1 << 16;
        /// The replacement of `s///` is not a fixed string, but goes to `substcont` for each match.
        const REPLACE_IN_LOOP = 1 << 17;
        /// `use re 'strict'`
        const STRICT = 1 << 18;
        /// `use re 'eval'`: before the pattern's parts comes a sub that evaluates a string in the op's scope.
        const EVALUATES = 1 << 19;
        /// `/p`
        const KEEP_COPY = 1 << 20;
    }

    /// The modifiers of `tr///`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TransFlags: u32 {
        const COMPLEMENT = 1;
        const DELETE = 1 << 1;
        const SQUEEZE = 1 << 2;
        const RETURN_COPY = 1 << 3;
    }

    /// How `sort` compares. With none of `NUMERIC`, `BLOCK` and `SUB` it compares strings.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SortFlags: u32 {
        /// The block was `$a <=> $b`, or its reverse.
        const NUMERIC = 1;
        /// The block had `$b` on the left.
        const DESCENDING = 1 << 1;
        /// The first argument is a block to run.
        const BLOCK = 1 << 2;
        /// The first argument names or refers to a sub.
        const SUB = 1 << 3;
    }
}

/// After a block, the arguments of `sort` may have further blocks that each give one of its keys, for `$a`.
impl SortFlags {
    pub const MAX_KEYS: usize = 7;
    /// Marks a group of four bits that describes a key.
    const KEY: u32 = 1 << 2;

    /// `BLOCK`, and for each key, `NUMERIC` and `DESCENDING`.
    pub fn with_keys(keys: impl Iterator<Item = Self>) -> Self {
        keys.zip(1..)
            .fold(Self::BLOCK, |all, (key, at)| all | Self::from_bits_retain((key.bits() | Self::KEY) << (4 * at)))
    }

    pub fn keys(self) -> impl Iterator<Item = Self> {
        (1..=Self::MAX_KEYS)
            .map(move |at| self.bits() >> (4 * at))
            .take_while(|bits| bits & Self::KEY != 0)
            .map(|bits| Self::from_bits_retain(bits & 3))
    }
}
