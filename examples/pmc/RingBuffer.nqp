# An array of fixed capacity. Pushing onto a full one drops its oldest element.
class RingBuffer :provides('array') {
    has @.slots as pmc;
    has $.capacity as int;
    has $.head as int;
    has $.count as int;

    vtable init($capacity as int) {
        if $capacity < 1
            C::die('A RingBuffer needs a capacity of at least 1');
        $.capacity = $capacity;
        C::resize(@.slots, $capacity);
    }

    vtable elements() as int { return $.count; }
    vtable get_bool() as bool { return $.count > 0; }

    vtable get_pmc_keyed_int($i as int) as pmc {
        if $i >= $.count
            return null;
        return @.slots[($.head + $i) % $.capacity];
    }

    vtable set_pmc_keyed_int($i as int, $value as pmc) {
        if $i == $.count
            $this.push($value);
        elsif $i < $.count
            @.slots[($.head + $i) % $.capacity] = $value;
        else
            C::die('A RingBuffer can have no gaps');
    }

    vtable push($value as pmc) {
        my $head = $.head;
        my $count = $.count;
        my $capacity = $.capacity;
        @.slots[($head + $count) % $capacity] = $value;
        if $count < $capacity
            $.count = $count + 1;
        else
            $.head = ($head + 1) % $capacity;
    }

    vtable shift() as pmc {
        if $.count == 0
            return null;
        my $head = $.head;
        my $value = @.slots[$head];
        @.slots[$head] = null;
        $.head = ($head + 1) % $.capacity;
        $.count--;
        return $value;
    }

    vtable clear() {
        while $.count > 0
            $this.shift();
    }
}
