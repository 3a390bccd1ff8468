package Config;

# Describes prt, and of the perl whose library is on @INC only where that is.

use strict qw(vars subs);

our $VERSION   = '5.044000';
our @EXPORT    = ('%Config');
our @EXPORT_OK = qw(myconfig config_sh config_vars config_re bincompat_options non_bincompat_options compile_date
    local_patches header_files);

my @signals = (
    qw(ZERO HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
        URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS NUM32 NUM33 RTMIN),
    map({"NUM$_"} 35 .. 63), 'RTMAX',
);

my $extensions = join ' ', qw(
    attributes B Clone Compress/Raw/Bzip2 Compress/Raw/Zlib Cwd Data/Dumper Devel/Peek Digest/MD5 Digest/SHA Encode
    Errno Fcntl File/Glob Filter/Util/Call Hash/Util Hash/Util/FieldHash I18N/Langinfo IO IPC/SysV List/Util MIME/Base64
    mro PerlIO/encoding PerlIO/scalar PerlIO/via POSIX re SDBM_File Socket Storable Sys/Hostname Time/HiRes Time/Piece
    Unicode/Normalize
);

my @functions = qw(
    accept4 access acosh alarm asinh atanh cbrt chown chroot clearenv closedir copysign crypt cuserid difftime dirfd dup2 dup3
    eaccess endgrent endhent endnent endpent endpwent endsent erf erfc exp2 expm1 fchdir fchmod fchmodat fchown fcntl
    fcntl_can_lock fdim finite flock fma fmax fmin fork fpathconf fpclassify fsync futimes getaddrinfo getcwd getgrent getgrps
    gethbyaddr gethbyname gethent gethname getlogin getnameinfo getnbyaddr getnbyname getnent getpbyname getpbynumber getpent
    getpgid getpgrp getppid getprior getpwent getsbyname getsbyport getsent gettimeod getitimer grpasswd has_C_UTF8 htonl hypot
    ilogb inetaton inetntop inetpton ip_mreq ipv6_mreq isfinite isinf isnan isnormal j0 killpg lchown lgamma link linkat llrint
    llround locconv lockf log1p log2 logb longdbl longlong lrint lround lstat mkdir mkdtemp mkfifo mkstemp mktime mmap msg msgctl
    msgget msgrcv msgsnd nan nanosleep nearbyint nextafter nice nl_langinfo open3 openat pathconf pause pipe pipe2 poll procselfexe
    pwgecos pwpasswd quad readdir readlink remainder remquo rename renameat rewinddir rint rmdir round scalbn seekdir select sem
    semctl semget semop setegid setenv seteuid setgrent setgrps sethent setitimer setlocale setnent setpent setpgid setpgrp
    setprior setpwent setregid setresgid setresuid setreuid setsent setsid shm shmat shmctl shmdt shmget sigaction signbit
    sigprocmask sin6_scope_id sockaddr_in6 sockatmark socket sockpair statblks strcoll strerror strftime strtod strtol strtoul
    strxfrm symlink syscall sysconf system tcgetpgrp tcsetpgrp telldir tgamma time times trunc truncate tzname ualarm umask uname
    unlinkat unsetenv usleep wait4 waitpid double_has_inf double_has_nan double_has_negative_zero double_has_subnormals
    double_style_ieee semctl_semun semctl_semid_ds nv_zero_is_allbits_zero
);

our %Config = (
    version => '5.44.0', revision => 5, patchlevel => 44, subversion => 0, package => 'perl5', baserev => '5.0',
    PERL_REVISION => 5, PERL_VERSION => 44, PERL_SUBVERSION => 0, api_revision => 5, api_version => 44, api_subversion => 0,
    PERL_API_REVISION => 5, PERL_API_VERSION => 44, PERL_API_SUBVERSION => 0, api_versionstring => '5.44.0',
    version_patchlevel_string => 'version 44 subversion 0',
    osname => 'linux', archname => 'prt-linux', myarchname => 'prt-linux', myuname => 'linux',
    perlpath => $^X, perl5 => $^X, startperl => "#!$^X", sharpbang => '#!', sh => '/bin/sh', startsh => '#!/bin/sh',
    path_sep => ':', so => 'so', dlext => 'so', dlsrc => 'dl_none.xs', _a => '.a', _o => '.o', lib_ext => '.a', obj_ext => '.o',
    pager => 'less', ldlibpthname => 'LD_LIBRARY_PATH', afs => 'false', afsroot => '/afs', useshrplib => 'false',
    usemymalloc => 'n', man1ext => '1', man3ext => '3', installstyle => 'lib/perl5', eunicefix => ':', ranlib => ':',
    charbits => 8, byteorder => '12345678', ivtype => 'long', uvtype => 'unsigned long', nvtype => 'double',
    quadtype => 'long', uquadtype => 'unsigned long', quadkind => 2, sizetype => 'size_t', ssizetype => 'ssize_t',
    lseektype => 'off_t', timetype => 'time_t', uidtype => 'uid_t', gidtype => 'gid_t', pidtype => 'pid_t',
    nv_preserves_uv_bits => 53, nvmantbits => 52, doublemantbits => 52, doublekind => 3, longdblkind => 3, longdblsize => 16,
    nv_overflows_integers_at => '256.0*256.0*256.0*256.0*256.0*256.0*2.0*2.0*2.0*2.0*2.0',
    doubleinfbytes => '0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xf0, 0x7f',
    doublenanbytes => '0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xf8, 0xff',
    randbits => 48, drand01 => 'Perl_drand48()', randfunc => 'Perl_drand48', selectminbits => 64,
    ivdformat => '"ld"', uvuformat => '"lu"', uvoformat => '"lo"', uvxformat => '"lx"', uvXUformat => '"lX"',
    nveformat => '"e"', nvfformat => '"f"', nvgformat => '"g"', d_Gconvert => 'sprintf((b),"%.*g",(n),(x))',
    sig_name => join(' ', @signals, qw(IOT CLD POLL UNUSED), ''), sig_num => join(' ', 0 .. $#signals, 6, 17, 29, 31, ''),
    sig_count => scalar @signals, sig_size => @signals + 4, o_nonblock => 'O_NONBLOCK', eagain => 'EAGAIN',
    procselfexe => '"/proc/self/exe"', taint_support => '', taint_disabled => 'define',
    map({ $_ => $extensions } qw(extensions known_extensions static_ext)),
    map({ ("${_}size" => 1) } qw(char i8 u8)),
    map({ ("${_}size" => 2) } qw(short i16 u16)),
    map({ ("${_}size" => 4) } qw(int i32 u32 uid gid)),
    map({ $_ => 8 } 'alignbytes', 'st_ino_size', map {"${_}size"} qw(iv uv nv long longlong double ptr size lseek i64 u64)),
    map({ $_ => $_ } qw(ar awk cat chmod cp cpp echo grep gzip ln ls make mkdir mv nm perl rm sed sort tar test touch tr)),
    map({ $_ => 'define' } qw(use64bitint use64bitall uselargefiles useperlio default_inc_excludes_dot fflushNULL),
        map({"d_$_"} @functions),
        map {"i_$_"} qw(dirent fcntl grp langinfo locale netdb niin poll pwd sysfile sysioctl sysresrc sysselct sysstat systime
            systimes systypes sysun syswait termios time unistd utime)),
    map({ $_ => undef } qw(useithreads usethreads use5005threads usemultiplicity uselongdouble usequadmath usedl usedevel
            usecrosscompile usefaststdio usedtrace usesitecustomize userelocatableinc usevendorprefix usesocks usemorebits
            ebcdic fflushall d_pseudofork d_vfork d_nv_preserves_uv d_dir_dd_fd d_cplusplus d_dosuid d_faststdio d_pwage
            d_pwchange d_pwclass d_pwcomment d_pwexpire d_pwquota d_setlocale_accepts_any_locale_name)),
    map({ $_ => '' } qw(_exe exe_ext osvers cc ccname ccversion gccversion ccflags cppflags cccdlflags ccdlflags optimize ld
            ldflags lddlflags libs libc libperl libpth perllibs dynamic_ext nonxs_ext inc_version_list otherlibdirs config_args
            cf_by cf_time myhostname mydomain)),
    map({ $_ => 'root@localhost' } qw(cf_email perladmin)),
    map({ ($_ => '', "${_}exp" => '', "install$_" => '') } qw(prefix bin privlib archlib man1dir man3dir),
        map { ("site$_", "vendor$_") } qw(prefix bin lib arch script man1dir man3dir)),
    scriptdir => '', scriptdirexp => '', installscript => '',
);

# In each layout of perl's library, the last two folders before any site_perl are the standard ones.
my @standard = grep { !ref && length((Internals::split_on('site_perl', $_))[-1]) && 1 < (() = Internals::split_on('perl', $_)) } @INC;
@Config{qw(archlib archlibexp privlib privlibexp)} = @standard[ -2, -2, -1, -1 ] if @standard > 1;

sub import {
    my (undef, @wanted) = @_;
    require Exporter;
    Exporter::export('Config', scalar caller, '%Config', @wanted);
}

sub myconfig {
    return "Summary of my perl5 (revision 5 version 44 subversion 0) configuration:\n" . join '',
        map { "    $_=" . ($Config{$_} // 'undef') . "\n" }
        qw(osname archname useithreads use64bitint uselongdouble intsize longsize ptrsize doublesize byteorder ivsize nvsize);
}

sub bincompat_options     { qw(HAS_TIMES PERLIO_LAYERS USE_64_BIT_ALL USE_64_BIT_INT USE_LARGE_FILES USE_PERLIO) }
sub non_bincompat_options { qw(NO_TAINT_SUPPORT PERL_COPY_ON_WRITE PERL_PRESERVE_IVUV) }
sub Internals::V          { (join(' ', '', bincompat_options()), join(' ', '', non_bincompat_options()), undef, 'linux') }

# A build of prt records no date, and has neither patches nor C headers.
sub compile_date  {undef}
sub local_patches { }
sub header_files  { }

# These would bring more op groups into every program that reads %Config.
sub config_sh   { builtin::load_module('Config::Query'); goto &Config::Query::everything }
sub config_vars { builtin::load_module('Config::Query'); goto &Config::Query::print_values }
sub config_re   { builtin::load_module('Config::Query'); goto &Config::Query::matching }

1;
