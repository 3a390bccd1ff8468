#line 1 "carp"
$SIG{__WARN__} = sub { print @_ };
package Library {
    use Carp qw(carp croak confess cluck);
    sub fail  { croak 'failed' }
    sub deep  { fail() }
    sub trace { confess 'traced' }
    sub note  { carp 'noted'; cluck 'clucked' }
    sub long  { Carp::longmess('long') }
    sub thing { croak { code => 7 } }
}
package Child  { our @ISA      = 'Library'; sub call { Library::fail() } }
package Friend { our @CARP_NOT = 'Library'; sub call { Library::fail() } }
eval { $_->() }, print $@ for \&Library::deep, \&Child::call, \&Friend::call;
sub outer { Library::trace(1.5, -2e3, 'a"$b', undef, "\n\x{100}", 'x' x 70, qr/a:b/i, '1x', 9) }
eval { outer('arg') }; print $@;
Library::note();
sub wrapper { Library::long() }
print wrapper();
eval { Library::thing() }; print $@->{code}, "\n";
eval { Carp::croak('top') }; print $@;
