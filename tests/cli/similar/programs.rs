//! Seeded programs that are each unlike the others, in any language, and disguised copies of them.

/// In the templates, `$f` is a function, `$v` a variable, `$e` an expression and `$b` a body.
pub struct Language {
    pub extension: &'static str,
    comment: &'static str,
    function: &'static str,
    assign: &'static str,
    declare: &'static str,
    /// With the functions for `$b`, and calls of them all for `$e`.
    whole: &'static str,
}

const C: Language = Language {
    extension: "c",
    comment: "//",
    function: "int $f(int $v) {\n$b  return $v;\n}\n",
    assign: "  $v = $e;\n",
    declare: "  int $v = $e;\n",
    whole: "#include <stdio.h>\n$bint main(void) { printf(\"%d\", $e); }\n",
};

pub const PYTHON: Language = Language {
    extension: "py",
    comment: "#",
    function: "def $f($v):\n$b  return $v\n",
    assign: "  $v = $e\n",
    declare: "  $v = $e\n",
    whole: "$bprint($e)\n",
};

pub const LANGUAGES: [Language; 10] = [
    C,
    PYTHON,
    Language {
        extension: "cpp",
        whole: "using namespace std;\n$bint main() { cout << $e; }\n",
        ..C
    },
    Language {
        extension: "java",
        whole: "class A {\n$bpublic static void main(String[] a) { System.out.print($e); }\n}\n",
        ..C
    },
    Language {
        extension: "cs",
        whole: "class A {\n$bstatic void Main() { Console.Write($e); }\n}\n",
        ..C
    },
    Language {
        extension: "rs",
        function: "fn $f(mut $v: i64) -> i64 {\n$b  $v\n}\n",
        declare: "  let $v = $e;\n",
        whole: "$bfn main() { print!(\"{}\", $e); }\n",
        ..C
    },
    Language {
        extension: "js",
        function: "function $f($v) {\n$b  return $v;\n}\n",
        declare: "  let $v = $e\n",
        whole: "$bconsole.log($e);\n",
        ..C
    },
    Language {
        extension: "go",
        comment: "//",
        function: "func $f($v int) int {\n$b  return $v\n}\n",
        declare: "  $v := $e\n",
        whole: "package main\n$bfunc main() { println($e) }\n",
        ..PYTHON
    },
    Language {
        extension: "kt",
        comment: "//",
        function: "fun $f($v: Int): Int {\n$b  return $v\n}\n",
        declare: "  val $v = $e\n",
        whole: "$bfun main() { println($e) }\n",
        ..PYTHON
    },
    Language {
        extension: "pas",
        function: "function $f($v: integer): integer;\nbegin\n$b  $f := $v;\nend;\n",
        assign: "  $v := $e;\n",
        declare: "  $v := $e;\n",
        whole: "$bbegin writeln($e) end.\n",
        ..C
    },
];

impl Language {
    pub fn original(&self, seed: u64) -> String {
        self.program(seed, false)
    }

    /// With other names, constants, comments and order, and with code that is not used.
    pub fn disguised(&self, seed: u64) -> String {
        self.program(seed, true)
    }

    /// A function of an `original`, alone. The same seed and number give the same one.
    pub fn function(&self, seed: u64, number: u64, is_disguised: bool) -> String {
        let mut random = fastrand::Rng::with_seed(100 * seed + number);
        let variable = if is_disguised { "value" } else { "x" };
        let mut body = String::new();
        for line in 0..4 {
            let mut expression = variable.to_owned();
            for _ in 0..5 {
                let operator = ["+", "-", "*", "|", "&", "^"][random.usize(..6)];
                let constant = (random.u32(1..50) + u32::from(is_disguised)).to_string();
                expression = match random.u8(..3) {
                    0 => format!("({expression} {operator} {constant})"),
                    1 => format!("{constant} {operator} {expression}"),
                    _ => format!("{expression} {operator} {variable}"),
                };
            }
            body += &self.assign.replace("$e", &expression);
            if is_disguised {
                body += &format!("\n  {} my own idea\n", self.comment);
                body +=
                    &self.declare.replace("$v", &format!("idle{number}{line}")).replace("$e", "7");
            }
        }
        let text = self.function.replace("$b", &body).replace("$v", variable);
        text.replace("$f", &name(number, is_disguised))
    }

    fn program(&self, seed: u64, is_disguised: bool) -> String {
        let order: &[u64] = if is_disguised { &[2, 8, 0, 9, 1] } else { &[0, 1, 2] };
        let functions: String =
            order.iter().map(|at| self.function(seed, *at, is_disguised)).collect();
        let calls = [0, 1, 2].map(|number| format!("{}(1)", name(number, is_disguised)));
        self.whole.replace("$b", &functions).replace("$e", &calls.join(" + "))
    }
}

fn name(number: u64, is_disguised: bool) -> String {
    format!("{}{number}", if is_disguised { "helper" } else { "f" })
}
