use strict; use warnings; use Scalar::Util qw(weaken isweak);
# Clone is not part of perl, whose Storable gives the expected answers.
use Config;
BEGIN { *clone = $Config{archname} =~ /prt/ ? do { require Clone; \&Clone::clone } : do { require Storable; \&Storable::dclone } }
package Tied { sub TIEARRAY { bless ['t'] } sub FETCH { $_[0][0] . $_[1] } sub FETCHSIZE {1} }
tie my @tied, 'Tied';
my $shared = [1];
my $data = bless { a => $shared, b => $shared, cell => \$shared->[0], tied => \@tied, text => \'x' }, 'Thing';
weaken($data->{up} = $data);
my $copy = clone($data);
$copy->{a}[0] = 2;
print join(' ', ref $copy, $shared->[0], $copy->{b}[0], ${ $copy->{cell} }, isweak($copy->{up}), $copy->{up} == $copy, $copy->{tied}[3],
    tied(@{ $copy->{tied} }) != tied(@tied), ${ $copy->{text} }), "\n";
