# An array of integers that takes eight bytes for each.
class IntArray :provides('array') {
    has @.items as int;

    vtable elements() as int                              { return +@.items; }
    vtable set_integer_native($size as int)               { C::resize(@.items, $size); }
    vtable get_integer_keyed_int($i as int) as int        { return @.items[$i]; }
    vtable set_integer_keyed_int($i as int, $item as int) { @.items[$i] = $item; }

    method sum() as int {
        my $sum = 0;
        for (my $i = +@.items - 1; $i >= 0; $i--)
            $sum += @.items[$i];
        return $sum;
    }
}
