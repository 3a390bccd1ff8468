package B::Ops;

# The op half of B. An op is a reference to the hash that describes it, so that $$op is its address, and 0 if it is null.

use strict qw(vars subs);

@B::COP::ISA  = @B::UNOP::ISA  = @B::SVOP::ISA = 'B::OP';
@B::BINOP::ISA = @B::LOGOP::ISA = 'B::UNOP';
@B::LISTOP::ISA = 'B::BINOP';
@B::LOOP::ISA = @B::PMOP::ISA = 'B::LISTOP';

my %trees;

sub null { bless \(my $address = 0), 'B::NULL' }

# The root, the first op to run and the pad's names: of a sub, or for undef, of the program.
sub tree {
    my ($code) = @_;
    return $trees{ $code ? B::_tree_identity($code) // '' : 'main' } //= do {
        my ($root, $start, $names, $nodes) = B::_ops($code);
        my @ops = map { bless \(my $node = $_), "B::$_->{class}" } @$nodes;
        for my $op (@ops) {
            my $node = $$op;
            $_ = $ops[$_] for @{ $node->{kids} }, values %{ $node->{links} };
            my $sibling;
            for my $kid (reverse @{ $node->{kids} }) {
                @{ $$kid->{links} }{qw(parent sibling)} = ($op, $sibling);
                $sibling = $kid;
            }
            $node->{pad_name} = $names->[ $node->{targ} - 1 ] if $node->{targ};
        }
        # Holding the sub keeps its identity from passing to another.
        +{ root => $ops[$root], start => $ops[$start], names => $names, code => $code };
    };
}

# Without its tree, a sub still knows where it starts, which is all that most callers want.
sub _of_sub {
    my ($sub, $part) = @_;
    my $code = $sub->object_2svref;
    return tree($code)->{$part} if B::_tree_identity($code);
    my ($file, $line, $package) = $sub->_origin or return null();
    my ($class, $name) = $part eq 'root' ? qw(UNOP leavesub) : qw(COP nextstate);
    return bless \{ name => $name, file => $file, line => $line, stashpv => $package, links => {}, bare => $code }, "B::$class";
}

sub B::CV::ROOT    { _of_sub($_[0], 'root') }
sub B::CV::START   { _of_sub($_[0], 'start') }
sub B::CV::PADLIST { bless \tree($_[0]->object_2svref)->{names}, 'B::PADLIST' }
sub B::main_root   { tree(undef)->{root} }
sub B::main_start  { tree(undef)->{start} }
sub B::comppadlist { bless \tree(undef)->{names}, 'B::PADLIST' }
sub B::main_cv     { bless \(my $address = 1), 'B::MainCV' }

@B::MainCV::ISA = 'B::CV';
*B::MainCV::ROOT    = \&B::main_root;
*B::MainCV::START   = \&B::main_start;
*B::MainCV::PADLIST = \&B::comppadlist;
sub B::MainCV::STASH { B::_stash('main') }

sub B::walkoptree {
    my ($op, $method) = @_;
    return unless $$op;
    $op->$method;
    B::walkoptree($_, $method) for @{ _kids($op) };
}

sub _kids { my $node = ${ $_[0] }; $node->{kids} // tree($node->{bare}) }

for my $link (qw(OP::next OP::sibling OP::parent LOGOP::other LOOP::redoop LOOP::nextop LOOP::lastop)) {
    my $name = (Internals::split_on('::', $link))[1];
    *{"B::$link"} = sub { ${ $_[0] }->{links}{$name} // null() };
}
for my $field (qw(OP::name OP::group COP::file COP::line COP::stashpv COP::label PMOP::precomp)) {
    my $name = (Internals::split_on('::', $field))[1];
    *{"B::$field"} = sub { ${ $_[0] }->{$name} };
}

sub B::OP::flags        { my $node = ${ $_[0] }; ($node->{want} // 0) | ($node->{flags} // 0) | (@{ $node->{kids} // [] } ? 4 : 0) }
sub B::OP::private      { ${ $_[0] }->{private} // 0 }
sub B::OP::targ         { ${ $_[0] }->{targ}    // 0 }
sub B::OP::moresib      { !!${ $_[0] }->{links}{sibling} }
sub B::UNOP::first      { _kids($_[0])->[0]  // null() }
sub B::BINOP::last      { _kids($_[0])->[-1] // null() }
sub B::LISTOP::children { scalar @{ _kids($_[0]) } }
sub B::SVOP::sv         { B::svref_2object(${ $_[0] }->{sv}) }
sub B::COP::stash       { B::_stash($_[0]->stashpv) }
*B::SVOP::gv = \&B::SVOP::sv;

# Place 0 of a pad has no name. A lexical lives in a register while its sub runs, so a pad holds no values.
sub B::PADLIST::NAMES     { bless \(my $names = ${ $_[0] }), 'B::PADNAMELIST' }
sub B::PADLIST::ARRAY     { $_[0]->NAMES, B::svref_2object([ (undef) x (1 + @${ $_[0] }) ]) }
sub B::PADLIST::ARRAYelt  { ($_[0]->ARRAY)[ $_[1] ] }
sub B::PADLIST::MAX       {1}
sub B::PADNAMELIST::ARRAY { map { bless \[$_], 'B::PADNAME' } undef, @${ $_[0] } }
sub B::PADNAMELIST::MAX   { scalar @${ $_[0] } }
sub B::PADNAME::PV        { ${ $_[0] }->[0] }
*B::PADNAMELIST::ARRAYelt = \&B::PADLIST::ARRAYelt;
*B::PADNAMELIST::FILL     = \&B::PADNAMELIST::MAX;
*B::PADNAME::PVX          = \&B::PADNAME::PV;

1;
