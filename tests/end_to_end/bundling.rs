//! What an image carries beside the script: modules under computed names, source, and files.

use prt_tests::{Outcome, Sandbox, prt};
use std::fs;

/// Builds `project/bin/app.pl` from `project` as `out/app`, and deletes the project.
fn shipped(files: &[(&str, &str)], options: &[&str]) -> Sandbox {
    let sandbox = Sandbox::default();
    files.iter().for_each(|(name, text)| sandbox.write(&format!("project/{name}"), text));
    fs::create_dir(sandbox.path("out")).unwrap();
    let mut build = sandbox.command(prt());
    build.current_dir(sandbox.path("project")).args(["build", "bin/app.pl", "-o", "../out/app"]).args(options);
    Outcome::of(&mut build, "").ok();
    fs::remove_dir_all(sandbox.path("project")).unwrap();
    assert!(!String::from_utf8_lossy(&sandbox.read("out/app")).contains(sandbox.path("").to_str().unwrap()));
    sandbox
}

#[test]
fn assets_are_where_the_script_looks() {
    let script = r#"
        use FindBin '$Bin'; use lib "$Bin/../lib"; use Table; use Cwd 'abs_path';
        sub slurp { open my $file, '<', shift or return $!; local $/; <$file> }
        chdir '/' if @ARGV;
        opendir my $folder, "$Bin/../share" or die $!;
        print join '|', Table::text(), slurp("$Bin/../share/a.txt"), slurp(abs_path("$Bin/../share") . '/deep/b.txt'),
            slurp('share/a.txt'), -s "$Bin/../share/a.txt", -d "$Bin/../share/deep", readdir($folder),
            scalar(() = glob "$Bin/../share/*/*.txt"), slurp("$Bin/../share/c.txt"), do "$Bin/../share/settings";"#;
    let table = r#"package Table; sub text { main::slurp(__FILE__ =~ s/pm$/tab/r) } 1"#;
    let files = [
        ("bin/app.pl", script),
        ("lib/Table.pm", table),
        ("lib/Table.tab", "tab"),
        ("share/a.txt", "aaa"),
        ("share/deep/b.txt", "b"),
        ("share/settings", "6 * 7"),
    ];
    let sandbox = shipped(&files, &["--asset", "share", "--asset", "lib/Table.tab"]);
    let expected = "tab|aaa|b|aaa|3|1|a.txt|deep|settings|1|No such file or directory|42";
    assert_eq!(sandbox.run("out/app", &[]).ok(), expected);
    assert_eq!(sandbox.run("out/app", &["elsewhere"]).ok(), expected);
    assert!(sandbox.prt(&["groups", "out/app"]).ok().contains("KB  ../lib/Table.tab\n"));

    sandbox.write("share/a.txt", "mine");
    assert!(sandbox.run("out/app", &[]).ok().starts_with("tab|mine|b|mine|4|"));
}

#[test]
fn a_missing_asset_is_refused() {
    let sandbox = Sandbox::with(&[("app.pl", "1")]);
    sandbox.prt(&["build", "app.pl", "--asset", "absent"]).fails("cannot read the asset absent");
    sandbox.prt(&["build", "app.pl", "--asset", "/dev/null"]).fails("is not a plain file");
}

#[test]
fn modules_that_strings_name_are_carried() {
    let script = r#"
        use if $ENV{LOUD}, 'Say::Loud'; use Codec;
        Codec::load($_) for @ARGV;
        my $class = 'Named::Here'; eval "require $class" or die $@;
        require(join '/', qw(Far Away One.pm));"#;
    let files = [
        ("bin/app.pl", script),
        ("vendor/Say/Loud.pm", "print 'loud '"),
        ("vendor/Codec.pm", r#"package Codec; sub load { require "Codec/$_[0].pm" } 1"#),
        ("vendor/Codec/Hex.pm", "print 'hex '"),
        ("vendor/Named/Here.pm", "print 'named '"),
        ("vendor/Far/Away/One.pm", "print 'far'"),
        ("vendor/Unrelated.pm", "1"),
    ];
    let sandbox = shipped(&files, &["-I", "vendor", "--module", "Far::*"]);
    let mut app = sandbox.command(sandbox.path("out/app"));
    assert_eq!(Outcome::of(app.arg("Hex").env("LOUD", "1"), "").ok(), "loud hex named far");
    let report = sandbox.prt(&["groups", "out/app"]).ok();
    let blind_spots = report.split_once("Analysis cannot see").unwrap().1;
    assert!(!report.contains("Unrelated"), "{report}");
    for place in
        ["require at vendor/Codec.pm line 1", "eval \"string\" at bin/app.pl line 4", "require at bin/app.pl line 5"]
    {
        assert!(blind_spots.contains(place), "{report}");
    }
}

#[test]
fn a_program_finds_its_plug_ins_and_helpers() {
    let script = r#"
        use FindBin '$Bin'; use lib "$Bin/../lib";
        BEGIN { require "$Bin/early.pl" }
        for (glob "$Bin/../lib/Plug/*.pm") { require(s{.*/lib/}{}r) }
        require "$Bin/late.pl";"#;
    let files = [
        ("bin/app.pl", script),
        ("bin/early.pl", "print 'early '"),
        ("bin/late.pl", "print 'late'"),
        ("lib/Plug/A.pm", "print 'a '"),
        ("lib/Plug/B.pm", "BEGIN { $::{'Plug::'} or 1; $ENV{READY} or die } print 'b '"),
    ];
    let sandbox = shipped(&files, &[]);
    assert_eq!(Outcome::of(sandbox.command(sandbox.path("out/app")).env("READY", "1"), "").ok(), "early a b late");
}

#[test]
fn a_file_named_by_an_absolute_path_is_read_at_each_run() {
    let sandbox = Sandbox::with(&[("etc/settings", "'built'")]);
    let script = format!("print do '{}'", sandbox.path("etc/settings").display());
    sandbox.write("deep/down/here/app.pl", script);
    sandbox.prt(&["build", "deep/down/here/app.pl"]).ok();
    sandbox.write("etc/settings", "'changed'");
    assert_eq!(sandbox.run("app", &[]).ok(), "changed");
}

#[test]
fn computed_code_has_the_general_groups_but_not_the_network() {
    let sandbox = crate::built("print eval(shift) // $@", &[]);
    assert_eq!(sandbox.run("app", &["join '', sort map uc, split //, substr gmtime 0, 0, 3"]).ok(), "HTU");
    sandbox.run("app", &["require Socket"]).fails("Socket.pm needs the op group 'net'");
}

#[test]
fn unicode_is_carried_compressed_and_loads_when_it_is_used() {
    let sandbox = crate::built(r"print chr(0x3A9) =~ /$ARGV[0]/ ? 'yes' : 'no'", &[]);
    assert_eq!(
        [r"\p{Greek}", r"\p{Han}", "."].map(|pattern| sandbox.run("app", &[pattern]).ok()),
        ["yes", "no", "yes"]
    );
    let unicode = crate::report(&sandbox, &["app"]).into_iter().find(|group| group["name"] == "unicode").unwrap();
    assert!(unicode["size"].as_u64().unwrap() < 1 << 20);

    let files = [
        ("bin/app.pl", "require Late"),
        (
            "bin/Late.pm",
            &format!(
                "use Encode; use charnames (); print length encode('UTF-16BE', chr charnames::vianame('SNOWMAN')); '{}'",
                "x".repeat(300_000)
            ),
        ),
    ];
    assert_eq!(shipped(&files, &["-I", "bin"]).run("out/app", &[]).ok(), "2");
}
