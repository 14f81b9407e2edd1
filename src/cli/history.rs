//! `pilot-lint log`: who changed which guard or model, and when.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::project::OutputFormat;
use super::{Console, Outcome};
use crate::escape;
use crate::kind::PROJECT_SETTINGS;
use crate::pi::settings::compare::Direction;
use crate::source::git::Commit;
use crate::tree::to_slash;
use crate::words::counted;
use crate::workspace::{History, LogEntry, Workspace, WorkspaceOptions};

#[derive(clap::Args)]
pub struct LogArgs {
    /// The commits to read, written as for git, such as `v1.0..main` [default: the history of HEAD]
    range: Option<String>,

    /// Show only the changes that loosen a guard or raise a cost
    #[arg(long)]
    looser: bool,

    /// How to print the result
    #[arg(long, default_value = "human", help_heading = "Output")]
    format: OutputFormat,
}

pub fn run(args: &LogArgs, console: &Console) -> Result<Outcome> {
    let mut history = Workspace::new(&WorkspaceOptions::default())?.history(args.range.as_deref())?;
    console.hide_secrets_of(&history.quoted);
    if args.looser {
        history.commits.retain_mut(|(_, entries)| {
            entries.retain(|entry| entry.direction == Direction::Looser);
            !entries.is_empty()
        });
    }
    if args.format == OutputFormat::Json {
        let changes = history.commits.iter().flat_map(|(commit, entries)| entries.iter().map(|it| to_json(commit, it)));
        console.print_json(json!({"version": 1, "changes": Vec::from_iter(changes)}))?;
    } else {
        for (commit, entries) in &history.commits {
            console.print(to_text(commit, entries, console))?;
        }
    }
    console.eprint_lines(history.notices.iter().map(|notice| format!("pilot-lint: {notice}")));
    console.eprintln(format!("pilot-lint: {}", total(&history)));
    Ok(Outcome::Passed)
}

fn to_json(commit: &Commit, entry: &LogEntry) -> Json {
    json!({
        "commit": commit.id.to_string(),
        "author": commit.author,
        "date": commit.date,
        "subject": commit.subject,
        "path": to_slash(&entry.path),
        "pointer": entry.pointer,
        "before": entry.before,
        "after": entry.after,
        "direction": entry.direction,
        "message": entry.headline,
        "detail": entry.detail,
    })
}

fn to_text(commit: &Commit, entries: &[LogEntry], console: &Console) -> String {
    let day = commit.date.split('T').next().unwrap_or_default();
    let title = format!("{day}  {}  {}: {}", commit.id.to_hex_with_len(8), commit.author, commit.subject);
    let mut text = format!("{}\n", escape::line(&title));
    for in_file in entries.chunk_by(|a, b| a.path == b.path) {
        let path = to_slash(&in_file[0].path);
        // Most repositories have only this file, and its name would be half of the lines.
        if path != PROJECT_SETTINGS || in_file.len() < entries.len() {
            text += &format!("  {}\n", escape::line(&path));
        }
        text += &console.table(in_file.iter().map(row));
    }
    text + "\n"
}

fn row(entry: &LogEntry) -> [String; 2] {
    let direction = match entry.direction {
        Direction::Looser => "LOOSER",
        Direction::Stricter => "stricter",
        Direction::Different => "changed",
    };
    let detail = entry.detail.as_ref().map(|detail| format!(" ({detail})")).unwrap_or_default();
    [format!("    {direction:8}"), format!("{}{detail}", entry.headline)]
}

fn total(history: &History) -> String {
    let entries = || history.commits.iter().flat_map(|(_, entries)| entries);
    let looser = entries().filter(|entry| entry.direction == Direction::Looser).count();
    match entries().count() {
        0 => "no changes to show".into(),
        all => format!("{} in {}; {looser} looser", counted(all, "change"), counted(history.commits.len(), "commit")),
    }
}
