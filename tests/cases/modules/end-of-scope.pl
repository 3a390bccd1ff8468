use strict; use warnings;
# The module is not part of perl: record this case with PERL5LIB naming a library that has it.
use B::Hooks::EndOfScope;
{
    BEGIN { on_scope_end { print "outer\n" } }
    { BEGIN { on_scope_end { print "inner 1\n" } } BEGIN { on_scope_end { print "inner 2\n" } } }
    BEGIN { print "after inner\n" }
}
BEGIN { print "after outer\n" }
print "run\n";
