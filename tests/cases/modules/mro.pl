package Top   { sub hello { 'Top' . ($_[0]->next::can ? '+' : '') . join '', $_[0]->maybe::next::method } }
package Left  { use parent -norequire, 'Top'; sub hello { 'Left ' . $_[0]->next::method } }
package Right { use base 'Top'; sub hello { my $self = shift; 'Right ' . sub { $self->next::method }->() } }
package Both  { use mro 'c3'; our @ISA = qw(Left Right); sub hello { 'Both ' . $_[0]->next::method } sub alone { $_[0]->next::method } }
print Both->hello, "\n";
print "@{ mro::get_linear_isa('Both', $_) }\n" for qw(c3 dfs);
print join(' ', mro::get_mro('Both'), mro::get_mro('Left'), sort @{ mro::get_isarev('Top') }), "\n";
print eval { Both->alone } // $@ =~ s/ at .*//sr, "\n";
print eval 'use base "Nothing"; 1' // $@ =~ /(.*)/ && $1, "\n";
