//! A scratch project with its own home directory, in which pilot-lint and git are run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_pilot-lint");
pub const SETTINGS: &str = ".pi/settings.json";

/// Settings with no finding, and the same with one error that has a safe fix.
pub const GOOD: &str = "{\"theme\": \"dark\"}\n";
pub const BAD: &str = "{\"theme\": \"dark\",}\n";

/// Settings with no finding, in which a colony may cost this much.
pub fn with_cap(dollars: u32) -> String {
    let policy = serde_json::json!({"enabled": true, "hardCapUsd": dollars});
    serde_json::json!({"piStack": {"colonyPilot": {"budgetPolicy": policy}}}).to_string()
}

pub struct Sandbox {
    pub root: PathBuf,
    pub home: PathBuf,
    _top: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A directory that is no repository.
    pub fn dir() -> Self {
        let top = tempfile::tempdir().unwrap();
        // On Windows, a canonical path starts with `\\?\`, which git and sh do not understand.
        let real = if cfg!(windows) { top.path().into() } else { top.path().canonicalize().unwrap() };
        let [root, home] = ["project", "home"].map(|name| real.join(name));
        for dir in [&root, &home] {
            fs::create_dir(dir).unwrap();
        }
        Self { root, home, _top: top }
    }

    pub fn repository() -> Self {
        let sandbox = Self::dir();
        sandbox.git(&["init", "-q", "-b", "main"]);
        sandbox
    }

    pub fn with_settings(text: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::repository();
        sandbox.write(SETTINGS, text);
        sandbox
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// A program in the project directory, cut off from this machine's settings, with pilot-lint on its `PATH`.
    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::iter::once(Path::new(BINARY).parent().unwrap().into()).chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.root).env_clear();
        command
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("HOME", &self.home)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        if cfg!(windows) {
            command.env("USERPROFILE", &self.home).env("SYSTEMROOT", std::env::var_os("SYSTEMROOT").unwrap());
        }
        for who in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{who}_NAME"), "Test").env(format!("GIT_{who}_EMAIL"), "test@example.com");
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Output {
        Output::new(&mut self.command(BINARY, args), input)
    }

    /// Must succeed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> Output {
        let output = Output::new(&mut self.command("git", args), "");
        assert_eq!(output.status, 0, "git {args:?}: {output:#?}");
        output
    }

    pub fn commit_all(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--no-verify", "--allow-empty", "-m", "change"]);
    }

    /// Lines for `sh`, which stops at the first that fails.
    pub fn shell(&self, script: &str) -> Output {
        Output::new(&mut self.command("sh", &["-ec", script]), "")
    }

    /// Like [`Sandbox::shell`], and must succeed.
    #[track_caller]
    pub fn prepare(&self, script: &str) -> Output {
        let output = self.shell(script);
        assert_eq!(output.status, 0, "{script}: {output:#?}");
        output
    }

    /// Each finding as `path rule`.
    #[track_caller]
    pub fn places(&self, args: &[&str]) -> Vec<String> {
        let json = self.run(&[args, &["--format", "json"]].concat()).json();
        let line =
            |finding: &serde_json::Value| ["path", "rule"].map(|field| finding[field].as_str().unwrap()).join(" ");
        json["findings"].as_array().unwrap().iter().map(line).collect()
    }

    /// Each finding as `severity rule pointer`.
    #[track_caller]
    pub fn findings(&self, args: &[&str]) -> Vec<String> {
        self.run(&[args, &["--format", "json"]].concat()).findings()
    }
}

impl Output {
    pub fn new(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A program may well end without reading its input.
        _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Also checks that the headline of each finding fits in a line, so that every test adds its cases to that check.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        let json: serde_json::Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"));
        for finding in json["findings"].as_array().into_iter().flatten() {
            let [level, rule, message] = ["severity", "rule", "message"].map(|field| finding[field].as_str().unwrap());
            let headline = format!("{level}[{rule}]: {message}");
            assert!(textwrap::core::display_width(&headline) <= 100, "this headline is too long: {headline}");
        }
        json
    }

    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let line = |finding: &serde_json::Value| {
            ["severity", "rule", "pointer"].map(|field| finding[field].as_str().unwrap()).join(" ")
        };
        self.json()["findings"].as_array().unwrap().iter().map(|finding| line(finding).trim_end().into()).collect()
    }
}
