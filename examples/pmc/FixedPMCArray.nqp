# An array of any values, in memory that it manages by hand.
class FixedPMCArray :need_ext :provides('array') {
    has $.size as int;
    has @.pmc_array as pmc;

    vtable elements() as int {
        return $this.size;
    }

    vtable destroy() {
        if $this.pmc_array != null
            Parrot::mem_sys_free($this.pmc_array);
    }

    vtable get_integer() as int {
        return $this.elements();
    }

    vtable get_bool() as bool {
        return $this.elements() != 0;
    }

    vtable get_integer_keyed_int($idx as int) as int {
        my $intval as int = +( $this.pmc_array[$idx] );
        return $intval;
    }

    vtable set_integer_keyed_int($idx as int, $val as pmc) {
        if $this.elements <= $idx
            $this.set_integer_native($idx + 1);
        $this.pmc_array[$idx] = $val;
    }

    vtable get_string_keyed_int($idx as int) as str {
        my $strval as str = ~( $this.pmc_array[$idx] );
        return $strval;
    }

    vtable mark() {
        for(my $i = 0; $i < $this.size; $i++) {
            my $pmc = $this.pmc_array[$i];
            if !Parrot::PMC_IS_NULL($pmc)
                Parrot::Parrot_gc_mark_PObj_alive($INTERP, $pmc);
        }
    }

    vtable set_integer_native($size as int) {
        if $this.size >= $size
            return;

        my $pmc_size = Parrot::sizeof_pmc_ptr();
        my @new_pmc_array = Parrot::mem_sys_allocate($size * $pmc_size);
        loop (my $i = 0; $i < $this.size; $i++) {
            @new_pmc_array[$i] = $this.pmc_array[$i];
        }
        $this.size = $size;
        $this.pmc_array = @new_pmc_array;
    }
}
