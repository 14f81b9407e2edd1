//! Where the action gets the program from: the release, the cache or a build.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::{env, fs, thread};

use super::FAULT;
use super::job::{Job, assert_reports};
use crate::support::{BAD, BINARY, Output, Sandbox};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const RELEASE: &str = concat!("owner/pilot-lint/releases/download/v", env!("CARGO_PKG_VERSION"));

/// A machine with no pilot-lint. It has a copy of the action, a stand-in for Cargo, and a server with a release.
struct Machine {
    sandbox: Sandbox,
    server_url: String,
}

impl Machine {
    fn new() -> Self {
        let sandbox = Sandbox::with_settings(BAD);
        for origin in ["released", "built"] {
            sandbox
                .write(format!("../home/{origin}/pilot-lint"), format!("#!/bin/sh\necho {origin}\n'{BINARY}' \"$@\""));
        }
        let cargo = "#!/bin/sh\nfor root; do :; done\ntest -f build/main.rs && echo compiled && cp ~/built/* $root/bin";
        sandbox.write("../home/bin/cargo", cargo);
        sandbox.prepare(&format!(
            "cd; chmod +x bin/* built/* released/*; mkdir -p action/src action/hooks action/schemas action/scripts
            (cd '{PROJECT}'; cp -R Cargo.* build LICENSE README.md packaging ~/action; cp -R scripts/action ~/action/scripts)
            echo 'fn main() {{}}' > action/src/main.rs"
        ));
        let machine = Self { server_url: serve(sandbox.home.join("server")), sandbox };
        machine.publish();
        machine
    }

    /// Does what the release workflow does with the built program.
    fn publish(&self) {
        self.sandbox.prepare(&format!(
            "mkdir -p ~/server/{RELEASE}; cd ~/server/{RELEASE}
            ~/action/packaging/archive x86_64-unknown-linux-gnu ~/released/pilot-lint .
            (sha256sum pilot-lint* || shasum -a 256 pilot-lint*) > SHA256SUMS"
        ));
    }

    fn change_release(&self, script: &str) {
        self.sandbox.prepare(&format!("cd ~/server/{RELEASE}; {script}"));
    }

    fn job(&self) -> Job<'_> {
        let inherited = env::var_os("PATH").unwrap();
        let others = env::split_paths(&inherited).filter(|dir| !dir.join("pilot-lint").exists());
        let path = env::join_paths([self.sandbox.home.join("bin")].into_iter().chain(others)).unwrap();
        Job::new(&self.sandbox, "schedule")
            .with("github.action_repository", "owner/pilot-lint")
            .env("PATH", path.to_str().unwrap())
            .env("GITHUB_SERVER_URL", &self.server_url)
            .env("GITHUB_ACTION_PATH", self.sandbox.home.join("action").to_str().unwrap())
    }
}

/// Serves the files of a directory on loopback. Like GitHub, it first redirects each request. Returns its address.
fn serve(dir: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = request[0].split(' ').nth(1).unwrap();
            let (status, body) = match path.strip_prefix("/assets/").map(|file| fs::read(dir.join(file))) {
                None => (format!("302 Found\r\nLocation: /assets{path}"), Vec::new()),
                Some(Ok(body)) => ("200 OK".into(), body),
                Some(Err(_)) => ("404 Not Found".into(), Vec::new()),
            };
            let head = format!("HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len());
            stream.write_all(&[head.into_bytes(), body].concat()).unwrap();
        }
    });
    url
}

/// What the stand-ins said: whether Cargo ran, and which program did.
fn origins(output: &Output) -> Vec<&str> {
    let mut said: Vec<_> =
        output.stdout.lines().filter(|line| ["released", "compiled", "built"].contains(line)).collect();
    said.dedup();
    said
}

#[track_caller]
fn assert_uses(job: &Job, expected: &[&str]) {
    let output = job.run();
    assert_reports(&output, 1, &[FAULT]);
    assert_eq!(origins(&output), expected, "{output:#?}");
}

#[test]
fn the_release_is_used_until_the_source_changes() {
    let machine = Machine::new();
    machine.sandbox.write("../home/action/README.md", "This does not decide the program.");
    assert_uses(&machine.job(), &["released"]);

    for file in ["src/main.rs", "Cargo.lock", "schemas/new.json"] {
        machine.sandbox.write(format!("../home/action/{file}"), "a later commit with the same version");
        assert_uses(&machine.job(), &["compiled", "built"]);
        assert_uses(&machine.job(), &["built"]);
    }
    assert_uses(&machine.job().env("RUNNER_ARCH", "ARM64"), &["compiled", "built"]);
}

#[test]
fn an_archive_that_does_not_match_its_checksum_fails_the_job() {
    for damage in ["for file in *.tar.gz; do echo >> $file; done", ": > SHA256SUMS"] {
        let machine = Machine::new();
        machine.change_release(damage);
        let output = machine.job().run();
        assert_reports(&output, 2, &[]);
        assert!(output.stdout.contains("does not match its checksum") && origins(&output).is_empty(), "{output:?}");
    }
}

#[test]
fn the_program_is_built_if_the_release_is_missing_or_does_not_run() {
    for damage in ["rm *", "rm SHA256SUMS", "rm *.tar.gz"] {
        let machine = Machine::new();
        machine.change_release(damage);
        assert_uses(&machine.job(), &["compiled", "built"]);
    }
    let machine = Machine::new();
    machine.sandbox.write("../home/released/pilot-lint", "#!/missing/loader");
    machine.publish();
    assert_uses(&machine.job(), &["compiled", "built"]);
}

#[test]
fn a_local_copy_of_the_action_is_built_and_a_failed_build_says_what_to_do() {
    let machine = Machine::new();
    machine.sandbox.write("../home/bin/cargo", "#!/bin/sh\nexit 101");
    let output = machine.job().with("github.action_repository", "").run();
    assert!(output.status == 2 && output.stdout.contains("needs Rust"), "{output:?}");
}

#[test]
fn the_source_id_covers_every_file_that_the_program_embeds() {
    let script = format!(
        r#"cd '{PROJECT}'; source packaging/source-id.sh; echo "${{source_inputs[@]}}"
        find src -name '*.rs' ! -path '*/tests*'"#
    );
    let listing = Output::new(&mut Sandbox::dir().command("bash", &["-c", &script]), "").stdout;
    let (inputs, modules) = listing.split_once('\n').unwrap();
    let project = fs::canonicalize(PROJECT).unwrap();
    let mut embedded = Vec::new();
    for module in modules.lines().map(|module| project.join(module)) {
        let text = fs::read_to_string(&module).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for call in ["include_str!(\"", "include_bytes!(\""] {
            let paths = code.split(call).skip(1).map(|rest| rest.split('"').next().unwrap());
            embedded.extend(paths.map(|path| module.with_file_name(path).canonicalize().unwrap()));
        }
    }
    assert!(embedded.contains(&project.join("hooks/pre-commit")), "{embedded:?}");
    for file in embedded {
        assert!(inputs.split(' ').any(|input| file.starts_with(project.join(input))), "{file:?}");
    }
}
