# $^P keeps the lines of evals that define subs, and of those that ask for it.
sub kept { my @names = grep /^_<\(eval/, keys %::; print map({ $_ // '-' } map @{ delete $::{$_} }, @names), "|\n" }
for my $flags (0, 0x400, 0xC00, 0x1400) {
    local $^P = $flags | 0x100;
    eval $_, kept for "sub f$flags {\n1 }", '1 + 1', '1 +;';
}
$^P = 0x500;
eval qq{#line 7 "named"\nmy \$x;\n};
print $::{'_<named'}[7];
