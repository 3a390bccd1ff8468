# A key keeps the form that it was stored in, and either form finds it.
use strict;
use warnings;
for my $stem ("caf\xe9", "a longer name for a caf\xe9", "fourteen bytes\xe9") {
    utf8::upgrade(my $wide = $stem);
    for my $filler (0, 20) {
        for my $pair ([ $stem, $wide ], [ $wide, $stem ]) {
            my ($first, $second) = @$pair;
            my %h = ((map { $_ => 0 } 1 .. $filler), $first => 1);
            my ($key) = grep {/\D/} keys %h;
            print join(' ', uc($key) =~ /\xc9/ ? 'unicode' : 'bytes', $h{$second}, scalar keys %h);
            $h{$second}++;
            print ' ', scalar(keys %h), ' ', delete $h{$second}, ' ', exists $h{$first} ? 'kept' : 'gone', "\n";
        }
    }
}

# A loop that adds keys comes to an end.
{
    no warnings 'internal';
    my %h = (a => 1, b => 2);
    while (my ($key) = each %h) { $h{"$key+"} = 1 if length $key < 30 }
    print exists $h{a} ? "ended\n" : "lost\n";
}

my @queue = 1 .. 3;
print join(' ', map { my $item = $_; push @queue, 0; $item } @queue), "\n";
