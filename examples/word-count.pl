# Counts the words in the files that it is given, or else in its own sample text.
# It needs the groups io, string, regex and list, and so carries no compiler, sockets or process control.
use v5.36;

my $input = @ARGV ? \*ARGV : \*DATA;
my %count;
while (my $line = <$input>) {
    $count{ lc $_ }++ for $line =~ /(\w+)/g;
}

my @ranked = sort { $count{$b} <=> $count{$a} or $a cmp $b } keys %count;
printf "%5d %s\n", $count{$_}, $_ for grep { defined } @ranked[0 .. 4];

__DATA__
The core runs the program, and the groups do the rest.
A program carries the groups that it needs, and only the groups that it needs.
