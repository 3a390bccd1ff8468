# A hash of fixed capacity. Storing a new key in a full one drops the key that was used least recently.
#
# The slots form a ring, in order of use, through slot 0. That one is never filled, so it also means "no slot".
class LruHash :provides('hash') {
    has %.slot_of as int;
    has @.keys as str;
    has @.values as pmc;
    has @.newer as int;
    has @.older as int;
    has $.capacity as int;
    has $.used as int;
    has $.free as int;

    vtable init($capacity as int) {
        if $capacity < 1
            C::die('An LruHash needs a capacity of at least 1');
        $.capacity = $capacity;
        C::resize(@.newer, $capacity + 1);
        C::resize(@.older, $capacity + 1);
    }

    # Moves a slot to the newest end of the ring. One that is not in the ring must point at itself.
    method touch($slot as int) {
        my @newer = @.newer;
        my @older = @.older;
        my $before = @older[$slot];
        my $after = @newer[$slot];
        @newer[$before] = $after;
        @older[$after] = $before;
        my $newest = @older[0];
        @newer[$newest] = $slot;
        @older[$slot] = $newest;
        @newer[$slot] = 0;
        @older[0] = $slot;
    }

    vtable elements() as int { return +%.slot_of; }
    vtable exists_keyed_str($key as str) as bool { return C::exists(%.slot_of, $key); }

    vtable get_pmc_keyed_str($key as str) as pmc {
        my $slot = %.slot_of{$key};
        if $slot == 0
            return null;
        $this.touch($slot);
        return @.values[$slot];
    }

    vtable set_pmc_keyed_str($key as str, $value as pmc) {
        my $slot = %.slot_of{$key};
        if $slot == 0 {
            if $.free == 0 && $.used == $.capacity {
                $slot = @.newer[0];
                C::delete(%.slot_of, @.keys[$slot]);
            }
            else {
                $slot = $.free != 0 ?? $.free !! ++$.used;
                $.free = @.newer[$slot];
                @.newer[$slot] = @.older[$slot] = $slot;
            }
            %.slot_of{$key} = $slot;
            @.keys[$slot] = $key;
        }
        @.values[$slot] = $value;
        $this.touch($slot);
    }

    vtable delete_keyed_str($key as str) as pmc {
        my $slot = %.slot_of{$key};
        if $slot == 0
            return null;
        C::delete(%.slot_of, $key);
        @.newer[@.older[$slot]] = @.newer[$slot];
        @.older[@.newer[$slot]] = @.older[$slot];
        @.newer[$slot] = $.free;
        $.free = $slot;
        my $value = @.values[$slot];
        @.values[$slot] = null;
        return $value;
    }

    # Keys come in the order of their slots, which reading a value does not disturb.
    method key_after($slot as int) as pmc {
        while ++$slot <= $.used {
            if %.slot_of{@.keys[$slot]} == $slot
                return @.keys[$slot];
        }
        return null;
    }

    vtable first_key() as pmc { return $this.key_after(0); }
    vtable next_key($key as str) as pmc { return $this.key_after(%.slot_of{$key}); }
}
