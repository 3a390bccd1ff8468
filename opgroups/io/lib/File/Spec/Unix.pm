package File::Spec::Unix;

# Nearly every program loads this, so it needs no op group but io.

use strict;
use opgroup 'io';
use Cwd ();
require XSLoader;
XSLoader::load('File::Spec::Unix');

our $VERSION = '3.95';

sub curdir        {'.'}
sub updir         {'..'}
sub rootdir       {'/'}
sub devnull       {'/dev/null'}
sub case_tolerant {0}
sub join          { shift->catfile(@_) }
sub no_upwards    { shift; grep { $_ ne '.' && $_ ne '..' } @_ }

# '0' is the character after '/'.
sub file_name_is_absolute { $_[1] ge '/' && $_[1] lt '0' }

sub tmpdir { $_[0]->_tmpdir($ENV{TMPDIR}, '/tmp') }

# The classes for other systems call these three.
sub _cached_tmpdir { }
sub _cache_tmpdir  { $_[1] }

sub _tmpdir {
    my ($self, @candidates) = @_;
    my ($usable) = grep { defined && -d && -w _ } @candidates;
    return $self->rel2abs($usable // $self->curdir);
}

sub path {
    return if !length $ENV{PATH};
    my @folders = Internals::split_on(':', $ENV{PATH});
    return map { length ? $_ : '.' } @folders;
}

sub splitdir {
    my @steps = length $_[1] ? Internals::split_on('/', $_[1]) : ();
    return @steps;
}

sub splitpath {
    my ($self, $path, $has_no_file) = @_;
    return ('', $path, '') if $has_no_file;
    my @steps = Internals::split_on('/', $path);
    return ('', $path, '') if @steps > 1 && ($steps[-1] eq '.' || $steps[-1] eq '..');
    my $file = pop @steps;
    return ('', CORE::join('/', @steps, ''), $file);
}

sub catpath {
    my ($self, undef, $folder, $file) = @_;
    my $needs_slash = length $folder && length $file && length((Internals::split_on('/', $folder))[-1])
        && !file_name_is_absolute($self, $file);
    return $folder . ($needs_slash ? '/' : '') . $file;
}

sub rel2abs {
    my ($self, $path, $base) = @_;
    return $self->canonpath($path) if $self->file_name_is_absolute($path);
    return $self->catdir(length $base ? $self->rel2abs($base) : Cwd::getcwd(), $path);
}

sub abs2rel {
    my ($self, $path, $base) = @_;
    my @ends = map { $self->rel2abs($_) } $path, length $base ? $base : $self->curdir;
    my ($target, $start) = map { [ $self->splitpath($_, 1) ] } @ends;
    return $ends[0] if $target->[0] ne $start->[0];

    my ($down, $up) = map { [ grep {length} $self->splitdir($_->[1]) ] } $target, $start;
    my (@shared, @climb);
    while (@$down && @$up && $self->_same($down->[0], $up->[0])) {
        push @shared, shift @$down;
        shift @$up;
    }
    # A step up in the base is undone by stepping back down.
    for my $step (@$up) {
        if ($step ne $self->updir) {
            unshift @climb, $self->updir;
            push @shared, $step;
        }
        elsif (@shared) {
            my $left = pop @shared;
            @climb && $climb[0] eq $self->updir ? shift @climb : unshift @climb, $left;
        }
    }
    return @climb || @$down ? $self->canonpath($self->catpath('', $self->catdir(@climb, @$down), '')) : $self->curdir;
}

sub _same { $_[1] eq $_[2] }
sub _cwd  { Cwd::getcwd() }

# The path with each step that '..' undoes left out.
sub _collapse {
    my ($self, $path) = @_;
    my ($volume, $folders, $file) = $self->splitpath($path);
    my @kept;
    for my $step ($self->splitdir($folders)) {
        my $undoes = $step eq $self->updir && @kept && length $kept[-1] && $self->no_upwards($kept[-1]);
        $undoes ? pop @kept : push @kept, $step;
    }
    return $self->catpath($volume, $self->catdir(@kept), $file);
}

1;
