# Rewrites the last column of corpus.tsv with what this perl does: perl record.pl < corpus.tsv > new.tsv
use v5.40;
no warnings;

sub outcome ($pattern, $subject) {
    my $regex = eval { no feature 'unicode_strings'; qr/$pattern/ } or return 'error: ' . $@ =~ s/ at \S+ line \d+.*//sr;
    $subject =~ s/%\{(\w+)\}/chr hex $1/ge;
    utf8::upgrade($subject) if $subject =~ s/^%U//;
    my @matches;
    while ($subject =~ /$regex/g) {
        push @matches, join ' ', map { defined $-[$_] ? "$-[$_]-$+[$_]" : '-' } 0 .. $#+;
    }
    return @matches ? join '; ', @matches : 'none';
}

while (my $line = <STDIN>) {
    chomp $line;
    my ($pattern, $subject) = split /\t/, $line;
    say $line =~ /^#/ ? $line : join "\t", $pattern, $subject, outcome($pattern, $subject);
}
