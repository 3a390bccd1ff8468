# What "use pmc" loads under perl: the classes of examples/pmc, written with tie.
use strict;
use warnings;

sub pmc::import { }

package IntArray {
    sub new       { tie my @self, __PACKAGE__ . '::Tie'; bless \@self }
    sub IntArray::Tie::TIEARRAY  { bless \(my $bytes = ''), shift }
    sub IntArray::Tie::FETCHSIZE { length(${ $_[0] }) / 8 }
    sub IntArray::Tie::FETCH     { unpack 'q', substr ${ $_[0] }, 8 * $_[1], 8 }
    sub IntArray::Tie::PUSH      { ${ $_[0] } .= pack 'q', $_[1]; return }
}

package RingBuffer {
    sub new { tie my @self, 'RingBuffer::Tie', $_[1]; bless \@self }
}

package RingBuffer::Tie {
    sub TIEARRAY  { bless { slots => [], capacity => $_[1], head => 0, count => 0 } }
    sub FETCHSIZE { $_[0]{count} }

    sub FETCH {
        my ($self, $i) = @_;
        return undef if $i >= $self->{count};
        return $self->{slots}[ ($self->{head} + $i) % $self->{capacity} ];
    }

    sub PUSH {
        my ($self, $value) = @_;
        my $head     = $self->{head};
        my $count    = $self->{count};
        my $capacity = $self->{capacity};
        $self->{slots}[ ($head + $count) % $capacity ] = $value;
        if   ($count < $capacity) { $self->{count} = $count + 1 }
        else                      { $self->{head}  = ($head + 1) % $capacity }
    }

    sub SHIFT {
        my ($self) = @_;
        return undef if $self->{count} == 0;
        my $head  = $self->{head};
        my $value = $self->{slots}[$head];
        $self->{slots}[$head] = undef;
        $self->{head} = ($head + 1) % $self->{capacity};
        $self->{count}--;
        return $value;
    }
}

package LruHash {
    sub new { tie my %self, 'LruHash::Tie', $_[1]; bless \%self }
}

package LruHash::Tie {
    sub TIEHASH { bless { slot_of => {}, keys => [], values => [], newer => [0], older => [0], capacity => $_[1], used => 0 } }
    sub SCALAR  { scalar %{ $_[0]{slot_of} } }

    sub touch {
        my ($self, $slot) = @_;
        my ($newer, $older) = @$self{qw(newer older)};
        my ($before, $after) = ($older->[$slot], $newer->[$slot]);
        $newer->[$before] = $after;
        $older->[$after]  = $before;
        my $newest = $older->[0];
        $newer->[$newest] = $slot;
        $older->[$slot]   = $newest;
        $newer->[$slot]   = 0;
        $older->[0]       = $slot;
    }

    sub FETCH {
        my ($self, $key) = @_;
        my $slot = $self->{slot_of}{$key} or return undef;
        $self->touch($slot);
        return $self->{values}[$slot];
    }

    sub STORE {
        my ($self, $key, $value) = @_;
        my $slot = $self->{slot_of}{$key};
        if (!$slot) {
            if ($self->{used} == $self->{capacity}) {
                $slot = $self->{newer}[0];
                delete $self->{slot_of}{ $self->{keys}[$slot] };
            }
            else {
                $slot = ++$self->{used};
                $self->{newer}[$slot] = $self->{older}[$slot] = $slot;
            }
            $self->{slot_of}{$key} = $slot;
            $self->{keys}[$slot] = $key;
        }
        $self->{values}[$slot] = $value;
        $self->touch($slot);
    }
}

1;
