//! A small stand-in for GitHub's runner. It reads the steps from `action.yml`, and runs their real scripts.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{Output, Sandbox};

const ACTION: &str = include_str!("../../../action.yml");

#[derive(Clone)]
pub struct Job<'a> {
    sandbox: &'a Sandbox,
    /// The values of expressions, such as `inputs.strict`.
    context: BTreeMap<String, String>,
    env: BTreeMap<&'static str, String>,
}

impl<'a> Job<'a> {
    pub fn new(sandbox: &'a Sandbox, event: &str) -> Self {
        Self { sandbox, context: BTreeMap::new(), env: BTreeMap::new() }
            .with("github.event.repository.default_branch", "main")
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR"))
            .env("GITHUB_EVENT_NAME", event)
            .env("GITHUB_REF_PROTECTED", "false")
            .env("RUNNER_OS", "Linux")
            .env("RUNNER_ARCH", "X64")
    }

    pub fn with(mut self, expression: &str, value: &str) -> Self {
        self.context.insert(expression.into(), value.into());
        self
    }

    pub fn env(mut self, variable: &'static str, value: &str) -> Self {
        self.env.insert(variable, value.into());
        self
    }

    /// Runs the steps until one fails. Each run has a new `RUNNER_TEMP`, and those in one sandbox share a cache.
    pub fn run(&self) -> Output {
        let (mut job, temp) = (self.clone(), tempfile::tempdir().unwrap());
        let mut log = Output { status: 0, stdout: String::new(), stderr: String::new() };
        for step in ACTION.split("\n    - ").skip(1) {
            if log.status != 0 || !field(step, "if").is_none_or(|condition| job.holds(condition)) {
                continue;
            }
            if let Some(action) = field(step, "uses") {
                job.use_cache(step, action);
            } else {
                let output = job.run_script(step, temp.path());
                log.status = output.status;
                log.stdout += &output.stdout;
                log.stderr += &output.stderr;
            }
        }
        log
    }

    fn run_script(&mut self, step: &str, temp: &Path) -> Output {
        let script = field(step, "run").unwrap();
        assert!(!script.contains("${{"), "an expression would be pasted into the script");
        let outputs = tempfile::NamedTempFile::new().unwrap();
        let mut command = self.sandbox.command("bash", &["-e", "-o", "pipefail", "-c", script]);
        command.envs(&self.env).env("RUNNER_TEMP", temp).env("GITHUB_OUTPUT", outputs.path());
        if let Some(dir) = field(step, "working-directory") {
            command.current_dir(self.sandbox.root.join(self.evaluate(dir)));
        }
        for (variable, expression) in step.lines().filter_map(|line| line.strip_prefix("        ")?.split_once(": ")) {
            command.env(variable, self.evaluate(expression));
        }
        let output = Output::new(&mut command, "");
        for line in fs::read_to_string(outputs.path()).unwrap().lines() {
            let (name, value) = line.split_once('=').unwrap();
            self.set_output(step, name, value);
        }
        output
    }

    fn use_cache(&mut self, step: &str, action: &str) {
        let [key, path] = ["key", "path"].map(|name| self.evaluate(field(step, name).unwrap()));
        let saved = self.sandbox.home.join(key);
        match action.split_once('@').unwrap().0 {
            "actions/cache/save" => _ = fs::copy(path, saved).unwrap(),
            "actions/cache/restore" => self.set_output(step, "cache-hit", &fs::copy(saved, path).is_ok().to_string()),
            other => panic!("the tests have no stand-in for {other}"),
        }
    }

    fn set_output(&mut self, step: &str, name: &str, value: &str) {
        self.context.insert(format!("steps.{}.outputs.{name}", field(step, "id").unwrap()), value.into());
    }

    fn holds(&self, condition: &str) -> bool {
        condition.split(" && ").all(|test| {
            let (expression, text) = test.split_once(" != ").unwrap();
            self.evaluate(expression) != text.trim_matches('\'')
        })
    }

    /// The value of `${{ name }}`: a given value, or the input's default.
    fn evaluate(&self, expression: &str) -> String {
        let name = expression.trim_start_matches("${{ ").trim_end_matches(" }}");
        let default = || {
            let input = ACTION.split_once(&format!("\n  {}:\n", name.strip_prefix("inputs.")?))?.1;
            Some(field(input, "default")?.trim_matches('"').into())
        };
        self.context.get(name).cloned().or_else(default).unwrap_or_default()
    }
}

fn field<'a>(yaml: &'a str, name: &str) -> Option<&'a str> {
    yaml.lines().find_map(|line| line.trim_start().strip_prefix(name)?.strip_prefix(": "))
}

/// Checks the status, and each annotation of a file as `level path`.
#[track_caller]
pub fn assert_reports(output: &Output, status: i32, expected: &[&str]) {
    let annotations = output.stdout.lines().filter_map(|line| {
        let (level, rest) = line.strip_prefix("::")?.split_once(" file=")?;
        Some(format!("{level} {}", rest.split_once(',')?.0))
    });
    let expected = expected.iter().map(|&annotation| annotation.to_owned());
    assert_eq!((output.status, Vec::from_iter(annotations)), (status, Vec::from_iter(expected)), "{output:#?}");
}
