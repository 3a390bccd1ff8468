# formline: every kind of field, and what is left in the variables afterwards.
use strict;
binmode STDOUT, ':utf8';

sub show {
    my ($picture, @values) = @_;
    local $^A = '';
    formline $picture, @values;
    print join('|', map { defined ? s/\n/\\n/gr : 'undef' } $picture, $^A, @values), "\n";
}

for my $picture ('@', '@<<<', '@>>>', '@|||', '@<<<<...', '^<<<', '^>>>>', '^<<<<<...', '^*', '@*', "@<<  \n", "x@<< ~\n", "^<<<~~\n") {
    show $picture, $_ for '', 'ab', 'one two three', "a\tb\nc\n", 'well-known words', ' lead', "\x{100}\x{e9} cd ef", 'abcdef, gh', "a\rb", undef;
}
for my $picture ('@##', '@#.##', '@0##', '@.#', '@##.', '^##.#', '@0 #') {
    show $picture, $_ for 0, 2.5, -3.125, 99.996, 1000, -99.5, undef;
}
show "@<< @>> a~b\n\@*\n", 1, 2, "3\n4\n";
{
    local $: = ',';
    show "^<<<<~~\n", $_ for 'a b,c d,efghijkl', "a\n\nb";
}
print eval { formline "@## ~~\n", 1 } // $@ =~ s/ at .*//sr, "\n";
