# write: pages, top formats, and the lexicals that a format sees.
use strict;
use IO::Handle;

my ($name, $note);
format STDOUT_TOP =
# A comment.
Page @<
$%
.
format STDOUT =
@<<<<<< ^<<<<<<<<<
$name,  $note
~~      ^<<<<<<<<<
{
    $note
}
.
($=, $^L) = (5, "--\n");
for my $row (['ann', 'short'], ['bob', 'a note that runs on for more lines than one page holds'], ['cy', '']) {
    ($name, $note) = @$row;
    write;
    print "[$- left, rest '$note']\n";
}
print "$~ $^ $% $=\n";

sub report {
    my ($depth) = @_;
    report($depth - 1) if $depth;
    for my $item ('x', 'y') {
        format ITEM =
@# @< @*
$depth, $item, join '+',
.
        local $~ = 'ITEM';
        write;
    }
}
$= = 60;
report(1);
for $name ('aliased') { write }

my %pairs = (key => 'value');
open my $memory, '>', \my $text or die;
format PAIRS =
@<<< @>>>>> ~~
each %pairs
.
$memory->format_write('PAIRS');
$memory->format_name('PAIRS');
write $memory;
print $text, $memory->format_lines_left, "\n", ref *PAIRS{FORMAT}, "\n";
*COPY = *PAIRS{FORMAT};
$~    = 'COPY';
write;
$~ = 'MISSING';
print eval { write } // $@ =~ s/ at .*//sr, "\n";
print eval "format BROKEN =\n\@\n1" // $@ =~ s/ at .*//sr, "\n";
