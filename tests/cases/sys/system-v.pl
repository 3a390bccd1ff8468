# System V queues, semaphores and shared memory, and the process's title.
use strict;
use IPC::SysV qw(IPC_PRIVATE IPC_RMID IPC_NOWAIT S_IRWXU SETALL GETALL GETVAL);

my $queue = msgget IPC_PRIVATE, S_IRWXU;
msgsnd $queue, pack('l! a*', 7, 'hello'), 0 or die $!;
msgrcv $queue, my $message, 99, 0, 0 or die $!;
print join(' ', unpack 'l! a*', $message), "\n";
print msgrcv($queue, $message, 99, 0, IPC_NOWAIT) ? 'more' : 'empty', ' ', msgctl($queue, IPC_RMID, 0), "\n";

my $set = semget IPC_PRIVATE, 2, S_IRWXU;
semctl $set, 0, SETALL, pack 's!*', 1, 2 or die $!;
semop $set, pack 's!*', 1, 3, 0 or die $!;
semctl $set, 0, GETALL, my $values;
print join(' ', unpack('s!*', $values), semctl $set, 1, GETVAL, 0), "\n";
print eval { semctl $set, 0, SETALL, 'x' } // $@ =~ s/ at .*//sr, "\n";
semctl $set, 0, IPC_RMID, 0;

my $memory = shmget IPC_PRIVATE, 8, S_IRWXU;
shmwrite $memory, 'abc', 1, 4 or die $!;
shmread $memory, my $bytes, 0, 6 or die $!;
print unpack('H*', $bytes), ' ', shmread($memory, $bytes, 4, 5) ? 'read' : 'outside', "\n";
shmctl $memory, IPC_RMID, 0;

system 'exit 3';
print ${^CHILD_ERROR_NATIVE} >> 8, "\n";
$0 = 'worker: idle';
open my $title, '<', '/proc/self/cmdline' or die;
print <$title> =~ s/[\0 ]+\z//r, "\n";
