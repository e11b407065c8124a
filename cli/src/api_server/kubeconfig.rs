//! Which cluster to read, by kubectl's rules.

use std::env;
use std::path::{Path, PathBuf};

use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use crate::error::Error;

const FLAG: &str = "--cluster";

/// What kubectl's two options of these names say.
#[derive(Clone, Debug, Default)]
pub struct KubeconfigChoice {
    /// Default: the files in `KUBECONFIG`, or else `~/.kube/config`.
    pub kubeconfig: Option<PathBuf>,
    /// Default: the current one.
    pub context: Option<String>,
}

impl KubeconfigChoice {
    /// With the name that messages give the cluster.
    pub(super) async fn load(&self) -> Result<(Config, String), Error> {
        let listed = env::var_os("KUBECONFIG").filter(|list| !list.is_empty());
        let files: Vec<_> = match (&self.kubeconfig, &listed) {
            (Some(file), _) => vec![file.clone()],
            (None, Some(list)) => env::split_paths(list).filter(|file| file.exists()).collect(),
            (None, None) => env::home_dir()
                .map(|it| it.join(".kube/config"))
                .into_iter()
                .filter(|it| it.exists())
                .collect(),
        };
        if files.is_empty() {
            // A kubeconfig that was asked for and is missing must not lead to another cluster.
            let of_pod =
                (listed.is_none() && self.context.is_none()).then(|| Config::incluster().ok()).flatten();
            let lack =
                || Error::of_file(FLAG, "there is no kubeconfig; set KUBECONFIG, or give --kubeconfig");
            return of_pod.map(|config| (config, "this Pod's cluster".to_owned())).ok_or_else(lack);
        }
        let mut merged = Kubeconfig::default();
        for file in &files {
            merged = Kubeconfig::read_from(file)
                .and_then(|it| merged.merge(it))
                .map_err(|it| unreadable(file, it))?;
        }
        let context = self.context_in(&merged)?;
        let name = format!("context {context}");
        let options = KubeConfigOptions { context: Some(context), ..KubeConfigOptions::default() };
        let config =
            Config::from_custom_kubeconfig(merged, &options).await.map_err(|it| Error::of_file(&name, it))?;
        Ok((config, name))
    }

    fn context_in(&self, kubeconfig: &Kubeconfig) -> Result<String, Error> {
        let names: Vec<_> = kubeconfig.contexts.iter().map(|it| it.name.as_str()).collect();
        let wanted =
            [&self.context, &kubeconfig.current_context].into_iter().flatten().find(|it| !it.is_empty());
        let problem = match wanted {
            Some(name) if names.contains(&name.as_str()) => return Ok(name.clone()),
            Some(name) => format!("the kubeconfig has no context `{name}`"),
            None => "the kubeconfig has no current context".to_owned(),
        };
        let choices =
            if names.is_empty() { String::new() } else { format!("; --context takes {}", names.join(", ")) };
        Err(Error::of_file(FLAG, format!("{problem}{choices}")))
    }
}

fn unreadable(file: &Path, error: KubeconfigError) -> Error {
    let message = match error {
        // The parser's message quotes the file, which holds credentials.
        KubeconfigError::Parse(_) => {
            "this is not a valid kubeconfig; `kubectl config view` says why".to_owned()
        }
        KubeconfigError::ReadConfig(cause, _) => cause.to_string(),
        other => other.to_string(),
    };
    Error::of_file(&file.display().to_string(), message)
}
