//! Records programs into images, and replays them in an interpreter that has only the core.

use libprt::{
    Group, Host, Interp,
    bytecode::image::{Image, Unit},
};
use prt_eval::{Ahead, Named};
use std::{collections::VecDeque, fs, path::PathBuf};

fn interpreter(environment: &[&[u8]]) -> Box<Interp> {
    let mut ip = Interp::new(Host {
        dispatch: libprt::DispatchLoop::HERE,
        write_error: |text| eprint!("{}", text.escape_ascii()),
        stack_bytes: 1 << 20,
    });
    ip.set_invocation(b"app.pl", &[], environment);
    ip
}

/// A new folder that holds these modules.
fn library(name: &str, modules: &[(&str, &str)]) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();
    modules.iter().for_each(|(file, text)| fs::write(folder.join(file), text).unwrap());
    folder
}

fn record(program: &str, folders: &[PathBuf]) -> Image {
    let mut ip = interpreter(&[]);
    ip.add_group(&prt_eval::GROUP).unwrap();
    let folders: Vec<_> = folders.iter().map(|folder| folder.as_os_str().as_encoded_bytes()).collect();
    prt_eval::set_search_path(&mut ip, &folders).unwrap();
    prt_eval::start_recording(&mut ip);
    let outcome = prt_eval::compile_program(&mut ip, b"app.pl", program.as_bytes()).map(drop);
    assert_eq!(ip.conclude(outcome), None, "{program}");
    let (mut image, mut records) = (Image::default(), VecDeque::from(prt_eval::take_records(&mut ip)));
    let mut known: Vec<_> = records.iter().filter_map(|record| record.name.clone()).collect();
    while let Some(record) = records.pop_front() {
        for named @ Named { file, .. } in &record.named {
            if !known.contains(file) && !Interp::has_built_in_module(file) {
                assert!(
                    matches!(prt_eval::compile_ahead(&mut ip, named), Ok(Ahead::Compiled)),
                    "{}",
                    file.escape_ascii()
                );
                records.extend(prt_eval::take_records(&mut ip));
                known.extend(records.iter().filter_map(|record| record.name.clone()));
            }
        }
        image.needs.extend(record.needs);
        image.excluded.extend(record.excluded);
        let unit = Unit::new(record.name.unwrap_or_default(), record.path, &record.steps);
        if record.is_program { image.program = unit } else { image.modules.push(unit) }
    }
    image
}

/// The exit status.
fn replay(image: &Image, environment: &[&[u8]]) -> u8 {
    let mut ip = interpreter(environment);
    let outcome = ip.load_image(Image::from_bytes(&image.to_bytes()).unwrap()).and_then(|code| ip.run_program(code));
    ip.finish(outcome)
}

#[test]
fn the_everyday_modules_need_only_the_core() {
    let modules =
        "Carp Config Exporter base constant experimental if lib overload overloading parent re subs vars version";
    for module in modules.split(' ') {
        let image = record(&format!("use {module} (); exit 7"), &[]);
        assert_eq!(image.needs, [], "{module}");
        assert_eq!(replay(&image, &[]), 7, "{module}");
    }
}

#[test]
fn begin_blocks_run_again() {
    let image = record("use constant N => $ENV{N} // 1; exit N * 2", &[]);
    assert_eq!((replay(&image, &[]), replay(&image, &[b"N=21"])), (2, 42));
}

#[test]
fn a_parse_that_no_longer_holds_stops_the_program() {
    for program in [
        "use if $ENV{X}, 'integer'; exit 7 / 2",
        "BEGIN { *f = $ENV{X} ? sub : prototype() { 1 } : sub { 3 } } exit f + 1",
        "BEGIN { package Other; *main::abs = sub { 9 } if $ENV{X} } exit abs 3",
    ] {
        let image = record(program, &[]);
        assert_eq!((replay(&image, &[]), replay(&image, &[b"X=1"])), (3, 255), "{program}");
    }
}

#[test]
fn a_file_compiled_ahead_runs_only_when_it_is_used() {
    let modules = [
        ("Early.pm", "package Early; use Exporter 'import'; our @EXPORT = 'five'; sub five () { 5 } 1"),
        ("Late.pm", "use Early; exit five + 1"),
    ];
    let image = record("require Early if $ENV{X}; require Late", &[library("ahead", &modules)]);
    assert_eq!(replay(&image, &[]), 6);
}

#[test]
fn needs_name_their_causes() {
    let image = record("use opgroup 'network';\nno opgroup 'sys';\neval qq{sort $_};\n__DATA__\n", &[]);
    for expected in [
        (Group::Net, "use opgroup", 1),
        (Group::Io, "use opgroup", 1),
        (Group::List, "sort in an eval string", 3),
        (Group::Io, "__DATA__", 4),
    ] {
        assert!(image.needs.iter().any(|need| (need.group, &*need.cause, need.line) == expected), "{expected:?}");
    }
    assert_eq!(image.excluded, [Group::Sys]);
}

#[test]
fn files_may_load_in_another_order_than_they_were_compiled_ahead() {
    let modules = [("Called.pm", "sub Called::four { 4 } 1"), ("Caller.pm", "require Called; exit Called::four()")];
    let image = record("require Called if $ENV{X}; require Caller", &[library("order", &modules)]);
    assert_eq!((replay(&image, &[]), replay(&image, &[b"X=1"])), (4, 4));
}
