use strict;
no warnings;
my $text = "\xe9";
print utf8::upgrade($text), utf8::is_utf8($text) ? ' wide ' : ' narrow ', length $text, "\n";
utf8::encode($text);
print length $text, ' ', utf8::decode($text), ' ', length $text, ' ', utf8::downgrade($text), "\n";
my ($bad, $wide) = ("\xff", "\x{100}");
print '[', utf8::decode($bad), '][', utf8::downgrade($wide, 1), "]\n";
print eval { utf8::downgrade($wide) } // $@ =~ /^(Wide character)/ && $1, "\n";
{
    use builtin qw(true is_bool trim ceil floor indexed reftype blessed weaken is_weak created_as_number);
    print join('|', is_bool(true), is_bool(1), trim(" \t a b \n"), trim('  '), ceil(1.5), floor(-1.5), indexed('a', 'b')), "\n";
    my $weak = my $strong = bless {}, 'Thing';
    weaken $weak;
    print join('|', reftype($weak), blessed($weak), is_weak($weak), created_as_number('1'), eval 'ceil 0.2'), "\n";
}
print main->can('trim') ? 'leaked' : 'lexical', "\n";
{ use v5.40; say reftype [] }
my $fixed = 1;
Internals::SvREADONLY($fixed, 1);
print eval { $fixed = 2 } // 'read-only', "\n";
