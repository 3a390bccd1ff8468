# Printing needs the io group and nothing else.
use v5.36;

say 'Hello, ', shift // 'world', '!';
