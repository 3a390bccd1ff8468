sub helper { 'old' }
sub user { helper() }
BEGIN { delete $main::{helper} }
sub helper { 'new' }
print user(), ' ', helper(), "\n";
print length('abc'), "\n";
BEGIN { package Elsewhere; *main::hex = sub { 'overridden' } }
print hex('ff'), "\n";
