package FindBin;
use strict;
use Cwd ();
use Exporter 'import';

our $VERSION     = '1.54';
our @EXPORT_OK   = qw($Bin $Script $RealBin $RealScript $Dir $RealDir);
our %EXPORT_TAGS = (ALL => \@EXPORT_OK);
our ($Bin, $Script, $RealBin, $RealScript);
*Dir     = \$Bin;
*RealDir = \$RealBin;

sub _split {
    my ($path) = @_;
    my $slash = rindex $path, '/';
    return (Cwd::abs_path($slash < 0 ? '.' : substr $path, 0, $slash || 1), substr $path, $slash + 1);
}

# A built program that was found through PATH has a bare name in $0.
sub _program {
    return $0 if index($0, '/') >= 0 || -f $0;
    my $rest = ($ENV{PATH} // '') . ':';
    while ((my $colon = index $rest, ':') >= 0) {
        my $path = (substr($rest, 0, $colon) || '.') . "/$0";
        return $path if -f $path && -x _;
        $rest = substr $rest, $colon + 1;
    }
    return $0;
}

sub init {
    local $!;
    if ($0 eq '-e' || $0 eq '-') {
        ($Bin, $Script, $RealBin, $RealScript) = (Cwd::getcwd(), $0) x 2;
        return;
    }
    my $program = _program();
    -f $program or die "Cannot find current script '$0'";
    ($Bin, $Script, $RealBin, $RealScript) = (_split($program), _split(Cwd::abs_path($program)));
    return;
}

*again = \&init;
init();

1;
