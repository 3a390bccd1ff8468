package Digest::SHA;

use strict;
use opgroup 'codec';
use Exporter 'import';
require Digest::base;
require XSLoader;
XSLoader::load('Digest::SHA');

our $VERSION = '6.04';
our @ISA     = qw(Exporter Digest::base);
our $errmsg;
push our @EXPORT_OK, '$errmsg';

sub new {
    my ($self, $name) = @_;
    my $number = defined $name ? $name =~ tr/0-9//cdr : ref $self ? $self->algorithm : 1;
    my $fresh  = $number && $number != 5 && _start($number) or return;
    return bless $fresh, $self if !ref $self;
    $$self = $$fresh;
    return $self;
}
*reset = \&new;

sub algorithm { (_state($_[0]))[0] }
sub hashsize  { 8 * (_state($_[0]))[1] }

sub add_bits { @_ > 2 ? &_add_bits : _add_bits($_[0], pack('B*', $_[1]), length $_[1]) }

sub addfile {
    my ($self, $file, $mode) = @_;
    goto &Digest::base::addfile if ref \$file ne 'SCALAR';
    my $handle = \*STDIN;
    if ($file ne '-') {
        undef $handle;
        open $handle, '<:raw', $file or Digest::base::_croak('Open failed: ' . ($errmsg = "$!"));
    }
    $mode //= '';
    return $self->addfile($handle) if $mode ne '0' && !($mode eq 'U' && -T $file);
    my $text = do { local $/; readline $handle } // '';
    return $self->add_bits($text =~ tr/01//cdr) if $mode eq '0';
    return $self->add(join("\n", Internals::split_on("\r\n", $text)) =~ tr/\r/\n/r);
}

sub getstate {
    my ($algorithm, undef, $bits, $block, @words) = _state($_[0]);
    my $digits = length($block) / 8;
    return join '', map {"$_\n"} "alg:$algorithm", join(':', 'H', map { sprintf '%0*x', $digits, $_ } @words),
        join(':', 'block', unpack '(H2)*', $block), 'blockcnt:' . $bits % (8 * length $block), 'lenhh:0', 'lenhl:0',
        'lenlh:' . ($bits >> 32), 'lenll:' . ($bits & 0xFFFF_FFFF);
}

sub putstate {
    my ($self, $state) = @_;
    my %field = map { my ($name, @values) = Internals::split_on(':', tr/ \t\r//dr); ($name => \@values) } Internals::split_on("\n", $state);
    return if grep { !$field{$_} } qw(alg H block blockcnt lenlh lenll) or @{ $field{H} } != 8;
    $self = $self->new($field{alg}[0]) // return;
    no warnings 'portable';
    return _resume($self, $field{lenlh}[0] << 32 | $field{lenll}[0], pack('(H2)*', @{ $field{block} }), map {hex} @{ $field{H} });
}

sub dump {
    my ($self, $file) = @_;
    my ($mode, $target) = length $file ? ('>', $file) : ('>&', \*STDOUT);
    open my $handle, $mode, $target or return;
    print {$handle} $self->getstate;
    return close $handle ? $self : ();
}

sub load {
    my ($self, $file) = @_;
    my ($mode, $source) = length $file ? ('<', $file) : ('<&', \*STDIN);
    open my $handle, $mode, $source or return;
    return $self->putstate(join '', readline $handle);
}

1;
