# Code in patterns: closures, the variables that it sees, `local`, and code that arrives at run time.
use strict;
use warnings;

my @seen;
'abc' =~ m{(?:(\w)(?{ push @seen, "$1\@" . pos() . "/$_" }))+};
print "@seen\n";

my @closures = map { my $n = $_; qr/(??{ $n })/ } 1 .. 3;
print join(' ', map { '123' =~ /^$closures[0]$_/ ? 1 : 0 } @closures), "\n";
print '1 2 3' =~ /^@closures$/ ? "array\n" : "no array\n";

our $depth = 0;
my $kept;
'aaab' =~ /(?:a(?{ local $depth = $depth + 1 }))*ab(?{ $kept = $depth })/;
print "kept $kept, restored $depth\n";

'xy' =~ /x(?{ 20 })(?:z(?{ 0 })|y(?{ $^R + 1 }))/;
print "result $^R\n";
'x' =~ /x(?{ 5 })y|q/;
print "after failure $^R\n";

my $balanced;
$balanced = qr/\((?:[^()]++|(??{ $balanced }))*\)/;
print "$&\n" if 'f(a(b)c) (' =~ $balanced;
print join(',', '1 20 3 40' =~ /\b(\d+)\b(?(?{ $1 > 9 })|(*FAIL))/g), "\n";

my $text = '(?{ $kept = "})" })';
eval { 'a' =~ /a$text/ } or print $@ =~ /^(Eval-group not allowed)/, "\n";
{
    use re 'eval';
    print "run-time $kept\n" if 'a' =~ /a$text/;
}
eval { 'a' =~ /a(?{ die "out\n" })/ };
print $@;

our ($REGMARK, $REGERROR);
'b' =~ /a(*:first)|b(*:second)/;
print "mark $REGMARK\n";
'ab' =~ /a(*COMMIT:here)c/;
print "error $REGERROR\n";

sub holder { 'a' =~ /a(?{ (caller 0)[3] })/; $^R }
print holder(), "\n";
