# An everyday text job ships no compiler, no sockets and no process control.
use strict;
use warnings;
my (%hits, %bytes);
while (my $line = <DATA>) {
    my ($method, $path, $status, $size) = $line =~ /"(\w+) (\S+)" (\d{3}) (\d+)/ or next;
    my $key = join ' ', uc $method, (split m{/}, $path)[1], $status;
    $hits{$key}++;
    $bytes{$key} += $size;
}
printf "%-20s %3d %7d\n", $_, $hits{$_}, $bytes{$_} for sort keys %hits;
__DATA__
a "GET /shop/cart" 200 5120
b "get /shop/item/7" 200 811
not a request
c "POST /login" 401 90
