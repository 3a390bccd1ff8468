# Each function of Scalar::Util and Sub::Util.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

use Scalar::Util qw(blessed refaddr reftype weaken unweaken isweak dualvar isdual isvstring looks_like_number openhandle
    readonly tainted);
use Sub::Util qw(subname set_subname set_prototype);

show blessed $_, reftype $_ for undef, "text", [], \1, \\1, qr/x/, bless(sub {1}, "Class"), \*STDOUT;
my $strong = [];
show refaddr($strong) == $strong + 0, refaddr "text";
weaken(my $weak = $strong);
my %holder = (weak => $strong, restored => [1]);
weaken $holder{weak};
show isweak $weak, isweak $strong, isweak $holder{weak};
unweaken $weak;
undef $strong;
show ref $holder{weak};
undef $weak;
show $holder{weak};
fails sub { weaken(my $text = "text") };

my $dual = dualvar 5, "five";
show $dual + 1, "$dual", isdual $dual, isdual "five", isvstring v1.2, isvstring "1.2";
show map { looks_like_number $_ } 1, "1e5", " 1", "1 ", "0x1", "Inf", "", undef, [];
show !!readonly 1, !!readonly $dual, tainted $dual;
open my $handle, "<", \"text" or die;
no strict "refs";
show map { defined openhandle $_ } $handle, \*STDOUT, *STDOUT, \*{"NEVER"}, "NEVER", undef;
close $handle;
show openhandle $handle;

my $named = set_subname "Some::name", sub { (caller 0)[3] };
show subname(\&show), subname(sub {1}), subname($named), $named->(), subname set_subname "bare", sub {2};
show prototype set_prototype('$$', $named), Sub::Util::prototype set_prototype(undef, $named);
