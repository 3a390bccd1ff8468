//! Source as people really save it.

use prt_tests::Sandbox;

const SCRIPT: &str = "#!perl -l
use Lib;
my $text = <<~END .
    one
    END
'two
lines';
=pod

=cut

print join '|', split(/\\n/, $text), __LINE__, Lib::line();";

const MODULE: &str = "package Lib;\nsub line { __LINE__ }\n1";

#[test]
fn each_form_runs_from_source_and_from_an_image() {
    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect()
    }
    let forms: [fn(&str) -> Vec<u8>; _] = [
        |text| text.into(),
        |text| format!("{text}\n").replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| [text.as_bytes(), b"; # caf\xe9"].concat(),
        |text| format!("{text}\n\x1a").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
    ];
    for (number, save) in forms.iter().enumerate() {
        let sandbox = Sandbox::default();
        sandbox.write("my tools/run it.pl", save(SCRIPT));
        sandbox.write("my lib/Lib.pm", save(MODULE));
        sandbox.prt(&["compile", "-I", "my lib", "my tools/run it.pl"]).ok();
        for args in [&["-I", "my lib", "my tools/run it.pl"][..], &["run it.pbc"]] {
            assert_eq!(sandbox.prt(args).ok(), "one|two|lines|12|2\n", "form {number}, {args:?}");
        }
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let sandbox = Sandbox::default();
    sandbox.write("latin1.pl", b"use utf8; print 'caf\xe9 ';");
    sandbox.prt(&["latin1.pl"]).fails("Malformed UTF-8");
    sandbox.write("utf32.pl", b"\xff\xfe\0\x001\0\0\0");
    sandbox.prt(&["utf32.pl"]).fails("UTF-32");
}
