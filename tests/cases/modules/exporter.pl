$SIG{__WARN__} = sub { };
package Tools {
    use Exporter 'import';
    our $VERSION     = 2;
    our @EXPORT      = qw(one &two $three);
    our @EXPORT_OK   = qw(four @five);
    our %EXPORT_TAGS = (even => [qw(two four)], more => ['six']);
    Exporter::export_ok_tags('more');
    sub one {1} sub two {2} sub four {4} sub six {6}
    our ($three, @five) = (3, 5);
}
my $count = 0;
for my $list ('', 'four @five', ':even', '!one', ':DEFAULT !two six', '/^f/', '1.0', '3', 'seven', ':odd', '&four') {
    my $package = 'User' . $count++;
    my $worked  = eval "package $package; Tools->import(qw($list)); 1";
    print "$list: ", $worked ? join(' ', sort grep { !/BEGIN/ } keys %{"${package}::"}) : 'failed', "\n";
}
print User0::two(), ${'User0::three'}, @{'User1::five'}, "\n";
package Wrapper { our @ISA = 'Exporter'; our @EXPORT_OK = 'deep'; sub deep {'deep'} sub import { Wrapper->export_to_level(1, @_) } }
Wrapper->import('deep');
print deep(), "\n";
