# Layers written in Perl, their place in the stack, and what a bad list of layers does.
use strict;
use warnings;
$SIG{__WARN__} = sub { print 'warning: ', $_[0] =~ s/ at .*//sr, "\n" };

package PerlIO::via::Upper {
    sub PUSHED { bless [], shift }
    sub FILL   { my $line = readline $_[1]; defined $line ? uc $line : undef }
    sub WRITE  { print { $_[2] } "<$_[1]>"; length $_[1] }
}

sub slurp { open my $in, '<:raw', $_[0] or die; local $/; <$in> }

open my $out, '>:crlf:via(Upper)', 'via.txt' or die;
print join(' ', map {s/\(.*//r} PerlIO::get_layers($out)), "\n";
print $out "one\n";
binmode $out, ':pop';
print $out "two\n";
close $out or die;
print slurp('via.txt') =~ s/\r/\\r/gr;

open my $in, '<:via(Upper)', 'via.txt' or die;
print scalar(<$in>) =~ s/\r//r, defined fileno $in ? 'has a descriptor' : '', "\n";
print open($in, "<$_", 'via.txt') ? 'opened' : 'refused', "\n" for ':nonesuch', ':-)', ':raw :utf8';
print PerlIO::Layer->find($_) ? 'known' : 'unknown', "\n" for 'crlf', 'nonesuch';

print open($out, '>', \43) ? 'opened' : $!{EACCES} ? 'EACCES' : $!, "\n";
print eval { open $out, '<&', 'NOSUCH' } // $@ =~ s/ at .*//sr, "\n";
print eval { $/ = $_; 1 } // $@ =~ s/ at .*//sr, "\n" for \0, [], \*STDOUT;
open my $malformed, '<:utf8', \"caf\xE9\n" or die;
my $line = <$malformed>;
my %handles;
open $handles{log}, '<', 'via.txt' or die;
readline $handles{log};
print eval { die 'here' } // $@ =~ s/ at .*,//r;
