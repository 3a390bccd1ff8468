use version;
no warnings;
for my $text ('1.2', '1.002003', 'v1.2', '1.2.3', 5, '1.02_03', v1.22.333, '0', '.5', '1.x', '1_2', '-1') {
    my $version = eval { version->new($text) };
    print defined $version ? join(' ', $version, $version->normal, $version->numify, 0 + $version->is_qv, 0 + $version->is_alpha) : $@ =~ s/ at .*//sr, "\n";
}
print join(' ', qv('1.2'), version->declare('1.2.3')->numify, version->new('1.10') <=> '1.9', '1.2.3' == version->new('1.002003')), "\n";
print join(' ', map { (0 + version::is_lax($_)) . (0 + version::is_strict($_)) } qw(1.0 v1.2 v1.2.3 01.2 1.2.3 x)), "\n";
print ref $^V, " $^V ", $^V ge v5.10.0, "\n";
