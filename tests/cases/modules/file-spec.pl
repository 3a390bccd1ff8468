use strict; use warnings; use File::Spec; use File::Spec::Functions ':ALL'; use Config;
sub show { print join('|', map { $_ // 'undef' } @_), "\n" }
my @paths = ('', '.', './', '/', '//a//./b/', '/../../a/..', '../a/./', './a', 'a/.', '/..', '././/b/c.txt', 'a/..', '..');
show(canonpath($_), '#', splitpath($_), '#', splitdir($_), '#', catdir($_, 'x'), catfile($_, 'x'), catfile('x', $_), !!file_name_is_absolute($_)) for @paths;
show(catdir(), catdir(''), catdir('', ''), catfile('a'), catfile('', 'a'), canonpath(undef), File::Spec->join('a', 'b'));
show(catpath('', @$_)) for [ 'a', 'b' ], [ 'a/', 'b' ], [ 'a', '/b' ], [ '', 'b' ], [ 'a', '' ];
show(abs2rel(@$_), rel2abs($_->[0], "/$_->[1]")) for [ '/a/b/c', '/a/d' ], [ '/a', '/a' ], [ '/', '/a/b' ], [ '/a/b', '/' ], [ 'a/b', 'c' ],
    [ '/t1/t2/t3', '/t1/t2/../t4' ], [ '/a/b', '/a/b/../..' ], [ '../x', 'y' ];
{ local $ENV{PATH} = ':/bin::/x:'; show(path()) }
show(no_upwards(qw(. .. a ...)), devnull, rootdir, curdir, updir, case_tolerant, splitpath('a/b', 1));
show(@Config{qw(osname ivsize byteorder path_sep d_fork uvtype nvsize)}, $Config{extensions} =~ m{\bData/Dumper\b}, Config::config_re('iv.ize'));
Config::config_vars(qw(intsize :ptrsize: nonesuch));
