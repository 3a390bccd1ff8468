use strict; use warnings; use Data::Dumper;
$Data::Dumper::Sortkeys = 1;
$SIG{__WARN__} = sub { print "warned: ", $_[0] =~ s/ at .*//sr, "\n" };
our ($g, @g, %g) = ('slot', 1, 2);
my $shared = [1];
my @cells = (1, 2);
my $data = {
    int => -7, digits => '7', float => 1.5, big => 12345678901, neg => -123456789, wide => "\x{263a}\n\$", latin => "\xe9'\\",
    ctl => "\0001\e\t\x7f", 'a-b' => \\'ref', 12 => !!1, '012' => !!0, 'A::b' => v1.22, "\x{100}" => [ {} ], re => qr{a/b.}i,
    glob => \*g, star => *STDOUT, code => sub {1}, empty => [], none => undef, '' => '', twice => [ $shared, $shared ],
    objects => [ bless({ k => [1] }, 'A::B'), bless([], "it's"), bless(\(my $s = 5), 'S'), bless(qr/x/, 'R') ],
    cells => [ \@cells, \$cells[1] ], early => [ \$cells[0] ],
};
$data->{self} = $data;
print Dumper($data, $shared, 'x', 3);
print Data::Dumper->new([$data], ['*d'])->$_(1)->Indent(1)->Dump for qw(Useqq Purity Deepcopy Trailingcomma);
print Data::Dumper->new([$data->{objects}, { 1 => 2, a => 'b', 'c d' => 1, '-3' => 0 }])->Indent($_)->Quotekeys(0)->Pair(': ')->Pad('# ')->Dump, "\n" for 0, 3;
print Data::Dumper->new([ [ [1], { a => [2] } ] ])->Terse(1)->Maxdepth(2)->Dump =~ s/0x\w+//r;
print Data::Dumper->Dump([ $shared, $shared, { a => 1 }, sub {2}, \1, 4 ], [qw(*a *b *h *c $r plain)]);
print Data::Dumper->new([ { b => 1, a => 2, c => 3 } ])->Sortkeys(sub { [qw(c a)] })->Varname('v')->Bless('B')->Dump;
my $dumper = Data::Dumper->new([$shared], ['first']);
print $dumper->Dump, $dumper->Names(['again'])->Dump, $dumper->Reset->Seen({ '*known' => $shared })->Values([ [$shared] ])->Dump;
sub F::freeze { $_[0]{frozen} = 1 } sub G::freeze { die "no\n" }
print Data::Dumper->new([ bless({}, 'F'), bless({}, 'G') ])->Freezer('freeze')->Toaster('thaw')->Dump;
print eval { Data::Dumper->new([ [ [ [1] ] ] ])->Maxrecurse(2)->Dump } // $@ =~ s/ at .*//r;
print Data::Dumper->new([ 7, '7', '07', 1.5, "a\n" ])->Useperl(1)->Indent(0)->Dump, Data::Dumper::qquote("a\x{100}\n"), "\n";
print scalar(my @parts = Dumper(1, 2)), Dumper(do { no strict "refs"; \*{"main::a b"} }, \v1.2, \undef, \\$shared);
