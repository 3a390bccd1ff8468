# The class feature: fields, parameters, inheritance, accessors and their errors.
use v5.36;
use feature 'class';
no warnings;
sub error($code) { eval { $code->(); 1 } ? 'no error' : $@ =~ s/ at \S+ line \d+.*//sr }

class Counter 1.2 {
    field $count :param :reader = 0;
    field $step  :param(by) //= 1;
    field @log   :reader;
    field %seen  = (start => $count);
    ADJUST { push @log, __CLASS__ }
    method note($what) { push @log, $what; $seen{$what}++ }
    method tick   { $self->note($count += $step); $self }
    method ticker { return method { $count++ } }
    method DESTROY { say "gone at $count" }
}

class Named :isa(Counter) {
    field $name :param :reader :writer;
    method describe { "$name=" . $self->count }
}

{
    my $named = Named->new(name => 'n', by => undef, count => 5);
    say $named->tick->tick->set_name('m')->describe, ' ', join ',', $named->log;
    my $method = $named->ticker;
    $named->$method;
    say $named->count, ' ', builtin::reftype($named), ' ', $named isa Counter;
    say error($_) for sub { Counter->tick }, sub { bless {}, 'Named' },
        sub { bless $named, 'Other' }, sub { @$named }, sub { $$named }, sub { push @Named::ISA, 'X' };
}
{ my $plain = Counter->new; say error(sub { Named::describe($plain) }) }
say error(sub { Named->new(count => 1) });
say error(sub { Counter->new(z => 1) });
