//! `pilot-lint hook install` and `hook uninstall`.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{Console, Outcome};
use crate::hook::{Hook, HookState};
use crate::source::git::Repository;
use crate::tree;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum HookCommand {
    /// Check the staged settings before each commit and merge; a hook that is already there still runs
    Install,
    /// Remove the hook, and restore the one that was there before
    Uninstall,
}

pub fn run(action: HookCommand, console: &Console) -> Result<Outcome> {
    let cwd = env::current_dir().and_then(|cwd| cwd.canonicalize()).context("cannot find the current directory")?;
    let hooks = Hook::all(&env::current_dir()?)?;
    let shown = |path: &Path| tree::relative_string(&cwd, path);
    match action {
        HookCommand::Install => install(&hooks, shown, console),
        HookCommand::Uninstall => uninstall(&hooks, shown, console),
    }
}

fn install(hooks: &[Hook], shown: impl Fn(&Path) -> String, console: &Console) -> Result<Outcome> {
    // Upgrades come first, because our hooks still run after a hook manager has taken over one of the events.
    let mut outcome = Outcome::Passed;
    for hook in hooks {
        for hook in [hook, &hook.legacy()?] {
            outcome = outcome.max(upgrade(hook, &shown(&hook.path), console)?);
        }
    }
    for hook in hooks {
        let name = shown(&hook.path);
        match hook.state {
            HookState::Managed(manager) => {
                let (owner, file) = (manager.name, manager.file.unwrap_or(&name));
                console.eprintln(format!("{name} belongs to {owner}, so it was not changed. Add this to {file}:"));
                console.print(manager.recipe)?;
                return Ok(Outcome::Failed);
            }
            HookState::Outdated | HookState::Edited { is_outdated: true } => {}
            HookState::Current | HookState::Edited { is_outdated: false } => {
                console.eprintln(format!("{name} is already installed"))
            }
            HookState::Absent | HookState::Foreign => {
                hook.install().with_context(|| format!("cannot install {name}"))?;
                let kept = hook.earlier().map(|earlier| format!("; your own hook runs first, as {}", shown(&earlier)));
                console.eprintln(format!("installed {name}{}", kept.unwrap_or_default()));
            }
        }
    }
    let is_in_node_modules = Repository::current(&env::current_dir()?)?.root.join("node_modules/pilot-lint").exists();
    if which::which("pilot-lint").is_err() && !is_in_node_modules {
        console.eprintln("pilot-lint is neither on PATH nor in node_modules; commits will be refused until it is");
    }
    Ok(outcome)
}

fn upgrade(hook: &Hook, name: &str, console: &Console) -> Result<Outcome> {
    match hook.state {
        HookState::Outdated => {
            hook.install().with_context(|| format!("cannot upgrade {name}"))?;
            console.eprintln(format!("upgraded {name}"));
        }
        HookState::Edited { is_outdated: true } => {
            console.eprintln(format!(
                "{name} is from an older pilot-lint and was edited, so it was not upgraded.\n\
                 Move it to another directory, run `pilot-lint hook install` again, and then add your changes back."
            ));
            return Ok(Outcome::Failed);
        }
        _ => {}
    }
    Ok(Outcome::Passed)
}

fn uninstall(hooks: &[Hook], shown: impl Fn(&Path) -> String, console: &Console) -> Result<Outcome> {
    if let Some(edited) = hooks.iter().find(|hook| matches!(hook.state, HookState::Edited { .. })) {
        bail!("{} was edited after it was installed, so it was not removed; remove it yourself", shown(&edited.path));
    }
    for hook in hooks {
        let name = shown(&hook.path);
        if matches!(hook.state, HookState::Current | HookState::Outdated) {
            let restored = if hook.earlier().is_some() { ", and restored your own hook" } else { "" };
            hook.uninstall().with_context(|| format!("cannot remove {name}"))?;
            console.eprintln(format!("removed {name}{restored}"));
        } else {
            console.eprintln(format!("pilot-lint has no hook at {name}"));
        }
    }
    Ok(Outcome::Passed)
}
