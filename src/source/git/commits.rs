//! The commits of a range, each with the paths that it changed. The `git` program lists them, since it knows every
//! way to write a range, and compares thousands of trees in a tenth of a second.

use std::io::{Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::{CommitRefIter, Kind};
use rustc_hash::FxHashMap;

use super::program::{git_command, output_of};
use super::snapshot::native_path;
use super::{ChangeKind, Repository, ask_git};

pub struct Commit {
    pub id: ObjectId,
    pub parents: Vec<ObjectId>,
    pub author: String,
    /// When the author made it, as in `2027-01-02T14:30:00+01:00`.
    pub date: String,
    pub subject: String,
    /// For a merge, the paths that differ from any of its parents.
    pub paths: Vec<(PathBuf, ChangeKind)>,
}

impl Repository {
    /// The newest commit comes first, and none comes before its children. Without a range, it is all of `HEAD`.
    pub fn commits(&self, range: Option<&str>) -> Result<Vec<Commit>> {
        if range.is_none() && self.head_tree()?.is_none() {
            return Ok(Vec::new());
        }
        let range = range.unwrap_or("HEAD");
        let format = "--format=%x00%H %P%x00%aN%x00%aI%x00%s%x00";
        let args = ["rev-list", "--date-order", "--encoding=UTF-8", format, "--end-of-options", range, "--"];
        let listing = ask_git(&self.root, &args).with_context(|| format!("cannot list the commits `{range}`"))?;
        let listing = listing.unwrap_or_default();
        let fields: Vec<_> = listing.split_str("\0").map(ByteSlice::to_str_lossy).collect();
        let mut commits = Vec::new();
        for [_header, ids, author, date, subject] in fields.as_chunks().0 {
            let ids = ids.split_whitespace().map(|hex| ObjectId::from_hex(hex.as_bytes()));
            let ids = ids.collect::<Result<Vec<_>, _>>()?;
            let (&id, parents) = ids.split_first().context("git lists a commit without its id")?;
            let [author, date, subject] = [author, date, subject].map(ToString::to_string);
            commits.push(Commit { id, parents: parents.into(), author, date, subject, paths: Vec::new() });
        }
        self.add_paths(&mut commits)?;
        Ok(commits)
    }

    fn add_paths(&self, commits: &mut [Commit]) -> Result<()> {
        let mut input = tempfile::tempfile()?;
        input.write_all(commits.iter().map(|commit| format!("{}\n", commit.id)).collect::<String>().as_bytes())?;
        input.rewind()?;
        let args = ["diff-tree", "--stdin", "-r", "-m", "-z", "--root", "--name-status", "--ignore-submodules=none"];
        let listing = output_of(git_command(&self.root).args(args).stdin(input))?.unwrap_or_default();

        let positions: FxHashMap<_, _> = commits.iter().map(|commit| commit.id).zip(0..).collect();
        let mut fields = listing.split_str("\0").filter(|field| !field.is_empty());
        let mut current: Option<usize> = None;
        while let Some(field) = fields.next() {
            let [status] = field else {
                current = positions.get(&ObjectId::from_hex(field)?).copied();
                continue;
            };
            let (Some(current), Some(path)) = (current, fields.next()) else {
                bail!("git lists the changes in an unknown form");
            };
            let kind = if *status == b'M' { ChangeKind::Edited } else { ChangeKind::Replaced };
            commits[current].paths.push((native_path(path), kind));
        }
        Ok(())
    }

    /// Whether the commit has parents that this shallow clone lacks.
    pub fn is_cut_off(&self, commit: &Commit) -> bool {
        let names_parent =
            |bytes: Vec<u8>| CommitRefIter::from_bytes(&bytes, commit.id.kind()).parent_ids().count() > 0;
        commit.parents.is_empty() && self.object(Kind::Commit, commit.id).is_ok_and(names_parent)
    }

    /// None if the two have no history in common.
    pub fn merge_base(&self, ours: ObjectId, theirs: ObjectId) -> Result<Option<ObjectId>> {
        if let Ok(Some(base)) = self.local().merge_base(ours, theirs) {
            return Ok(Some(base.detach()));
        }
        let answer = ask_git(&self.root, &["merge-base", &ours.to_string(), &theirs.to_string()])?;
        Ok(answer.map(|hex| ObjectId::from_hex(hex.trim())).transpose()?)
    }
}
