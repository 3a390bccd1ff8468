package Filter::Util::Call;

# After a BEGIN block, the compiler passes the rest of the file through the sub in ${^SOURCE_FILTER}, all at once.
# Each filter therefore notes how much input lay behind its output, so that a later `no` can bring back the original.

use strict;
use opgroup 'string';
use Exporter 'import';

our $VERSION = '1.65';
our @EXPORT  = qw(filter_add filter_del filter_read filter_read_exact);

our $running;    # The filter whose code is being called.
my @applied;

sub filter_add {
    my ($filter) = @_;
    my $is_sub = ref $filter eq 'CODE' || builtin::blessed($filter) && builtin::reftype($filter) eq 'CODE';
    $filter = bless \(my $copy = $filter), scalar caller if !$is_sub && !builtin::blessed($filter);
    real_import($filter, scalar caller, $is_sub);
}

sub real_import {
    my ($filter, undef, $is_sub) = @_;
    _rewrite_with(sub { _apply($is_sub ? $filter : sub { $filter->filter }, @_) });
}

sub _rewrite_with {
    my ($next, $earlier) = ($_[0], ${^SOURCE_FILTER});
    ${^SOURCE_FILTER} = $earlier ? sub { $next->($earlier->(@_)) } : $next;
    return;
}

sub _apply {
    my ($code, $input) = @_;
    local $running = { input => $input, taken => 0, marks => [[0, 0]] };
    my $output = '';
    until ($running->{is_deleted}) {
        local $_ = '';
        my $status = $code->() // 0;
        last if $status < 0;
        my $piece = $_ // '';
        utf8::encode($piece) if utf8::is_utf8($piece);
        $output .= $piece;
        push @{ $running->{marks} }, [length $output, $running->{taken}];
        last if !length $piece && ($status == 0 || $running->{taken} == length $input);
        # As in perl, the compiler reads no further through the filter than this.
        last if grep { $piece eq "$_\n" } '__END__', '__DATA__';
    }
    $output .= substr $input, $running->{taken};
    $running->{length} = length $output;
    push @applied, $running;
    return $output;
}

sub filter_read {
    my ($size) = @_;
    my $start = $running->{taken};
    $size ||= (index($running->{input}, "\n", $start) + 1 || length $running->{input}) - $start;
    my $piece = substr $running->{input}, $start, $size;
    $running->{taken} += length $piece;
    $_ .= $piece;
    return length $piece && length;
}

sub filter_read_exact ($) {
    my ($size) = @_;
    die "Filter::Util::Call::filter_read_exact - size parameter must be > 0\n" if $size <= 0;
    return filter_read($size);
}

sub filter_del {
    return $running->{is_deleted} = 1 if $running;
    my $filter = pop @applied or return;
    _rewrite_with(sub {
        my $parsed = $filter->{length} - length $_[0];
        my ($mark) = grep { $_->[0] >= $parsed } @{ $filter->{marks} };
        return $mark ? substr($_[0], 0, $mark->[0] - $parsed) . substr($filter->{input}, $mark->[1]) : $_[0];
    });
}

sub unimport { filter_del() }

1;
