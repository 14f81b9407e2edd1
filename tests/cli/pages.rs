//! Runs the `console` blocks of a Markdown page, in order and from an empty directory, and compares what they print.
//!
//! A command starts with `$ `, and goes on after a trailing `\` or to the end of a `<<'EOF'` text.
//! `BLESS=1 cargo test --test cli pages` writes the real output into the page.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Output, Sandbox};

#[test]
fn governance() {
    check_page("docs/governance.md");
}

#[test]
fn launch() {
    check_page("docs/launch.md");
}

#[test]
fn models_and_mcp() {
    check_page("docs/models-json.md");
    check_page("docs/mcp-json.md");
}

#[test]
fn show() {
    check_page("docs/show.md");
}

#[test]
fn readme() {
    check_page("README.md");
}

#[test]
fn picture() {
    let sandbox = Sandbox::with_settings(include_str!("../../fixtures/sample/.pi/settings.json"));
    let output = sandbox.run(&["--color", "always"]);
    let screen = format!("$ pilot-lint\n{}{}", output.stdout, output.stderr);
    let real = anstyle_svg::Term::new().min_width_px(1020).render_svg(&screen);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/sample.svg");
    if std::env::var_os("BLESS").is_some() {
        return fs::write(path, real).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == real, "the picture is stale; run scripts/screenshot");
}

fn check_page(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let page = fs::read_to_string(&path).unwrap();
    let mut shell = Shell::new();
    let (mut real, mut done) = (String::new(), 0);
    for (event, block) in Parser::new(&page).into_offset_iter() {
        if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) if &*kind == "console") {
            let text = &page[block.clone()];
            let (start, end) = (block.start + text.find('\n').unwrap() + 1, block.start + text.rfind("```").unwrap());
            real += &page[done..start];
            real.extend(commands(&page[start..end]).iter().map(|command| format!("$ {command}{}", shell.run(command))));
            done = end;
        }
    }
    assert!(done > 0, "{name} has no console block");
    real += &page[done..];
    if std::env::var_os("BLESS").is_some() {
        return fs::write(path, real).unwrap();
    }
    assert!(real == page, "{name} is stale:\n{}", similar::TextDiff::from_lines(&page, &real).unified_diff());
}

fn commands(block: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    let is_open = |command: &&mut String| {
        command.ends_with("\\\n") || (command.contains("<<'EOF'") && !command.ends_with("\nEOF\n"))
    };
    for line in block.split_inclusive('\n') {
        match commands.last_mut().filter(is_open) {
            Some(command) => command.push_str(line),
            None => commands.extend(line.strip_prefix("$ ").map(String::from)),
        }
    }
    commands
}

struct Shell {
    sandbox: Sandbox,
    status: i32,
}

impl Shell {
    /// Preflight looks for `node`, which this machine need not have.
    fn new() -> Self {
        let sandbox = Sandbox::dir();
        let node = sandbox.home.join("bin/node");
        sandbox.write(&node, "");
        fs::set_permissions(node, PermissionsExt::from_mode(0o755)).unwrap();
        Self { sandbox, status: 0 }
    }

    /// Both streams, as a terminal shows them. `$?` is that of the command before.
    fn run(&mut self, command: &str) -> String {
        let script = format!("exec 2>&1; PATH=$PATH:$HOME/bin; (exit {})\n{command}", self.status);
        let mut shell = self.sandbox.command("sh", &["-c", &script]);
        // With a fixed date, a commit has the same id in every run.
        shell.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2026-10-01T12:00:00Z")));
        let output = Output::new(&mut shell, "");
        self.status = output.status;
        output.stdout
    }
}
