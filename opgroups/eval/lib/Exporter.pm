package Exporter;

# Nearly every program loads this, so it uses only the core's ops. Patterns are in Exporter::Heavy.

use strict qw(vars subs);

our $VERSION     = '5.79';
our $ExportLevel = 0;
our $Verbose     = 0;

sub import {
    my $module = shift;
    my $target = caller $ExportLevel;
    if ($module eq 'Exporter' && @_ && $_[0] eq 'import') {
        *{"${target}::import"} = \&import;
        return;
    }
    export($module, $target, @_);
}

sub export_to_level {
    my ($module, $level, undef, @wanted) = @_;
    export($module, scalar caller($level), @wanted);
}

sub export {
    my ($module, $target, @wanted) = @_;
    my @names = @wanted ? _selection($module, @wanted) : @{"${module}::EXPORT"};
    _check_available($module, @names) if *{"${module}::EXPORT_FAIL"}{ARRAY};
    for my $name (@names) {
        my ($sigil, $bare) = $name lt 'A' ? _split_first($name) : ('&', $name);
        my $source = "${module}::$bare";
        *{"${target}::$bare"}
            = $sigil eq '&' ? \&$source
            : $sigil eq '$' ? \$$source
            : $sigil eq '@' ? \@$source
            : $sigil eq '%' ? \%$source
            : $sigil eq '*' ? *$source
            :                 _croak("Can't export symbol: $name");
    }
}

# The names that an import list asks for. Each sigil, ':', '!', '/' and digit sorts before any letter.
sub _selection {
    my ($module, @wanted) = @_;
    my @exportable = map { $_ lt 'A' ? _without_ampersand($_) : $_ } @{"${module}::EXPORT"}, @{"${module}::EXPORT_OK"};
    my (%is_exportable, @names, $problems, $selects);
    @is_exportable{@exportable} = ();
    for my $request (@wanted) {
        my ($lead, $rest) = $request lt 'A' ? _split_first($request) : ('');
        if ($lead ge '0' && $lead le '9') {
            $module->VERSION($request);
            next;
        }
        my $removes = $lead eq '!';
        @names = _selection($module, ':DEFAULT') if $removes && !$selects;
        $selects = 1;
        next if $request eq '';
        my $spec = $removes ? $rest : $request;
        ($lead, $rest) = _split_first($spec) if $removes;
        my @matched
            = $lead eq '/'        ? builtin::load_module('Exporter::Heavy')->can('matching')->($spec, @exportable)
            : $lead ne ':'        ? $spec
            : $spec eq ':DEFAULT' ? @{"${module}::EXPORT"}
            : @{ ${"${module}::EXPORT_TAGS"}{$rest} || do { $problems .= qq{"$rest" is not defined in %${module}::EXPORT_TAGS\n}; [] } };
        @matched = map { $_ lt 'A' ? _without_ampersand($_) : $_ } @matched;
        if ($removes) {
            my %is_removed = map { $_ => 1 } @matched;
            @names = grep { !$is_removed{$_} } @names;
        }
        else {
            push @names, @matched;
        }
    }
    return @{"${module}::EXPORT"} if !$selects;
    $problems .= qq{"$_" is not exported by the $module module\n} for grep { !exists $is_exportable{$_} } @names;
    _croak("${problems}Can't continue after import errors") if $problems;
    return @names;
}

sub _check_available {
    my ($module, @names) = @_;
    my %is_doubtful = map { _without_ampersand($_) => 1 } @{"${module}::EXPORT_FAIL"};
    my @doubtful = grep { $is_doubtful{ _without_ampersand($_) } } @names or return;
    my @failed = $module->export_fail(@doubtful) or return;
    require Carp;
    Carp::carp(qq{"$_" is not implemented by the $module module on this architecture}) for @failed;
    _croak("Can't continue after import errors");
}

sub export_fail { shift; @_ }

sub require_version { $_[0]->VERSION($_[1]) }

sub export_tags    { _add_tags(scalar caller, 'EXPORT',    @_) }
sub export_ok_tags { _add_tags(scalar caller, 'EXPORT_OK', @_) }

sub _add_tags {
    my ($module, $list, @tags) = @_;
    my $names_of = \%{"${module}::EXPORT_TAGS"};
    push @{"${module}::$list"}, map { @{ $names_of->{$_} || [$_] } } @tags ? @tags : keys %$names_of;
}

sub _split_first {
    my ($first, @rest) = Internals::split_on('', $_[0]);
    return ($first // '', join '', @rest);
}

sub _without_ampersand { $_[0] ge '&' && $_[0] lt "'" ? (_split_first($_[0]))[1] : $_[0] }

sub _croak { require Carp; Carp::croak(@_) }

1;
