# sort by operator, block and sub.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

my @words = ("pear", "", "apple", "a\0", "a", "\xe9", "\x{100}", map { "a common long prefix $_" } 3, 10, 2, "");
show sort @words;
show sort { $b cmp $a } @words;
my @numbers = (10, "9", -1.5, "1e1", 0, "-0", 9007199254740993, 9007199254740992, ~0, ~0 - 1, -9**9**9, "10.0");
show sort { $a <=> $b } @numbers;
show sort { $b <=> $a } @numbers;
show sort { length $a <=> length $b } @words;
show sort { $a % 5 <=> $b % 5 } @$_ for [1 .. 20], [reverse 1 .. 20], [4, 3, 2, 1, 0, 9];

sub backwards      { $b cmp $a }
sub by_length ($$) { length $_[0] <=> length $_[1] }
my ($name, $code) = ("backwards", \&by_length);
show sort backwards qw(a c b);
show sort $name qw(a c b);
show sort $code qw(ccc a bb);

package Other { main::show sort { $b - $a } 1 .. 3 }
package Weight { use overload '<=>' => sub { $_[0][0] <=> $_[1][0] }, '""' => sub { "w$_[0][0]" } }
show map {"$_"} sort { $a <=> $b } map { bless [$_], 'Weight' } 10, 9, 11;

my @items = (3, 1, 2);
$_ *= 2 for sort { $a <=> $b } @items;
($a, $b) = qw(kept too);
fails sub { @items = sort { die "stop\n" } @items };
show @items, $a, $b;
show sort { $a <=> $b } sort { int(rand 3) - 1 } 1 .. 30;
fails sub { my $missing = "missing"; my @sorted = sort $missing 1, 2 };
