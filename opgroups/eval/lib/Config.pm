package Config;

# Describes prt, not the perl whose library is on @INC: 64-bit Linux, with neither threads nor XS.

use strict qw(vars subs);

our $VERSION   = '5.044000';
our @EXPORT    = ('%Config');
our @EXPORT_OK = qw(myconfig config_sh config_vars config_re bincompat_options non_bincompat_options);

my @signals = (
    qw(ZERO HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
        URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS NUM32 NUM33 RTMIN),
    map({"NUM$_"} 35 .. 63), 'RTMAX',
);

our %Config = (
    version => '5.44.0', revision => 5, patchlevel => 44, subversion => 0, package => 'perl5',
    PERL_REVISION => 5, PERL_VERSION => 44, PERL_SUBVERSION => 0, api_revision => 5, api_version => 44, api_subversion => 0,
    osname => 'linux', osvers => '', archname => 'prt-linux', perlpath => $^X, startperl => "#!$^X",
    path_sep => ':', sh => '/bin/sh', so => 'so', dlext => 'so', dlsrc => 'dl_none.xs', _a => '.a', _o => '.o',
    lib_ext => '.a', obj_ext => '.o', make => 'make', pager => 'less',
    charsize => 1, charbits => 8, shortsize => 2, intsize => 4, byteorder => '12345678', ivtype => 'long',
    uvtype => 'unsigned long', nvtype => 'double', nv_preserves_uv_bits => 53, nvmantbits => 52, doublekind => 3,
    nv_overflows_integers_at => 2**53, randbits => 48, uvuformat => '"lu"', ivdformat => '"ld"', nvgformat => '"g"',
    sig_name => join(' ', @signals, qw(IOT CLD POLL)), sig_num => join(' ', 0 .. $#signals, 6, 17, 29),
    sig_count => scalar @signals, taint_support => '', taint_disabled => 'define',
    map({ $_ => 8 } qw(ivsize uvsize nvsize longsize longlongsize doublesize ptrsize sizesize lseeksize)),
    map({ $_ => 'define' } qw(use64bitint use64bitall uselargefiles useperlio), map {"d_$_"} qw(
        alarm chown chroot crypt fchdir fchmod fchown fcntl flock fork getppid getpgrp getprior gettimeod link lstat mkdir
        nanosleep pipe quad readdir readlink rename rmdir select setlocale setpgrp setsid sigaction socket sockpair symlink syscall
        times truncate tzname umask waitpid double_has_inf double_has_nan double_has_negative_zero double_style_ieee
    )),
    map({ $_ => undef } qw(useithreads usethreads use5005threads usemultiplicity uselongdouble usequadmath usedl d_pseudofork)),
    map({ $_ => '' } qw(_exe exe_ext cc ccflags optimize ldflags libs libpth extensions static_ext dynamic_ext inc_version_list)),
    map({ ($_ => '', "${_}exp" => '') } qw(prefix bin scriptdir privlib archlib sitelib sitearch vendorlib vendorarch)),
);

sub import {
    my (undef, @wanted) = @_;
    require Exporter;
    Exporter::export('Config', scalar caller, '%Config', @wanted);
}

sub myconfig { "Summary of my perl5 (revision 5 version 44 subversion 0) configuration:\n  prt on $Config{osname}\n" }

# prt has no compile-time options.
sub bincompat_options     { }
sub non_bincompat_options { }

sub config_sh { join '', map { _assignment($_) . "\n" } keys %Config }

# These two would bring the io and regex groups into every program that reads %Config.
sub config_vars { builtin::load_module('Config::Query'); goto &Config::Query::print_values }
sub config_re   { builtin::load_module('Config::Query'); goto &Config::Query::matching }

sub _assignment { "$_[0]='" . (exists $Config{ $_[0] } ? $Config{ $_[0] } // 'undef' : 'UNKNOWN') . "'" }

1;
