# Source filters, and the hooks in @INC that give folders or fail.
use strict;

BEGIN {
    package Shout;
    use Filter::Util::Call;
    $INC{'Shout.pm'} = 1;
    sub import   { filter_add(sub { my $status = filter_read(); s/quiet/LOUD/g; $status }) }
    sub unimport { filter_del() }
}

print "quiet 1\n";
use Shout;
print "quiet 2 at ", __LINE__, "\n";
no Shout;
print "quiet 3\n";

mkdir 'more';
for (['Plain.pm', 'pm'], ['Plain.pmc', 'pmc']) {
    open my $out, '>', "more/$_->[0]" or die;
    print $out "print qq(from $_->[1]\\n)";
}
sub Folders::INCDIR { 'more' }
local @INC = ('none', bless {}, 'Folders');
for my $name ('Plain.pm', 'No/Such.pm', 'no.ph', "a\0b") {
    eval { require $name } or print $@ =~ s/=HASH\S+| at .*//gsr, "\n";
}
@INC = sub { die "no way\n" };
eval { require(my $name = 'Other.pm') } or print $@ =~ s/ at .*//sr, "\n";
