use crate::harness::Folder;

fn coins() -> Folder {
    let folder = Folder::new();
    folder.file("p/problem.toml", "task = 'two-steps'").test("p/1", "41\n", "41\n");
    folder
}

#[test]
fn the_second_step_has_only_what_the_first_wrote() {
    let folder = coins();
    let step =
        |first: &str, second: &str| format!("if [ $1 = 0 ]; then {first}; else {second}; fi");
    let judge = |source: String| folder.judge("a.sh", &source, "p");
    judge(step(r#"cat > "$2""#, r#"cat "$2""#)).gets("AC");
    judge(step("cat input.txt > kept", "cat kept; cat input.txt; cat")).gets("WA");
    judge(step("exit 4", "echo 41")).gets("RE").says("step 0: the program exited with code 4");
}

#[test]
fn several_sources_are_one_submission() {
    needs!("cc");
    let folder = coins();
    folder.file(
        "p/problem.toml",
        "task = 'two-steps'\ndriver = ['manager.c']\nparts = ['encoder', 'decoder']",
    );
    folder.file(
        "p/manager.c",
        r#"#include <stdio.h>
int encode(int), decode(int);
int main(int count, char **words) { int x;
  if (*words[1] == '0') { scanf("%d", &x); fprintf(fopen(words[2], "w"), "%d", encode(x)); }
  else { fscanf(fopen(words[2], "r"), "%d", &x); printf("%d\n", decode(x)); } }"#,
    );
    for (author, back) in [("ann", 1), ("bob", 2)] {
        folder.file(format!("class/{author}/encoder.c"), "int encode(int x) { return x + 1; }");
        folder.file(
            format!("class/{author}/Decoder.c"),
            format!("int decode(int x) {{ return x - {back}; }}"),
        );
    }
    folder.run("grade class --problems p").exits(0).gets("AC WA");
}
