use strict;
use warnings;
use POSIX qw(:signal_h :sys_wait_h);
use Time::HiRes ();
sub named { print "named $_[0]\n" }
$SIG{USR1} = sub { print "got $_[0]\n" };
$SIG{USR2} = 'named';
print kill(USR1 => $$), kill(SIGUSR2, $$), kill(0, $$), " $SIG{USR2}\n";
{ local $SIG{USR1} = 'IGNORE'; kill USR1 => $$; print "ignored\n" }
kill SIGUSR1 => $$;
pipe my $reader, my $writer or die $!;
eval {
    local $SIG{ALRM} = sub { die "timeout\n" };
    Time::HiRes::alarm(0.05);
    my $line = <$reader>;
};
print $@, $SIG{ALRM} // 'default', "\n";
my $set = POSIX::SigSet->new(SIGUSR1);
sigprocmask(SIG_BLOCK, $set);
kill USR1 => $$;
print "blocked\n";
sigprocmask(SIG_UNBLOCK, $set);
my $child = fork // die $!;
if (!$child) { sleep 60; exit }
print waitpid($child, WNOHANG), "\n";
kill TERM => $child;
waitpid $child, 0;
print WIFSIGNALED($?), ' ', WTERMSIG($?), "\n";
local $SIG{__WARN__} = sub { print "hook: $_[0]" };
warn "careful\n";
