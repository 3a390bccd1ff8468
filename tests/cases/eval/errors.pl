use strict;
sub show { (my $error = $@) =~ s/\(eval \d+\)/(eval)/g; print $error =~ /(.*)/, "\n" }
eval '$unknown = 1'; show;
eval "\n\ndie 'late'"; show;
eval "#line 40 \"made.pl\"\ndie 'moved'"; show;
eval 'BEGIN { die "early\n" }'; print $@ =~ s/\(eval \d+\)/(eval)/r;
eval 'BEGIN { die "hooked\n" } {'; show;
eval '1 + ) 2'; print $@ =~ /^syntax error/ ? "syntax\n" : $@;
eval '1'; print "[$@]\n";
