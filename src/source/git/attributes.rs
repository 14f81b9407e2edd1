//! What the `.gitattributes` files say about how git stores a file.

use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix_attributes::Search;
use gix_attributes::search::{MetadataCollection, Outcome};

use super::Repository;
use crate::tree::{self, Entry, Tree};

const FILE_NAME: &str = ".gitattributes";

/// The attributes with which git stores other text than the work tree has. Line ends do not matter to any rule.
const NAMES: [&str; 2] = ["filter", "working-tree-encoding"];

#[derive(Default)]
pub struct Attributes {
    pub filter: Option<String>,
    pub has_encoding: bool,
}

impl Attributes {
    /// `tree` supplies the `.gitattributes` files, so a revision is read by the rules of its own time.
    pub fn new(repository: &Repository, tree: &dyn Tree, path: &Path) -> Self {
        // Git reads its own files as they are stored.
        if path.ends_with(FILE_NAME) || path.ends_with(".gitignore") {
            return Self::default();
        }
        let files = files_for(repository, tree, path);
        if !files.iter().any(|(_, text)| NAMES.iter().any(|name| text.contains_str(name))) {
            return Self::default();
        }
        let (mut search, mut collection) = (Search::default(), MetadataCollection::default());
        for (file, text) in files {
            let may_define_macros = file == Path::new(FILE_NAME);
            // Git also passes over what it cannot parse.
            _ = search.add_patterns_buffer(&text, file, Some(Path::new("")), &mut collection, may_define_macros);
        }
        let mut outcome = Outcome::default();
        outcome.initialize_with_selection(&collection, NAMES);
        let path = tree::to_slash(path);
        search.pattern_matching_relative_path(path.as_str().into(), Case::Sensitive, Some(false), &mut outcome);
        let mut values = outcome.iter_selected().map(|found| found.assignment.state.as_bstr().map(ToString::to_string));
        Self { filter: values.next().flatten(), has_encoding: values.next().flatten().is_some() }
    }
}

/// The files that apply to `path`, weakest first. Those outside the work tree count as if they were at its top.
fn files_for(repository: &Repository, tree: &dyn Tree, path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let [from_user, from_clone] = repository.attributes_outside().clone();
    let mut files = vec![(FILE_NAME.into(), from_clone)];
    for file in path.ancestors().skip(1).map(|dir| dir.join(FILE_NAME)) {
        if tree.entry(&file) == Entry::File {
            let text = tree.content(&file).unwrap_or_default();
            files.push((file, text));
        }
    }
    files.push((FILE_NAME.into(), from_user));
    files.reverse();
    files
}
