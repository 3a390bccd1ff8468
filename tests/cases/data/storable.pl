use strict; use warnings; use Data::Dumper; use Scalar::Util qw(weaken isweak); use Hash::Util qw(lock_keys lock_value legal_keys);
use Storable qw(freeze nfreeze thaw dclone store nstore retrieve lock_store lock_retrieve nstore_fd fd_retrieve file_magic read_magic);
$Storable::canonical = $Data::Dumper::Sortkeys = $Data::Dumper::Terse = 1; $Data::Dumper::Indent = 0;
package Hooked { sub STORABLE_freeze { "v$_[1]", $_[0]{extra}, $_[0]{extra} } sub STORABLE_thaw { my $s = shift; @$s{qw(cloning text extra same)} = (0 + shift, @_) } }
package Declines { sub STORABLE_freeze { () } }
package Single { my $one = bless [], 'Single'; sub one {$one} sub STORABLE_freeze {'s'} sub STORABLE_attach {$one} }
package Loud { use overload '""' => sub {'loud'} }
package Tied { sub TIEHASH { bless [ $_[1] ] } sub FETCH { $_[0][0] . $_[1] } }
my @cells = (1, 2); my @holes; $holes[2] = 1;
tie my %tied, 'Tied', 't';
my %locked = (a => 1, b => 2); lock_keys(%locked, qw(a b c)); lock_value(%locked, 'a');
my @samples = (
    [ 0, -128, 127, 128, -129, 2**31, 1.5, 1e100, ~0, '12', '', undef, 'x' x 300, "\x{100}", !!1, !!0, v1.2.300 ],
    { a => {}, "\x{263a}" => \\1 }, \'text', \\@holes, [ \@cells, \$cells[1] ], [ \$cells[0], \@cells ], [ qr/a+/, qr/b/msix ],
    [ map { bless {}, $_ } qw(A B A Declines Loud) ], bless({ extra => [5] }, 'Hooked'), bless(\(my $s = 1), 'S' x 130),
);
for my $data (@samples) {
    print unpack('H*', $_), "\n", Dumper(thaw $_), "\n" for freeze($data), nfreeze($data);
}
my $loop = { list => [] }; $loop->{self} = $loop; weaken($loop->{list}[0] = $loop);
my $copy = dclone [ $loop, Single::one(), \%tied, \%locked, $samples[8] ];
print join(' ', $copy->[0] != $loop, $copy->[0]{self} == $copy->[0], isweak($copy->[0]{list}[0]), $copy->[1] == Single::one(), $copy->[2]{k},
    sort(&legal_keys($copy->[3])), eval { $copy->[3]{a} = 2 } // 'locked', $copy->[4]{cloning}, exists thaw(freeze \@holes)->[0] || 'hole'), "\n";
store [1], 'native'; nstore { n => 1 }, 'network'; lock_store [3], 'locked';
print Dumper(retrieve('native'), retrieve('network'), Storable::last_op_in_netorder(), lock_retrieve('locked'), file_magic('native'), read_magic(nfreeze [])) =~ tr/'//dr, "\n";
open my $file, '+>', 'two' or die; nstore_fd [$_], $file for 'first', 'second'; seek $file, 0, 0;
print fd_retrieve($file)->[0], fd_retrieve($file)->[0], ref thaw(nfreeze(bless []), 0), "\n";
my $image = nfreeze $samples[1];
print scalar(grep { defined thaw substr $image, 0, $_ } 2 .. length($image) - 1), " truncated images read\n";
for my $fault (sub { freeze [ sub { } ] }, sub { freeze [ \*STDOUT ] }, sub { freeze 1 }, sub { retrieve $0 }, sub { thaw "\x07\x01\x05" }, sub { thaw "\x05\x0c\x04\0\0\0\0\x09" }) {
    eval { $fault->() }; print $@ =~ s/ at .*//sr, "\n";
}
