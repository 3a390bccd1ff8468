use strict;
sub Finder::INC { $_[1] eq 'ByObject.pm' ? \'print "object\n"; 1' : () }
my @lines = ("print 'gener';\n", "print qq{ated\\n}; 1;\n");
unshift @INC, bless({}, 'Finder'), [ sub { $_[1] eq 'ByArray.pm' ? \"print '$_[0][1]', qq{\\n}; 1" : () }, 'extra' ], sub {
    return sub { $_ = shift @lines; scalar @lines } if $_[1] eq 'ByLines.pm';
    return if $_[1] ne 'ByHandle.pm';
    open my $in, '<', \"print 'abc', qq{\\n};\n1;\n" or die $!;
    return $in, sub { s/abc/filtered/; length };
};
require ByObject; require ByArray; require ByLines; require ByHandle;
print ref $INC{$_}, "\n" for qw(ByObject.pm ByArray.pm ByLines.pm);
