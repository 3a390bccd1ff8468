package B::Hooks::EndOfScope;

# The hooks of a scope wait in its %^H, which is freed when the scope has been compiled.

use strict;
use Exporter 'import';

our $VERSION = '0.28';
our @EXPORT  = 'on_scope_end';

sub on_scope_end (&) {
    my $hooks = $^H{ +__PACKAGE__ };
    # An inner scope starts with a copy of the outer one's hints.
    if (!ref $hooks || $hooks->{scope} != \%^H) {
        $hooks = $^H{ +__PACKAGE__ } = bless { scope => 0 + \%^H }, __PACKAGE__ . '::Hooks';
    }
    push @{ $hooks->{waiting} }, $_[0];
    return;
}

sub B::Hooks::EndOfScope::Hooks::DESTROY { $_->() for @{ $_[0]{waiting} } }

1;
