use crate::harness::{Folder, Ran};

fn compare(answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>, flags: &str) -> Ran {
    Folder::new()
        .test("1", "", answer)
        .file("printed", output)
        .run(&format!("run {flags} -- cat printed"))
}

#[test]
fn nan_is_not_within_any_tolerance() {
    for output in ["nan", "-nan", "NaN", "inf"] {
        compare("0.5", output, "--tolerance 1e-6").gets("WA").exits(1);
    }
}

#[test]
fn infinity_as_a_word_is_compared_as_text() {
    compare("inf Infinity", "inf Infinity", "--tolerance 1e-6").gets("AC").exits(0);
    compare("inf", "Infinity", "--tolerance 1e-6").gets("WA");
    compare("Infinity", "1e999", "--tolerance 1e-6").gets("WA");
}

#[test]
fn a_prefix_of_the_answer_ended_early() {
    for mode in ["tokens", "lines", "exact"] {
        compare("1 2 3\n", "1 2", &format!("--compare {mode}"))
            .gets("WA")
            .says("ended early, expected `3`");
        compare("1 2 3\n", "", &format!("--compare {mode}")).gets("WA").says("ended early");
    }
    compare("123\n", "12", "").gets("WA").says("expected `123`, got `12`");
}

#[test]
fn without_a_tolerance_nothing_is_a_number() {
    compare("1000000000", "1000000001", "").gets("WA").never_says("tolerance");
    compare("1", "1.0", "").gets("WA");
    compare("0", "-0", "").gets("WA");
}

#[test]
fn a_tolerance_is_absolute_or_relative() {
    compare("0 1000000 word", "0.0000009 1000000.9 word", "--tolerance 1e-6").gets("AC");
    compare("0", "0.0000011", "--tolerance 1e-6").gets("WA");
    compare("1000000", "1000001.1", "--tolerance 1e-6").gets("WA");
}

#[test]
fn line_end_style_matters_only_to_exact() {
    compare("1 2\r\n3\r\n", "1 2\n3\n", "").gets("AC");
    compare("1 2\r\n3\r\n", "1 2 \n3\n\n", "--compare lines").gets("AC");
    compare("1 2\n3\n", "1 2\r\n3\r\n", "--compare exact").gets("PE");
}

#[test]
fn lines_mind_what_tokens_do_not() {
    compare("1 2\n3\n", "1\n2  3", "").gets("AC");
    compare("1 2\n3\n", "1\n2 3", "--compare lines").gets("WA").says("only whitespace differs");
    compare("1 2\n3\n", "1  2\n4\n", "--compare exact").gets("WA").says("expected `3`, got `4`");
}

#[test]
fn a_byte_order_mark_is_not_part_of_the_answer() {
    for flags in ["--compare tokens", "--compare lines", "--compare exact", "--checker ncmp"] {
        compare("\u{feff}3\n", "3\n", flags).gets("AC");
    }
}

#[test]
fn output_that_is_not_utf8_is_compared_as_bytes_and_shown_escaped() {
    compare(b"\xff\xfd", b"\xff\xfd", "").gets("AC");
    compare(b"a\xff", b"a\xfe\x1b", "").gets("WA").says(r"expected `a\\xff`, got `a\\xfe\\x1b`");
}

#[test]
fn an_empty_output_matches_an_empty_answer() {
    compare("", "", "").gets("AC").exits(0);
    compare("", "0", "").gets("WA").says("expected the end of the output");
}

#[test]
fn an_answer_saved_as_utf16_is_the_datas_fault() {
    compare(b"\xff\xfe3\0\r\0\n\0", "3\n", "").gets("JE").says("1.out is saved as UTF-16").exits(1);
}

#[test]
fn a_difference_has_its_line_and_column() {
    compare("37 5 5\n17 17 9\n", "37 5 5\n17 17 8\n", "")
        .cases("message", "line 2, column 7: expected `9`, got `8`");
}

#[test]
fn a_plain_cause_is_named() {
    compare("YES", "Yes", "").gets("WA").says("only letter case differs");
    compare("YES", "Yes", "--ignore-case").gets("AC");
    compare("0.3333333", "0.33333333333", "").says("agree to 6 digits (try --tolerance 1e-6)");
    compare("3000000000", "-1294967296", "").says("wrapped to 32 bits");
    compare("5000000000", "705032704", "").says("wrapped to 32 bits");
    compare("1\n2\n", "debug\n1\n2\ndone\n", "").says("extra lines surround the right ones");
    compare("3\n", "Enter two numbers: 3\n", "").says("among prompts");
    compare("YES 1", "Yes 2", "").never_says("letter case");
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (answer, output, hint) in [
        ("It's even", "It’s even", "the output has U+2019, a curly or slanted apostrophe"),
        ("-7", "–7", "the output has U+2013, a dash that is not the keyboard's hyphen"),
        ("Total: 5", "Total:\u{a0}5", "the output has U+00A0, a no-break space"),
        ("“a”", "\"a\"", "the answer has U+201C, a curly quotation mark"),
        ("YES", "YЕS", "the output has U+0415, a Cyrillic letter"),
        ("a,b", "a，b", "the output has U+FF0C, a full-width character"),
        ("5", "\u{feff}5", "the output has U+FEFF, an invisible character"),
        ("café", "cafe\u{301}", "the output writes an accent as a character of its own"),
    ] {
        compare(answer, output, "").gets("WA").cases("hint", hint);
    }
    compare("5", "Ответ", "").cases("hint", "null");
    compare("да", "нет", "").cases("hint", "null");
}
