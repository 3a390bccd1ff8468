use strict;
sub save { open my $out, '>', $_[0] or die $!; print $out $_[1] }
mkdir 'lib'; mkdir 'lib/Folder.pm';
@INC = ('missing', 'lib');
save 'lib/Good.pm', 'package Good; print "loading ", __FILE__, "\n"; $loose = 1; sub text { <DATA> } 42;' . "\n__DATA__\nline\n";
save 'lib/False.pm', '0;';
save 'lib/Broken.pm', 'die "broken\n";';
save 'wide.pl', "\xFF\xFE" . join '', map {"$_\0"} split //, '"from UTF-16"';
print require Good, "\n";
print require Good, " $INC{'Good.pm'} ", Good::text();
for my $name (qw(False Broken Broken Folder No/Such)) {
    eval { require "$name.pm" };
    print $@ =~ s/ at \S+ line \d+.*//r;
}
print do './wide.pl', "\n";
print defined(do './absent.pl') ? 'found' : $! + 0, "\n";
