package B::Concise;

# Prints op trees, or the order in which their ops run.

use strict;
use warnings;
no warnings 'recursion';
use B ();
use Exporter 'import';

our $VERSION   = '1.011';
our @EXPORT_OK = qw(compile walk_output);

B::_keep_trees();

my %SYMBOLS = (OP => 0, UNOP => 1, BINOP => 2, LOGOP => '|', LISTOP => '@', PMOP => '/', SVOP => '$', LOOP => '{', COP => ';');
my %OPTIONS = map { ("-$_" => 1) } qw(basic exec main groups colour dot);
my $output  = \*STDOUT;

# What is known of the tree that is being printed.
our (%option, %number);

sub walk_output {
    my ($target) = @_;
    if (ref $target eq 'SCALAR') { open my $handle, '>', $target or die "walk_output: $!"; $target = $handle }
    return $output = $target // $output;
}

sub compile {
    my @options = grep { !ref && /^-/ } @_;
    my @subs    = grep { ref || !/^-/ } @_;
    die "B::Concise has no option $_\n" for grep { !$OPTIONS{$_} } @options;
    return sub {
        local %option = map { (substr($_, 1) => 1) } @options;
        for my $sub (@subs) {
            my $name = ref $sub ? "B::Concise::compile($sub)" : $sub =~ /::/ ? $sub : "main::$sub";
            my $tree = B::Ops::tree(ref $sub ? $sub : \&$name);
            print {$output} ref $sub ? "$name\n" : "$name:\n" unless $option{dot};
            _show($tree);
        }
        return if @subs && !$option{main};
        print {$output} "main program:\n" if @subs && !$option{dot};
        _show(B::Ops::tree(undef));
    };
}

sub _show {
    my ($tree) = @_;
    local %number;
    my @order = _order($tree->{start}, 0);
    my @lines = $option{dot} ? _graph($tree->{root}) : $option{exec} ? map { _step(@$_) } @order : _branches($tree->{root}, 0);
    utf8::encode($_) for @lines;
    print {$output} map {"$_\n"} @lines;
}

# Numbers the ops from $op on as they run. Gives each with its depth, and where a path joins an earlier one, that op again.
sub _order {
    my ($op, $depth, $end) = @_;
    my @steps;
    for (; $$op && !($end && $$op == $$end); $op = $op->next) {
        return @steps, [ $op, $depth, 'again' ] if $number{$$op};
        $number{$$op} = _base36(1 + keys %number);
        push @steps, [ $op, $depth ];
        push @steps, _order($op->other, $depth + 1, $op->name eq 'cond_expr' ? $op->parent->next : $op->next) if $op->can('other');
    }
    return @steps;
}

sub _base36 { my ($n) = @_; ($n >= 36 ? _base36(int($n / 36)) : '') . substr '0123456789abcdefghijklmnopqrstuvwxyz', $n % 36, 1 }
sub _label  { ${ $_[0] } ? $number{ ${ $_[0] } } // '-' : '(end)' }
sub _kids   { @{ ${ $_[0] }->{kids} } }
sub _paint  { $option{colour} ? "\e[$_[0]m$_[1]\e[0m" : $_[1] }

sub _step {
    my ($op, $depth, $is_again) = @_;
    return ' ' x (7 + 4 * $depth) . 'goto ' . _label($op) if $is_again;
    return _annotated($op, sprintf '%-2s %s%s', _label($op), '    ' x $depth, _describe($op));
}

sub _branches {
    my ($op, $depth) = @_;
    my $line = sprintf '%-2s %s%s ->%s', _label($op), '   ' x $depth, _describe($op), _label($op->next);
    return _annotated($op, $line), map { _branches($_, $depth + 1) } _kids($op);
}

sub _annotated {
    my ($op, $line) = @_;
    return $line unless $option{groups};
    my $gap = 62 - length $line =~ s/\e\[\d+m//gr;
    return $line . ' ' x ($gap > 2 ? $gap : 2) . _paint($op->group eq 'core' ? 2 : 33, sprintf '%-7s line %d', $op->group, $$op->{line});
}

sub _describe {
    my ($op) = @_;
    my $flags   = $op->flags;
    my $letters = ('', qw(v s l))[ $flags & 3 ] . ($flags & 4 ? 'K' : '') . ($flags & 0x20 ? 'M' : '') . ($flags & 0x40 ? 'S' : '');
    $letters .= '/LVINTRO' if $op->private & 0x80;
    return "<$SYMBOLS{ B::class($op) }> " . _paint(1, $op->name) . _argument($op) . (length $letters ? " $letters" : '');
}

sub _argument {
    my ($op) = @_;
    my $pad = $op->targ ? "[$$op->{pad_name}]" : '';
    return '(' . join(' ', map { "$_->" . _label($op->${ \"${_}op" }) } qw(next last redo)) . ")$pad" if $op->isa('B::LOOP');
    return '(other->' . _label($op->other) . ')' if $op->isa('B::LOGOP');
    return sprintf '(%s%s %s:%d)', defined $op->label ? $op->label . ': ' : '', $op->stashpv, $op->file =~ s{.*/}{}r, $op->line
        if $op->isa('B::COP');
    return defined $op->precomp ? '(/' . B::cstring($op->precomp) . '/)' : '()' if $op->isa('B::PMOP');
    return $pad unless $op->isa('B::SVOP');
    my $sv = $op->sv;
    return '[*' . ($sv->STASH->NAME eq 'main' ? '' : $sv->STASH->NAME . '::') . $sv->SAFENAME . ']' if $sv->isa('B::GV');
    my $value = ${ $sv->object_2svref };
    return '[' . ($sv->POK ? 'PV ' . B::cstring($value) : $sv->IOK ? "IV $value" : "NV $value") . ']';
}

sub _graph {
    my ($root) = @_;
    local $option{colour};
    my (@ops, %id);
    for (my @due = $root; my $op = pop @due;) {
        $id{$$op} = 'op' . push @ops, $op;
        push @due, reverse _kids($op);
    }
    my @lines = ('digraph ops {', '    node [shape=box, fontname=monospace];');
    for my $op (@ops) {
        my $label = _label($op) . ' ' . _describe($op);
        $label =~ s/([\\"])/\\$1/g;
        $label =~ s/&/&amp;/g;
        push @lines, sprintf '    %s [label="%s\n%s, line %d"];', $id{$$op}, $label, $op->group, $$op->{line};
        push @lines, "    $id{$$op} -> $id{$$_};" for _kids($op);
        next unless $number{$$op};
        push @lines, "    $id{$$op} -> $id{$$_} [color=red, style=dashed, constraint=false];"
            for grep {$$_} $op->next, $op->can('other') ? $op->other : ();
    }
    return @lines, '}';
}

1;
