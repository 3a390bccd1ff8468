sub Guard::DESTROY { print "scope compiled\n" }
{
    BEGIN { $^H |= 0x20000; $^H{guard} = bless [], 'Guard' }
    print "running\n";
    BEGIN { print "inside\n" }
}
BEGIN { print "after\n" }
