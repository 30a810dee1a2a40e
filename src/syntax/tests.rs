use std::path::Path;

use super::{Source, Syntax, TokenKind};

fn read(language: &str, text: &'static str) -> Source<'static> {
    Syntax::named(language).unwrap().read(text.as_bytes())
}

/// The code's tokens with a space between them, and `S` for each piece of a string.
fn spaced(source: &Source<'_>, range: std::ops::Range<usize>) -> String {
    let word = |at| match source.kind(at) {
        Some(TokenKind::String) => "S".into(),
        _ => String::from_utf8_lossy(source.word(at)),
    };
    range.map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn comments_and_strings_are_told_from_code_in_every_language() {
    let cases = [
        ("c", "a /* b */ \"c\\\"//\" '\"' d // e\r\nf", "a S S d f"),
        ("c", "x = \"open\ny; /* open", "x = S y ;"),
        ("cpp", "R\"x(a)\" b)x\" 1'000 u8\"c\" a<<=1e-9+.5", "S 1'000 S a <<= 1e-9 + .5"),
        ("java", "\"\"\"\na\"b\n\"\"\" x>>>=0x1E+2", "S x >>>= 0x1E + 2"),
        ("csharp", r#"@"a\" $"b{c(d):0.0}e" f"#, "S S c ( d ) S f"),
        ("kotlin", "/* /* a */ b */ \"c${d[\"e\"]}f\" 1..n", "S d [ S ] S 1 .. n"),
        ("go", "`a\\`b := 'c'", "S b := S"),
        (
            "rust",
            "&'a x('b', r#\"c\"d\"#, p.0, 1.max(2))",
            "& 'a x ( S , S , p . 0 , 1 . max ( 2 ) )",
        ),
        ("javascript", "a / b; x(/[/'\"]/g, `c${{d}.d}`)", "a / b ; x ( S , S { d } . d S )"),
        ("python", "'''a\n#''' b//2 # c\nf'{{d}}{e(1):#x}' r'\\''", "S b // 2 S e ( 1 ) S S"),
        ("pascal", "a := 'b\\'; { c } (* d *) e[1..2]", "a := S ; e [ 1 .. 2 ]"),
        ("shell", "echo $# \"a $(b c) d\" # e", "echo $ # S b c S"),
    ];
    for (language, text, expected) in cases {
        let source = read(language, text);
        assert_eq!(spaced(&source, 0..source.tokens.len()), expected, "{language}");
    }
}

#[test]
fn a_token_knows_its_kind_its_line_and_whether_it_is_the_preprocessors() {
    let text = b"\xEF\xBB\xBF#define A \\\n 1\n/* x\n */ int b;";
    let tokens = Syntax::named("c").unwrap().tokens(text);
    let seen: Vec<_> = tokens.map(|token| (token.kind, token.line, token.in_directive)).collect();
    let expected = [
        (TokenKind::Directive, 1, true),
        (TokenKind::Name, 1, true),
        (TokenKind::Name, 1, true),
        (TokenKind::Number, 2, true),
        (TokenKind::Comment, 3, false),
        (TokenKind::Keyword, 4, false),
        (TokenKind::Name, 4, false),
        (TokenKind::Operator, 4, false),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn definitions_are_found_with_their_bodies_and_declarations_are_not() {
    let cases: [(&str, &str, &[&str]); 10] = [
        (
            "c",
            "#define N 5\nint f(int);\nstruct p *g(void) { rep(i) { x; } }\nmain() { }",
            &["N: 5", "g: { rep ( i ) { x ; } }", "main: { }"],
        ),
        (
            "cpp",
            "template <class T> struct A { A(): x{1}, y(2) { z; } bool operator<(A o) const { } };",
            &[
                "A: { A ( ) : x { 1 } , y ( 2 ) { z ; } bool operator < ( A o ) const { } }",
                ".A: { z ; }",
                ".operator: { }",
            ],
        ),
        (
            "java",
            "class A { void f() throws B, C { } }",
            &["A: { void f ( ) throws B , C { } }", ".f: { }"],
        ),
        ("csharp", "int F(int a) => a;\nvoid G() { }", &["F: a ;", "G: { }"]),
        (
            "kotlin",
            "class P(val x: Int)\nfun <T> List<T>.f() = 1\nfun main() { }",
            &["P: ", "f: 1", "main: { }"],
        ),
        ("go", "func (p *P) f(a int) (int, int) { x }", &["f: { x }"]),
        ("rust", "fn a();\nfn f<T: Fn(u8)>() -> impl I<Item = u8> { x }", &["f: { x }"]),
        (
            "python",
            "def f(a: int,\nb):\n  if a:\n    x\nclass A:\n  def g(): y\nz",
            &["f: if a : x", "A: def g ( ) : y", ".g: y"],
        ),
        (
            "pascal",
            "procedure a; forward;\nFunction F: integer; procedure g; begin end; Begin x End;",
            &["F: Begin x End"],
        ),
        ("shell", "f() { x; }\nfunction g { y; }", &["f: { x ; }", "g: { y ; }"]),
    ];
    for (language, text, expected) in cases {
        let source = read(language, text);
        let describe = |found: super::Definition| {
            let name = spaced(&source, found.name..found.name + 1);
            format!(
                "{}{name}: {}",
                if found.is_member { "." } else { "" },
                spaced(&source, found.body)
            )
        };
        let found: Vec<String> = source.definitions().into_iter().map(describe).collect();
        assert_eq!(found, expected, "{language}");
    }
}

#[test]
fn a_phrase_is_found_however_it_is_spaced_but_only_in_code() {
    let source =
        read("cpp", "// std::sort\nputs(\"std::sort\");\nstd::sorted;\nstd :: /**/ sort(a);");
    let lines: Vec<u32> = source.find("std::sort").map(|at| source.tokens[at].line).collect();
    assert_eq!(lines, [4]);
    assert_eq!(read("pascal", "GoTo 1").find("goto").count(), 1);
    assert_eq!(source.find(" ").count(), 0);
}

#[test]
fn branches_that_are_plainly_not_compiled_can_be_left_out() {
    let text = "#if 0\na\n#if 1\nb\n#endif\n#else\nc\n#endif\n#ifndef JUDGE\nd\n#elif defined(W)\ne\n\
                #else\nf\n#endif\n#if V > 2\ng\n#else\nh\n#endif\n#define L\n#ifdef L\ni\n#endif";
    let source = read("c", text).compiled(&["JUDGE"]);
    let code = (0..source.tokens.len()).filter(|at| !source.tokens[*at].in_directive);
    assert_eq!(code.flat_map(|at| source.word(at).to_vec()).collect::<Vec<_>>(), b"cfghi");
}

#[test]
fn every_built_in_language_has_a_syntax_under_its_name_and_its_extensions() {
    let languages: toml::Table = toml::from_str(include_str!("../program/languages.toml")).unwrap();
    for (name, keys) in languages.iter().filter(|(name, _)| *name != "checktestdata") {
        let syntax = Syntax::named(name).unwrap_or_else(|| panic!("{name} has no syntax"));
        for extension in
            keys.get("extensions").and_then(toml::Value::as_array).into_iter().flatten()
        {
            let file = format!("a.{}", extension.as_str().unwrap());
            assert_eq!(Syntax::of(None, Path::new(&file)).name, syntax.name, "{file}");
        }
    }
    assert_eq!(Syntax::of(Some("haskell"), Path::new("a.hs")).name, "plain");
}

const LANGUAGES: &str = "c cpp java csharp kotlin go rust javascript python pascal shell plain";

#[test]
fn any_text_gives_tokens_in_order_and_definitions_inside_it() {
    let pieces = "f ( ) { } [ ] \" ' \"\"\" ` \\ / /* */ // # #define #if #else ${ $( $\" f\" R\" r#\" : ; \
                  = => < > . 1 e é def fn fun func function class struct begin end operator async if for range .. long && or + - % 0 , \
                  break min";
    let pieces: Vec<&str> = pieces.split(' ').chain([" ", " ", "\n", "\n ", "\r\n"]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for language in LANGUAGES.split(' ') {
        for _ in 0..400 {
            let gap = if random.bool() { " " } else { "" };
            let words = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]);
            let text = words.collect::<Vec<_>>().join(gap);
            let source = Syntax::named(language).unwrap().read(text.as_bytes()).compiled(&[]);
            let mut end = 0;
            for token in &source.tokens {
                assert!(end <= token.range().start && !token.range().is_empty(), "{text:?}");
                assert_eq!(token.line as usize, text[..token.range().start].split('\n').count());
                end = token.range().end;
            }
            for mutant in source.mutants() {
                assert!(mutant.line as usize <= text.split('\n').count(), "{text:?}");
                mutant.applied_to(text.as_bytes());
            }
            for found in source.definitions() {
                let (all, body) = (found.tokens, found.body);
                assert!(all.contains(&found.name) && found.name < body.start, "{text:?}");
                assert!(body.start <= body.end && all.end <= source.tokens.len(), "{text:?}");
            }
        }
    }
}

#[test]
fn absurd_nesting_needs_no_stack() {
    for language in ["cpp", "python", "javascript"] {
        for piece in ["(", "f(){", "`${", "f\"{", "class A:"] {
            let text = piece.repeat(10_000);
            let source = Syntax::named(language).unwrap().read(text.as_bytes());
            assert!(source.functions().len() <= 1, "{language}: {piece}");
        }
    }
}

/// The line that each mutant changes, as it is afterwards.
fn mutated_lines(language: &str, text: &'static str) -> Vec<String> {
    let line = |mutant: super::mutation::Mutant| {
        let changed = String::from_utf8(mutant.applied_to(text.as_bytes())).unwrap();
        changed.lines().nth(mutant.line as usize - 1).unwrap().trim().to_owned()
    };
    read(language, text).mutants().into_iter().map(line).collect()
}

#[test]
fn mutants_have_the_mutants_that_people_make() {
    let cases = [
        ("c", "for (i = 0; i < n; i++) f(i);", "for (i = 0; i <= n; i++) f(i);"),
        ("c", "for (i = 0; i < n; i++) f(i);", "for (i = 0; i < n - 1; i++) f(i);"),
        ("c", "for (i = 0; i < n; i++) f(i);", "for (i = 1; i < n; i++) f(i);"),
        ("c", "long long x; scanf(\"%lld\", &x);", "int x; scanf(\"%d\", &x);"),
        ("c", "int a[100005];", "int a[10000];"),
        ("c", "int a[100005];", "int a[100000];"),
        ("c", "int best = INT_MIN;", "int best = 0;"),
        ("c", "x = a * 1LL * b % M;", "x = a * 1 * b % M;"),
        ("c", "x = a * b % M;", "x = a * b ;"),
        ("c", "{ if (n == 1) return 0; }", "{ if (0) return 0; }"),
        ("cpp", "{ seen.clear(); }", "{ ; }"),
        ("cpp", "if (a && b) f();", "if (a ) f();"),
        ("java", "{ total = 0; }", "{ ; }"),
        ("java", "long x = in.nextLong();", "int x = in.nextInt();"),
        ("java", "x = Math.min(x, y);", "x = Math.max(x, y);"),
        ("python", "for i in range(1, n + 1):\n  f(i)", "for i in range(1, n ):"),
        ("python", "for i in range(0, n, 2):\n  f(i)", "for i in range(0, n - 1, 2):"),
        ("python", "best = a[0]\n", "best = 0"),
        ("python", "while x:\n  total = 0\n", "pass"),
        ("python", "if a or b:\n  f()", "if False:"),
        ("rust", "for i in 0..=n { f(i) }", "for i in 0..n { f(i) }"),
        ("rust", "for i in 0..n { f(i) }", "for i in 0..n - 1 { f(i) }"),
        ("rust", "let x: i64 = y as i64;", "let x: i32 = y as i32;"),
    ];
    for (language, text, mutant) in cases {
        let all = mutated_lines(language, text);
        assert!(all.iter().any(|line| line == mutant), "no `{mutant}` in {all:#?}");
    }
}

#[test]
fn comments_includes_templates_and_unused_functions_are_not_mutated() {
    let text = "#include <map>\n// a < b\nmap<int, vector<int>> m;\nint unused(int a) { return a < 7; }\n\
                int main() { puts(\"a < b\"); }";
    assert_eq!(mutated_lines("cpp", text), [""; 0]);
}
