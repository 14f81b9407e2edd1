//! An open repository: where its index is, which tree a revision has, and the bytes of an object.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode, Stage};
use gix::index::{File, State};
use gix::objs::{CommitRefIter, Kind};
use gix::sec::Trust;
use gix::{ObjectId, ThreadSafeRepository};
use thread_local::ThreadLocal;

use super::filters::FilterCommands;
use super::{ask_git, config};
use crate::source::real_path;
use crate::tree::{MAX_FILE_BYTES, ReadError};

/// gix refuses an object that needs more memory. A file that is stored as a change needs room for its base too.
const MAX_UNPACKED_BYTES: u64 = 4 * MAX_FILE_BYTES;

pub struct Repository {
    /// The top of the work tree; absolute.
    pub root: PathBuf,
    shared: ThreadSafeRepository,
    /// Each keeps the objects that it last unpacked, of which the next is often a small change.
    handles: ThreadLocal<gix::Repository>,
    /// The directory in which the `git` program would work on this repository, if that is known.
    cwd: Option<PathBuf>,
    attributes_outside: OnceLock<[Vec<u8>; 2]>,
    pub(super) filter_commands: OnceLock<FilterCommands>,
}

/// Another owner's repository gets few slots for packs by default, and cannot be read once it has more.
fn adjust_options(options: gix::open::Options, dir: &Path, by_owner: Trust) -> gix::open::Options {
    let overrides = ["core.useReplaceRefs=false".into(), format!("gitoxide.objects.allocLimit={MAX_UNPACKED_BYTES}")];
    let options = options.object_store_slots(Default::default()).config_overrides(overrides);
    config::without_user_lookups(options, dir, by_owner)
}

impl Repository {
    fn new(root: &Path, shared: ThreadSafeRepository, cwd: Option<&Path>) -> Arc<Self> {
        Arc::new(Self {
            root: root.into(),
            shared,
            handles: ThreadLocal::new(),
            cwd: cwd.map(Into::into),
            attributes_outside: OnceLock::new(),
            filter_commands: OnceLock::new(),
        })
    }

    /// The repository that git would use in `cwd`, under the variables that it sets for a hook.
    pub fn current(cwd: &Path) -> Result<Arc<Self>> {
        let options = |options, by_owner| adjust_options(options, cwd, by_owner);
        let shared = ThreadSafeRepository::discover_with_environment_overrides_opts(cwd, Default::default(), options)
            .map_err(|error| anyhow::anyhow!("cannot open a git repository here: {error}"))?;
        let root = real_path(shared.work_dir().unwrap_or(cwd)).context("cannot find the work tree")?;
        // The root is written as the current directory is, which may be through a link or a mapped drive.
        let root = cwd.ancestors().find(|top| real_path(top).is_ok_and(|top| top == root)).unwrap_or(&root);
        Ok(Self::new(root, shared, Some(cwd)))
    }

    /// The repository whose work tree starts at `root`, whatever the environment says.
    pub fn at(root: &Path) -> Result<Arc<Self>> {
        let by_owner = Trust::from_path_ownership(root)?.min(Trust::from_path_ownership(&root.join(".git"))?);
        let shared = ThreadSafeRepository::open_opts(root, adjust_options(Default::default(), root, by_owner))?;
        Ok(Self::new(root, shared, None))
    }

    pub(super) fn local(&self) -> &gix::Repository {
        self.handles.get_or(|| self.shared.to_thread_local())
    }

    /// The `.git` directory that all its work trees share.
    pub fn common_dir(&self) -> PathBuf {
        self.local().common_dir().into()
    }

    /// Relative to the current directory. We ask git, since it is git that will run the hooks.
    pub fn hooks_dir(&self) -> Result<PathBuf> {
        let answer =
            self.ask_git(&["rev-parse", "--git-path", "hooks"])?.context("git names no directory for hooks")?;
        Ok(answer.trim_end_with(|c| c == '\n').to_path()?.into())
    }

    /// The files of ignore rules that are kept outside the work tree, weakest first.
    pub fn exclude_files(&self) -> Vec<PathBuf> {
        self.user_file("core.excludesFile", "ignore")
            .into_iter()
            .chain([self.common_dir().join("info/exclude")])
            .collect()
    }

    /// The text of the user's attributes, and of those of this clone.
    pub(super) fn attributes_outside(&self) -> &[Vec<u8>; 2] {
        self.attributes_outside.get_or_init(|| {
            let from_clone = self.common_dir().join("info/attributes");
            let files = [self.user_file("core.attributesFile", "attributes"), Some(from_clone)];
            files.map(|file| file.and_then(|file| fs::read(file).ok()).unwrap_or_default())
        })
    }

    /// The file that a `key` of git's config names, or else the one with the `usual_name` beside the user's config.
    fn user_file(&self, key: &'static str, usual_name: &str) -> Option<PathBuf> {
        let chosen = config::path_at(self.local(), key);
        chosen.or_else(|| gix::path::env::xdg_config(usual_name, &mut |name| env::var_os(name)))
    }

    pub(super) fn index(&self) -> Result<State> {
        // Git resolves a relative name from the top of the work tree, wherever a hook has moved to since.
        let named =
            if self.cwd.is_some() { env::var_os("GIT_INDEX_FILE").map(|file| self.root.join(file)) } else { None };
        if let Some(missing) = named.as_ref().filter(|file| !file.exists()) {
            bail!("GIT_INDEX_FILE names {}, which is not there", missing.display());
        }
        let file = named.unwrap_or_else(|| self.shared.git_dir().join("index"));
        // Git does not verify the checksum either, and doing so would double the time.
        match File::at_or_default(&file, self.shared.objects.object_hash(), true, Default::default()) {
            Ok(index) => Ok(index.into_parts().0),
            // Git is not asked after any other failure, because it would list what is left of a damaged index.
            Err(_) if self.cwd.is_some() && !self.is_in_git_dir(&file) => self.index_from_git(),
            Err(error) => Err(error.into()),
        }
    }

    fn is_in_git_dir(&self, file: &Path) -> bool {
        file.parent().and_then(|dir| dir.canonicalize().ok()) == self.shared.git_dir().canonicalize().ok()
    }

    /// Only git can read a split index whose halves are in different directories.
    fn index_from_git(&self) -> Result<State> {
        let listing =
            self.ask_git(&["ls-files", "--stage", "-z", "--full-name", "--", ":/"])?.context("git lists nothing")?;
        let mut index = State::new(self.shared.objects.object_hash());
        for line in listing.split_str("\0").filter(|line| !line.is_empty()) {
            let (mode, id, stage, path) = parse_entry(line).context("git lists it in an unknown form")?;
            index.dangerously_push_entry(Default::default(), id, Flags::from_stage(stage), mode, path.as_bstr());
        }
        Ok(index)
    }

    /// None before the first commit.
    pub(super) fn head_tree(&self) -> Result<Option<ObjectId>> {
        let local = self.local();
        match local.head() {
            Ok(head) if head.is_unborn() => Ok(None),
            _ => local.head_tree_id().map(|id| Some(id.detach())).or_else(|_| self.parse_with_git("HEAD^{tree}")),
        }
    }

    pub(super) fn commit_tree(&self, commit: ObjectId) -> Result<ObjectId> {
        Ok(CommitRefIter::from_bytes(&self.object(Kind::Commit, commit)?, commit.kind()).tree_id()?)
    }

    /// The tree of the commit at which `HEAD` left `revision`.
    pub(super) fn merge_base_tree(&self, revision: &str) -> Result<ObjectId> {
        const ADVICE: &str =
            "If this clone is shallow, fetch its history; in GitHub Actions, check out with `fetch-depth: 0`";
        let local = self.local();
        let by_gix = || {
            let theirs = local.rev_parse_single(revision).ok()?.object().ok()?.peel_to_commit().ok()?.id;
            let base = local.merge_base(local.head_id().ok()?, theirs).ok()??;
            log::debug!("base: commit {base}, because HEAD and the revision `{revision}` part there");
            Some(base.object().ok()?.peel_to_commit().ok()?.tree_id().ok()?.detach())
        };
        if let Some(tree) = by_gix() {
            return Ok(tree);
        }
        let Some(theirs) = self.parse_with_git(&format!("{revision}^{{commit}}"))? else {
            bail!("git knows no commit `{revision}` here. {ADVICE}");
        };
        let Some(base) = self.ask_git(&["merge-base", "HEAD", &theirs.to_string()])? else {
            bail!("HEAD and the revision `{revision}` have no merge base. {ADVICE}");
        };
        log::debug!("base: commit {}, because HEAD and the revision `{revision}` part there", base.trim().as_bstr());
        self.parse_with_git(&format!("{}^{{tree}}", base.trim().as_bstr()))?.context("the merge base has no tree")
    }

    pub(super) fn blob(&self, id: ObjectId) -> Result<Vec<u8>, ReadError> {
        let local = self.local();
        let bytes = match local.find_object(id) {
            Ok(blob) => blob.detach().data,
            Err(_) if local.find_header(id).is_ok_and(|header| header.size() > MAX_FILE_BYTES) => {
                return Err(ReadError::TooLarge);
            }
            Err(_) => self.object(Kind::Blob, id).map_err(|error| ReadError::Failed(format!("{error:#}")))?,
        };
        if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
    }

    /// Only git finds what a partial clone left out, or what is in `GIT_OBJECT_DIRECTORY`.
    pub(super) fn object(&self, kind: Kind, id: ObjectId) -> Result<Vec<u8>> {
        match self.local().find_object(id) {
            Ok(object) => Ok(object.detach().data),
            Err(_) if self.cwd.is_some() => {
                self.ask_git(&["cat-file", &kind.to_string(), &id.to_string()])?.context("git does not have it")
            }
            Err(error) => Err(error.into()),
        }
    }

    /// gix does not read references that are kept in a reftable.
    fn parse_with_git(&self, revision: &str) -> Result<Option<ObjectId>> {
        let answer = self.ask_git(&["rev-parse", "--quiet", "--verify", "--end-of-options", revision])?;
        Ok(answer.map(|hex| ObjectId::from_hex(hex.trim())).transpose()?)
    }

    fn ask_git(&self, args: &[&str]) -> Result<Option<Vec<u8>>> {
        ask_git(self.cwd.as_ref().unwrap_or(&self.root), args)
    }
}

/// `MODE ID STAGE<tab>PATH`.
fn parse_entry(line: &[u8]) -> Option<(Mode, ObjectId, Stage, &[u8])> {
    let (fields, path) = line.split_once_str("\t")?;
    let mut fields = fields.to_str().ok()?.split(' ');
    let mode = Mode::from_bits(u32::from_str_radix(fields.next()?, 8).ok()?)?;
    let id = ObjectId::from_hex(fields.next()?.as_bytes()).ok()?;
    Some((mode, id, if fields.next()? == "0" { Stage::Unconflicted } else { Stage::Ours }, path))
}
