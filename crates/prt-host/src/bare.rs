//! The macros that make a whole executable or shared library without `std`. Each generated wrapper is one call.

/// Defines an executable that hands its arguments to `$run`, a `fn(&Process, &Loader) -> u8`.
#[macro_export]
macro_rules! bare_runtime {
    ($run:path, fingerprint: $fingerprint:literal, linked: $linked:literal, outside: [$($name:literal => $group:path,)*]) => {
        $crate::stand_in_for_std!();

        #[global_allocator]
        // SAFETY: the runtime starts no thread, and its signal handlers only set a flag.
        static HEAP: $crate::Heap = unsafe { $crate::Heap::new() };

        const NAMES: &str = concat!($($name, " "),*);

        #[repr(C)]
        struct Section($crate::Stamp, [u8; NAMES.len()]);

        #[unsafe(link_section = ".prt.runtime")]
        static SECTION: Section = Section(
            $crate::Stamp { fingerprint: $fingerprint, linked: $linked },
            *NAMES.as_bytes().first_chunk().unwrap(),
        );
        static OUTSIDE: &[$crate::library::Named] = &[$(($name, &$group)),*];

        #[unsafe(no_mangle)]
        extern "C" fn main(_: i32, args: $crate::process::Words, environment: $crate::process::Words) -> i32 {
            // SAFETY: these are the lists that the process started with.
            let process = unsafe { $crate::process::Process::new(args, environment) };
            // Hiding the stamp's value from the optimiser keeps its section in the file.
            let fingerprint = core::hint::black_box(&SECTION).0.fingerprint;
            $run(&process, &$crate::library::Loader { fingerprint, heap: &HEAP, linked: OUTSIDE }).into()
        }
    };
}

/// Defines a shared library that holds `$group`, an `OpGroup`, for [`crate::library::Loader`] to load.
#[macro_export]
macro_rules! bare_group {
    ($name:literal, $group:path, fingerprint: $fingerprint:literal) => {
        $crate::stand_in_for_std!();

        #[global_allocator]
        // SAFETY: no code of the group can run before `prt_group` has handed it out.
        static HEAP: $crate::HostHeap = unsafe { $crate::HostHeap::new() };

        #[unsafe(no_mangle)]
        extern "C" fn prt_fingerprint() -> u64 {
            $fingerprint
        }

        #[unsafe(no_mangle)]
        extern "C" fn prt_group(heap: &'static $crate::Heap) -> &'static $crate::library::Named {
            static GROUP: $crate::library::Named = ($name, &$group);
            HEAP.adopt(heap);
            &GROUP
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! stand_in_for_std {
    () => {
        // Ignoring the details lets the linker drop every panic's message and place.
        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! {
            $crate::process::abort()
        }

        // The precompiled `alloc` names these two, though nothing unwinds.
        #[unsafe(no_mangle)]
        extern "C" fn rust_eh_personality() {}

        #[unsafe(no_mangle)]
        extern "C" fn _Unwind_Resume() -> ! {
            $crate::process::abort()
        }

        #[link(name = "c")]
        unsafe extern "C" {}
    };
}
