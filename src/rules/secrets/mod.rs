//! Credentials that must not be committed.

pub mod credential_tracked;
pub mod secret;

use crate::finding::Finding;

/// Whether one of these rules made the finding.
pub fn is_about_secret(finding: &Finding) -> bool {
    [secret::RULE.id, credential_tracked::RULE.id].contains(&finding.rule)
}
