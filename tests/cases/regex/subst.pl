# s/// with fixed and computed replacements.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $text ("", "a b  c", "\xe9 a long line with \x{100} in it") {
    my @copies = ($text) x 7;
    show $copies[0] =~ s/ /_/, $copies[1] =~ s/ +/\x{101}/g, $copies[2] =~ s/x*/-/g, $copies[3] =~ s/(\w+)/<$1>/g,
        $copies[4] =~ s/(\w)/ord $1/ge, $copies[5] =~ s/^\s*|\s*$//g, $copies[6] =~ s/\G\S/./g;
    show @copies, $text =~ s/a/A/r;
}
my $text = "one two";
$text =~ s/(\w+)/my $word = $1; $word =~ s{(.)}{\u$1}; "$word:" . pos $text/ge;
show $text, $1;
$text = "1+2";
$text =~ s/(.+)/$1/ee;
show $text;
$text = "1234567";
1 while $text =~ s/^(\d+)(\d{3})/$1,$2/;
show $text, "key=value" =~ s/.*\K=/: /r;
fails sub { $text =~ s/\d/die "stop\n"/ge };
show $text;
fails sub { s/x/y/ for "constant" };

# The replacement is ordinary code, which may leave the substitution.
sub expand { my ($text) = @_; $text =~ s/(\d)/$1 < 5 ? $1 * 2 : return "gave up at $1"/ge; $text }
print expand('1 2 3'), ', ', expand('1 7 3'), "\n";
for my $word (qw(ab cx ef)) {
    no warnings 'exiting';
    my $copy = $word =~ s/(.)/$1 eq 'x' ? next : uc $1/ger;
    print "$copy\n";
}
