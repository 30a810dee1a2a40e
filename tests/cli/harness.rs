//! A scratch folder to put files in and run gradebench from.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gradebench");

pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long long a, b; if (scanf("%lld %lld", &a, &b) != 2) return 1; printf("%lld\n", a + b); }"#;
pub const SUM_SH: &str = "read a b; echo $((a + b))";

/// Ends the test, saying so, if a tool is not installed. With `CI` set that is a failure.
macro_rules! needs {
    ($($tool:expr),+) => { if ![$($tool),+].into_iter().all(crate::harness::is_installed) { return; } };
}

pub fn is_installed(tool: &str) -> bool {
    let is_there = which::which(tool).is_ok();
    if !is_there {
        skip(&format!("{tool} is not installed"));
    }
    is_there
}

pub fn skip(why: &str) {
    assert!(std::env::var_os("CI").is_none(), "{why}");
    let line = format!("skipped {}: {why}\n", std::thread::current().name().unwrap_or("a test"));
    // Straight to stderr, since `eprintln!` is captured when a test passes.
    std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
}

pub struct Folder {
    root: tempfile::TempDir,
    cache: tempfile::TempDir,
    pub variables: Vec<(String, String)>,
}

impl Folder {
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("case").tempdir().unwrap();
        fs::create_dir(root.path().join("work")).unwrap();
        fs::create_dir(root.path().join("tmp")).unwrap();
        Self { root, cache: cache_with_shared_builds(), variables: Vec::new() }
    }

    /// A folder with one test, `1 2` to `3`.
    pub fn with_sum() -> Self {
        let folder = Self::new();
        folder.test("tests/1", "1 2\n", "3\n");
        folder
    }

    pub fn with_variable(mut self, name: &str, value: impl AsRef<Path>) -> Self {
        self.variables.push((name.to_owned(), value.as_ref().display().to_string()));
        self
    }

    pub fn with_own_cache(self) -> Self {
        let cache = self.path("../cache");
        self.with_variable("GRADEBENCH_CACHE", cache)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn file(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn script(&self, name: &str, content: &str) -> &Self {
        self.file(name, content).set_mode(name, 0o755)
    }

    pub fn set_mode(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(mode))
            .unwrap();
        self
    }

    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.file(format!("{name}.in"), input).file(format!("{name}.out"), answer)
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file below `name`, with its content.
    pub fn snapshot(&self, name: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let entries =
            walkdir::WalkDir::new(self.path(name)).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| (entry.relative_path().to_owned(), fs::read(entry.path()).unwrap()))
            .collect()
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_through(&[BINARY], line)
    }

    /// `start` ends with the binary, and may begin with a program that wraps it.
    pub fn command_through(&self, start: &[&str], line: &str) -> Command {
        let mut command = Command::new(start[0]);
        command.args(&start[1..]).args(shlex::split(line).unwrap()).current_dir(self.path(""));
        command.env("GRADEBENCH_CACHE", self.cache.path());
        command
            .env("TMPDIR", self.path("../tmp"))
            .env("XDG_CONFIG_HOME", self.path("../settings"))
            .env_remove("NO_COLOR")
            .envs(self.variables.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `gradebench LINE` as typed.
    pub fn text(&self, line: &str) -> Ran {
        Ran::from(self.command(line).output().unwrap())
    }

    /// Runs `gradebench LINE` with the report as JSON.
    pub fn run(&self, line: &str) -> Ran {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        self.text(&format!("{command} --format json {rest}"))
    }

    /// A step on the way, which must succeed.
    #[track_caller]
    pub fn also_run(&self, line: &str) -> &Self {
        self.text(line).exits(0);
        self
    }

    /// Saves `source` as `name` and runs it on the folder's tests.
    pub fn judge(&self, name: &str, source: &str, flags: &str) -> Ran {
        self.file(name, source).run(&format!("run -s '{name}' {flags}"))
    }
}

/// Tests share what compilers made, to be quick. They share no verdict, or they could pass on one
/// that another test, or an earlier build, has left.
fn cache_with_shared_builds() -> tempfile::TempDir {
    let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shared-builds");
    let kinds = ["builds", "headers", "toolchains"];
    kinds.iter().for_each(|kind| fs::create_dir_all(shared.join(kind)).unwrap());
    let cache = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let store = cache.path().join("store-1");
    fs::create_dir(&store).unwrap();
    for name in kinds.into_iter().chain(["lock"]) {
        std::os::unix::fs::symlink(shared.join(name), store.join(name)).unwrap();
    }
    cache
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub json: Value,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        let json: Value = serde_json::from_str(&stdout).unwrap_or_default();
        if json.get("schema").is_some() {
            crate::schema::check(&json).unwrap_or_else(|fault| panic!("{fault}"));
        }
        Self { code: output.status.code(), json, stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    /// The programs' verdicts, with spaces between.
    #[track_caller]
    pub fn gets(&self, verdicts: &str) -> &Self {
        assert_eq!(joined(&self.json["results"], "verdict"), verdicts, "{}", self.all());
        self
    }

    /// A field of each of the first program's cases, with spaces between.
    #[track_caller]
    pub fn cases(&self, field: &str, values: &str) -> &Self {
        assert_eq!(joined(&self.json["results"][0]["cases"], field), values, "{}", self.all());
        self
    }

    /// A field of each result, with spaces between.
    #[track_caller]
    pub fn results(&self, field: &str, values: &str) -> &Self {
        assert_eq!(joined(&self.json["results"], field), values, "{}", self.all());
        self
    }

    /// The codes of the findings, but for those about this machine's confinement.
    #[track_caller]
    pub fn finds(&self, codes: &str) -> &Self {
        let found = joined(&self.json["findings"], "code").replace("weak-confinement", "");
        assert_eq!(found.split_whitespace().collect::<Vec<_>>().join(" "), codes, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.as_read().contains(words), "no `{words}` in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(!self.all().contains(words), "`{words}` is in:\n{}", self.all());
        self
    }

    pub fn figure(&self, field: &str) -> f64 {
        self.json["results"][0]["cases"][0][field].as_f64().unwrap()
    }

    /// With each hint in the JSON after its message, as people read them.
    fn as_read(&self) -> String {
        let between = regex::Regex::new("\",[ \n]*\"hint\": \"").unwrap();
        between.replace_all(&self.all(), "; ").into_owned()
    }

    fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

pub fn joined(list: &Value, field: &str) -> String {
    let text =
        |item: &Value| item[field].as_str().map_or_else(|| item[field].to_string(), str::to_owned);
    list.as_array().into_iter().flatten().map(text).collect::<Vec<_>>().join(" ")
}

/// A C program whose `main` is `body`.
pub fn c(body: &str) -> String {
    let headers = "stdio stdlib string unistd fcntl signal time errno pthread sys/stat sys/mman sys/wait sys/resource \
                   sys/socket sys/un sys/ptrace sys/syscall netinet/in";
    let includes: String =
        headers.split_whitespace().map(|name| format!("#include <{name}.h>\n")).collect();
    let helpers = "void *idle(void *none) { sleep(20); return none; }\n\
                   void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 99999; i++); }\n\
                   void touch(size_t mb) { volatile char *p = malloc(mb << 20); for (size_t i = 0; i < mb << 20; i += 4096) p[i] = 1; }";
    format!("#define _GNU_SOURCE\n{includes}{helpers}\nint main(void) {{ {body} }}\n")
}

#[track_caller]
pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
