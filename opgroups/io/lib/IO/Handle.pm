package IO::Handle;
use strict;
use opgroup 'io';
use Exporter ();

# Not through IO.pm, whose import would make a built program carry every module under IO.
require XSLoader;
XSLoader::load('IO');

our $VERSION   = '1.55';
our @ISA       = 'Exporter';
our @EXPORT_OK = qw(autoflush output_field_separator output_record_separator input_record_separator input_line_number
    format_page_number format_lines_per_page format_lines_left format_name format_top_name format_line_break_characters
    format_formfeed format_write print printf say getline getlines printflush flush SEEK_SET SEEK_CUR SEEK_END _IOFBF _IOLBF _IONBF);

sub SEEK_SET () { 0 }
sub SEEK_CUR () { 1 }
sub SEEK_END () { 2 }
sub _IOFBF ()   { 0 }
sub _IOLBF ()   { 1 }
sub _IONBF ()   { 2 }

my $count = 0;
my %modes = (r => '<', w => '>', a => '>>', 'r+' => '+<', 'w+' => '+>', 'a+' => '+>>');

sub _open_mode_string { $modes{ $_[0] } // $_[0] }

sub new {
    my $name = 'GEN' . $count++;
    no strict 'refs';
    my $handle = \*{"Symbol::$name"};
    delete $Symbol::{$name};
    return bless $handle, ref $_[0] || $_[0] || __PACKAGE__;
}

sub new_from_fd {
    my $handle = IO::Handle::new(shift);
    return IO::Handle::fdopen($handle, @_);
}

# A handle is duplicated, and a descriptor's number is taken over.
sub fdopen {
    my ($handle, $file, $mode) = @_;
    my $is_number = !ref $file && $file eq 0 + $file;
    return CORE::open($handle, _open_mode_string($mode) . ($is_number ? '&=' : '&'), $file) ? $handle : undef;
}

sub close    { CORE::close $_[0] }
sub eof      { CORE::eof $_[0] }
sub fileno   { CORE::fileno $_[0] }
sub getc     { CORE::getc $_[0] }
sub opened   { defined CORE::fileno $_[0] }
sub stat     { CORE::stat $_[0] }
sub truncate { CORE::truncate $_[0], $_[1] }
sub fcntl    { CORE::fcntl $_[0], $_[1], $_[2] }
sub ioctl    { CORE::ioctl $_[0], $_[1], $_[2] }
sub read     { CORE::read $_[0], $_[1], $_[2], $_[3] || 0 }
sub sysread  { CORE::sysread $_[0], $_[1], $_[2], $_[3] || 0 }
sub syswrite { defined $_[2] ? CORE::syswrite($_[0], $_[1], $_[2], $_[3] || 0) : CORE::syswrite($_[0], $_[1]) }
sub print    { my $handle = shift; CORE::print {$handle} @_ }
sub printf   { my $handle = shift; CORE::printf {$handle} @_ }
sub say      { my $handle = shift; CORE::say {$handle} @_ }
sub getline  { scalar readline $_[0] }
sub gets     { scalar readline $_[0] }
sub untaint  { 0 }

sub getlines {
    return readline $_[0] if wantarray;
    my (undef, $file, $line) = caller;
    die "Can't call \$io->getlines in a scalar context, use \$io->getline at $file line $line.\n";
}

sub write {
    my ($handle, $text, $length, $offset) = @_;
    local $\ = '';
    CORE::print {$handle} substr $text, $offset || 0, $length // length $text;
}

sub autoflush {
    my $selected = select $_[0];
    my $old      = $|;
    $| = @_ > 1 ? $_[1] : 1;
    select $selected;
    return $old;
}

sub printflush {
    my $handle = shift;
    my $old    = autoflush($handle);
    my $result = CORE::print {$handle} @_;
    autoflush($handle, $old);
    return $result;
}

sub _swap { my $old = $_[0]; $_[0] = $_[2] if @_ > 2; $old }

sub output_field_separator  { _swap($,, @_) }
sub output_record_separator { _swap($\, @_) }
sub input_record_separator  { _swap($/, @_) }

sub input_line_number {
    local $.;
    () = tell $_[0] if ref $_[0];
    return _swap($., @_);
}

# The variables go by name, so that only a program with formats of its own needs their op group.
sub _format_variable {
    my ($name, $handle, @value) = @_;
    my $selected = ref $handle ? select $handle : undef;
    no strict 'refs';
    my $old = _swap(${$name}, $handle, @value);
    select $selected if $selected;
    return $old;
}

sub _qualified { map { ref || index($_, '::') >= 0 ? $_ : caller(1) . "::$_" } @_ }

sub format_page_number           { _format_variable('%',   @_) }
sub format_lines_per_page        { _format_variable('=',   @_) }
sub format_lines_left            { _format_variable('-',   @_) }
sub format_line_break_characters { _format_variable(':',   @_) }
sub format_formfeed              { _format_variable("\cL", @_) }
sub format_name                  { _format_variable('~', shift, _qualified(@_)) }
sub format_top_name              { _format_variable('^', shift, _qualified(@_)) }

sub formline {
    my $handle = shift;
    local ($^A, $\) = ('', '');
    _formline(@_);
    CORE::print {$handle} $^A;
}

sub format_write {
    my $handle = shift;
    my $old    = _format_variable('~', $handle, _qualified(@_));
    my $result = _write_format($handle);
    _format_variable('~', $handle, $old) if @_;
    return $result;
}

1;
