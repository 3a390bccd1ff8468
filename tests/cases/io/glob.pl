use v5.36;
use File::Glob qw(bsd_glob GLOB_MARK GLOB_NOCASE GLOB_NOCHECK GLOB_BRACE);

mkdir for qw(d D2 d/e home*);
for (qw(b.c A.c a.c C.h .hidden d/x.c d/e/y.c D2/x.c home*/z), 'two words', 'a-name-of-more-than-fifteen-bytes.c') { open my $out, '>', $_ or die $! }
$ENV{HOME} = 'home*';
say join '|', glob for '*.[ch]', '*/*.c */e/*', q{"two w*" 'a.c'  none}, 'two\ w*', '{b,{A,z}}.c', '.h*', 'no*', 'n\o', '~/*', '*/', 'd//x.c', '', "it's ";
say join '|', bsd_glob $_->[0], $_->[1] for [ '[dD]*', GLOB_MARK ], [ '[ab].*', GLOB_NOCASE ], [ '?.?', 0 ], [ 'no*', GLOB_NOCHECK ], [ '{a,z}.c', GLOB_BRACE ];
