# A virtual machine in Perl: it runs a sub by walking the sub's ops, as B shows them.
use strict;
use warnings;
use B 'svref_2object';

sub program {
    my $total = 0;
    for my $n (1 .. 10) {
        next if $n % 2;
        $total += $n * $n;
    }
    my $steps = 0;
    while ($total > 1) {
        if   ($total % 2) { $total = 3 * $total + 1 }
        else              { $total = $total / 2 }
        $steps++;
    }
    print "It takes $steps steps, which is ", $steps > 100 ? 'many' : 'few', "\n";
}

# The stack holds references, so that an op can change its operand.
my (@stack, @marks, @pad, @loops);

sub give { push @stack, map { \(my $copy = $_) } @_; return }
sub take : prototype() { ${ pop @stack } }
sub marked : prototype() { splice @stack, pop @marks }

# Each gives the op to run next, or nothing for the usual one.
my %run = (
    nextstate => sub { @stack = (); return },
    pushmark  => sub { push @marks, scalar @stack; return },
    const     => sub { give ${ $_[0]->sv->object_2svref } },
    padsv     => sub { push @stack, \$pad[ $_[0]->targ ]; return },
    sassign   => sub { my $target = pop @stack; give $$target = take },
    postinc   => sub { give ${ pop @stack }++ },
    stringify => sub { give '' . take },
    range     => sub { my $to = take; give take() .. $to },
    print     => sub { give print map {$$_} marked },
    and       => sub { take() ? $_[0]->other : () },
    or        => sub { take() ? () : $_[0]->other },
    cond_expr => sub { take() ? $_[0]->other : () },
    enterloop => sub { push @loops, { op => $_[0] }; return },
    enteriter => sub { push @loops, { op => $_[0], items => [marked] }; return },
    iter      => sub { my $item = shift @{ $loops[-1]{items} }; $pad[ $loops[-1]{op}->targ ] = $$item if $item; give !!$item },
    next      => sub { $loops[-1]{op}->nextop },
    last      => sub { $loops[-1]{op}->lastop },
    leaveloop => sub { pop @loops; return },
    map { ($_ => sub { return }) } qw(enter leave unstack leavesub),
);

my %operators = (
    add      => sub { $_[0] + $_[1] },
    subtract => sub { $_[0] - $_[1] },
    multiply => sub { $_[0] * $_[1] },
    divide   => sub { $_[0] / $_[1] },
    modulo   => sub { $_[0] % $_[1] },
    concat   => sub { $_[0] . $_[1] },
    lt       => sub { $_[0] < $_[1] },
    gt       => sub { $_[0] > $_[1] },
    eq       => sub { $_[0] == $_[1] },
);
for my $name (keys %operators) {
    $run{$name} = sub {
        my ($right, $left) = (take, pop @stack);
        my $result = $operators{$name}->($$left, $right);
        $$left = $result if $_[0]->flags & B::OPf_STACKED();
        give $result;
    };
}

my $op = svref_2object(\&program)->START;
while ($$op) {
    my $handler = $run{ $op->name } or die 'This machine has no op ', $op->name, "\n";
    $op = $handler->($op) // $op->next;
}
