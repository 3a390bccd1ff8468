use strict;
use warnings;
STDOUT->autoflush(1);
STDOUT->printf("%d\n", $|);
open my $plain, '>', 'f' or die $!;
$plain->say('one');
$plain->print("two\n");
$plain->write('..three..', 5, 2);
print $plain->flush, ' ', -s 'f', "\n";
require IO::File;
my $file = IO::File->new('f', 'r') or die $!;
print $file->getline, $file->input_line_number, "\n";
$file->ungetc(ord '>');
print $file->getlines, ' ', $file->eof, $file->error, $file->blocking, "\n";
$file->seek(4, 0);
$file->read(my $buffer, 3);
print "$buffer ", $file->tell, ' ', $file->close, $file->opened ? ' open' : ' closed', "\n";
print IO::File->new('missing') // 'undef', "\n";
print while <DATA>;
__DATA__
after the code
