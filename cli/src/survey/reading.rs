//! What only an API server can tell.

use serde::Serialize;
use serde_json::Value as Json;

/// What was read of a cluster, beside the objects that are judged.
#[derive(Debug, Default)]
pub struct ClusterReading {
    /// How messages name the cluster, such as `context prod`.
    pub(crate) name: String,
    /// Classes, their parameters, pools and nodes.
    pub(crate) infrastructure: Vec<Json>,
    /// Kubewarden's policies, and the configurations of webhooks.
    pub(crate) deployment: Vec<Json>,
    /// Every other kind was read, or is not installed.
    pub(crate) unread: Vec<Unread>,
}

/// A kind that could not be listed.
#[derive(Clone, Debug, Serialize)]
pub struct Unread {
    /// `Kind` for the core group, else `group/Kind`.
    pub kind: String,
    /// Why, as a sentence that names the kind.
    pub message: String,
}

impl ClusterReading {
    pub(crate) fn lacks(&self, kind: &str) -> bool {
        self.unread.iter().any(|it| it.kind == kind)
    }

    /// One for each kind that could not be listed.
    pub(crate) fn errors(&self) -> impl Iterator<Item = crate::Error> {
        self.unread.iter().map(|it| crate::Error::of_file(&self.name, &it.message))
    }
}
