# In-place edits that nest, fork or cannot make their backup lose nothing.
use strict;

sub spew  { open my $out, '>', $_[0] or die; print $out $_[1] }
sub slurp { open my $in, '<', $_[0] or die; local $/; <$in> }
spew $_, "$_ 1\n$_ 2\n" for qw(outer inner blocked);

sub edit_inner {
    local (*ARGV, *ARGVOUT, $_);
    @ARGV = 'inner';
    print ucfirst while defined($_ = <>);
}

($^I, @ARGV) = ('', 'outer');
while (<>) {
    edit_inner() if $. == 1;
    my $child = fork // die;
    exit if !$child;
    waitpid $child, 0;
    print uc;
}
mkdir 'blocked.bak';
($^I, @ARGV) = ('.bak', 'blocked');
eval { print 'lost' while <> };
print STDOUT $@ =~ /^Can't rename blocked/ ? "refused\n" : $@, map({ slurp $_ } qw(outer inner blocked));
