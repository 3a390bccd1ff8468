use strict;
use warnings;
use Cwd qw(getcwd abs_path);
sub show { print join(' ', map { !defined ? 'undef' : $_ eq '' ? 'no' : $_ } @_), "\n" }
umask 022;
show mkdir('d'), mkdir('d') || "$!", umask;
for (qw(d/b.txt d/A.txt d/c.log d/.hidden), 'd/two words') { open my $out, '>', $_ or die $!; print $out "text\n" }
show symlink('d/b.txt', 'soft'), link('d/b.txt', 'hard'), readlink 'soft';
show -e 'soft', -f _, -d _, -s _, -z _, -l 'soft', -T 'hard', -B 'hard', -e 'missing', -f -r 'hard';
show chmod(0750, 'hard', 'missing'), utime(1000, 2000, 'hard'), (stat 'soft')[ 2, 3, 7, 8, 9 ], -x _;
opendir my $directory, 'd' or die $!;
show sort(readdir $directory);
show scalar readdir($directory), rewinddir($directory), scalar(() = readdir $directory), closedir $directory;
show glob 'd/*.txt d/?.l[aeiou]g';
show glob '{x,y{1,2}} "d/two w*" none* */.h*';
while (my $name = <d/*.txt>) { show $name }
my $top = getcwd;
show chdir('d'), getcwd eq "$top/d", abs_path('../soft') eq "$top/d/b.txt", abs_path('new') eq "$top/d/new", chdir '..';
show rename('hard', 'moved'), unlink('moved', 'soft', 'missing'), rmdir('d') || "$!";
