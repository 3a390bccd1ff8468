# The op's name is put together at run time, so only the hint can tell the compiler that net is needed.
use v5.36;
use opgroup 'network';

my ($family, $type) = (1, 1);    # AF_UNIX, SOCK_STREAM
my $op = join '', qw(soc ket pa ir);
my ($near, $far);
eval "$op(\$near, \$far, $family, $type, 0)" or die "no sockets: $@$!\n";

syswrite $near, "through a socket\n";
print scalar <$far>;
