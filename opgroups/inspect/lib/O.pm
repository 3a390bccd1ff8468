package O;

# "use O 'Name', OPTIONS" has B::Name show the program once it is compiled, instead of running it.

use strict;
use B ();

our $VERSION = '1.04';

my ($show, $is_quiet);

sub import {
    my (undef, @words) = @_;
    $is_quiet = shift @words if @words && ($words[0] eq '-q' || $words[0] eq '-qq');
    my $backend = 'B::' . (shift @words // die "use O needs the name of a backend, such as Concise or Deparse\n");
    $show = builtin::load_module($backend)->can('compile')->(@words);
}

# This is compiled before the program's own CHECK blocks, and so runs after them.
{
    no warnings 'void';
    CHECK {
        if ($show) {
            local ($\, $,, $") = (undef, undef, ' ');
            $show->();
            print STDERR "$0 syntax OK\n" unless $is_quiet && $is_quiet eq '-qq';
            B::_stop();
        }
    }
}

1;
