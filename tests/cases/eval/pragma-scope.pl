print 7 / 2, "\n";
{ use integer; print 7 / 2, ' ', eval '7 / 2', "\n"; { no integer; print 7 / 2, "\n" } print 7 / 2, "\n" }
print 7 / 2, "\n";
{ BEGIN { $^H{mine} = 'on' } sub hint { ((caller 0)[10] || {})->{mine} // 'off' } print hint(), "\n"; eval 'BEGIN { print "$^H{mine}\n" }' }
print hint(), "\n";
eval 'use strict; 1';
print eval '$loose = 3', "\n";
