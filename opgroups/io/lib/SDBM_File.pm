package SDBM_File;

# A hash in sdbm's two files. NAME.pag has pages of 1024 bytes: a count and offsets at the front, keys and values from the
# back. NAME.dir has one bit for each node of a binary tree over a key's hash, which is set once that node's page is split.

use strict;
use Exporter 'import';
use Fcntl qw(O_ACCMODE O_RDONLY O_RDWR);

our $VERSION   = '1.17';
our @EXPORT_OK = qw(PAGFEXT DIRFEXT PAIRMAX);

sub PAGFEXT ()   {'.pag'}
sub DIRFEXT ()   {'.dir'}
sub PAIRMAX ()   {1008}
sub PAGE_SIZE () {1024}

sub TIEHASH {
    my ($class, $name, $flags, $mode, $page_name) = @_;
    $flags = $flags & ~O_ACCMODE | O_RDWR if ($flags & O_ACCMODE) != O_RDONLY;
    sysopen my $pages, $page_name // $name . PAGFEXT, $flags, $mode or return undef;
    sysopen my $tree, defined $page_name ? $name : $name . DIRFEXT, $flags, $mode or return undef;
    binmode $_ for $pages, $tree;
    defined sysread $tree, my $splits, -s $tree or return undef;
    return bless { pages => $pages, tree => $tree, splits => $splits }, $class;
}

sub _hash {
    my $hash = 0;
    $hash = ($hash * 65599 + $_ + 2**32) % 2**32 for unpack 'c*', $_[0];
    return $hash;
}

# The key's page, its node in the tree, and the bit of the hash that would split it.
sub _locate {
    my ($self, $key) = @_;
    my ($hash, $node, $bit) = (_hash($key), 0, 1);
    ($node, $bit) = (2 * $node + ($hash & $bit ? 2 : 1), 2 * $bit) while vec $self->{splits}, $node, 1;
    return $hash & ($bit - 1), $node, $bit;
}

sub _read {
    my ($self, $number) = @_;
    local $.;
    sysseek $self->{pages}, $number * PAGE_SIZE, 0;
    sysread $self->{pages}, my $page, PAGE_SIZE or return;
    my @ends = (PAGE_SIZE, unpack 's/s', $page);
    return map { substr $page, $ends[$_], $ends[$_ - 1] - $ends[$_] } 1 .. $#ends;
}

sub _put {
    my ($file, $offset, $bytes) = @_;
    local $.;
    return if sysseek($file, $offset, 0) && (syswrite($file, $bytes) // 0) == length $bytes;
    require Carp;
    Carp::croak("sdbm store failed: $!");
}

# Gives false if the keys and values do not fit in a page.
sub _write {
    my ($self, $number, @items) = @_;
    my $end   = PAGE_SIZE;
    my $front = pack 's*', scalar @items, map { $end -= length } @items;
    return 0 if length $front > $end;
    _put($self->{pages}, $number * PAGE_SIZE, pack("a$end", $front) . join '', reverse @items);
    return 1;
}

sub _filtered {
    my ($self, $filter, $item) = @_;
    if ($self->{$filter} && defined $item) { $self->{$filter}->() for $item }
    utf8::downgrade($item) if defined $item;
    return $item;
}

sub _find {
    my ($self, $key) = @_;
    my %pairs = $self->_read(($self->_locate($key))[0]);
    return $pairs{$key};
}

sub FETCH  { $_[0]->_filtered(fetch_value => $_[0]->_find($_[0]->_filtered(store_key => $_[1]))) }
sub EXISTS { defined $_[0]->_find($_[0]->_filtered(store_key => $_[1])) }

sub STORE {
    my $self = shift;
    my ($key, $value) = ($self->_filtered(store_key => $_[0]), $self->_filtered(store_value => $_[1]) // '');
    while (1) {
        my ($number, $node, $bit) = $self->_locate($key);
        my %pairs = $self->_read($number);
        if (length($key . $value) > PAIRMAX || $bit > 2**30) {
            require Carp;
            Carp::croak(qq(sdbm store returned -1, errno 22, key "$key"));
        }
        return if $self->_write($number, %{ { %pairs, $key => $value } });
        # The old page loses its moved pairs last, so that an interruption loses none.
        $self->_write($number | $bit, delete %pairs{ grep { _hash($_) & $bit } keys %pairs });
        vec($self->{splits}, $node, 1) = 1;
        $self->{splits} .= "\0" x (-length($self->{splits}) % 4096);
        _put($self->{tree}, 0, $self->{splits});
        $self->_write($number, %pairs);
    }
}

sub DELETE {
    my ($self, $key) = ($_[0], $_[0]->_filtered(store_key => $_[1]));
    my ($number) = $self->_locate($key);
    my %pairs = $self->_read($number);
    return defined delete $pairs{$key} ? $self->_write($number, %pairs) && 0 : -1;
}

sub CLEAR {
    my ($self) = @_;
    truncate $_, 0 for @$self{qw(tree pages)};
    $self->{splits} = '';
}

sub FIRSTKEY {
    @{ $_[0] }{qw(next_page keys)} = (0, []);
    return $_[0]->NEXTKEY;
}

sub NEXTKEY {
    my ($self) = @_;
    while (!@{ $self->{keys} } && $self->{next_page} * PAGE_SIZE < -s $self->{pages}) {
        $self->{keys} = [keys %{ { $self->_read($self->{next_page}++) } }];
    }
    return $self->_filtered(fetch_key => shift @{ $self->{keys} });
}

for my $filter (qw(fetch_key fetch_value store_key store_value)) {
    no strict 'refs';
    *{"filter_$filter"} = sub { (my $old, $_[0]{$filter}) = ($_[0]{$filter}, $_[1]); $old };
}

1;
