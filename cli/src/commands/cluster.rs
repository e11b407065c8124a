//! `--cluster`, and the objects that `report` and `init` take for a cluster's.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use service_annotations::{ApiServer, ClusterReading, Inputs, KubeconfigChoice};

use super::console::{Failure, show_line};
use super::options::{Paths, Purpose};

/// Which cluster to read, if any.
#[derive(Args)]
pub struct Connection {
    /// Read the stored objects from the cluster that kubectl would use. Nothing is written to it
    #[arg(long)]
    cluster: bool,
    /// The kubeconfig's context to use [default: the current one]
    #[arg(long, value_name = "NAME", requires = "cluster", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    context: Option<String>,
    /// The kubeconfig to use [default: $KUBECONFIG, or else ~/.kube/config]
    #[arg(long, value_name = "FILE", requires = "cluster", value_hint = ValueHint::FilePath)]
    kubeconfig: Option<PathBuf>,
}

/// A cluster's objects, from its API server or from files.
#[derive(Args)]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present("cluster").conflicts_with_all(Connection::OPTIONS)))]
// For kubectl it would narrow what is read.
#[command(mut_arg("namespace", |namespace| namespace.conflicts_with("cluster")))]
pub struct ClusterObjects {
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    pub files: Paths,
}

impl Connection {
    /// What conflicts with `--cluster` must conflict with all three, or clap would let the other two pass unused.
    pub const OPTIONS: [&str; 3] = ["cluster", "context", "kubeconfig"];

    /// None without `--cluster`.
    pub fn open(&self, quiet: bool) -> Result<Option<ApiServer>, Failure> {
        let choice = KubeconfigChoice { kubeconfig: self.kubeconfig.clone(), context: self.context.clone() };
        let progress = (!quiet && std::io::stderr().is_terminal()).then_some(show_line as fn(&str));
        Ok(self.cluster.then(|| ApiServer::connect(&choice, progress)).transpose()?)
    }
}

/// Whether to read Kubewarden's policies and their webhooks too.
#[derive(Clone, Copy, PartialEq)]
pub enum Deployment {
    Read,
    Skip,
}

impl ClusterObjects {
    /// `others` are the files that other options name, which are left out of folders.
    pub fn read(
        &self,
        others: &[PathBuf],
        deployment: Deployment,
    ) -> Result<(Inputs, Option<ClusterReading>), Failure> {
        let Some(mut server) = self.connection.open(self.files.quiet)? else {
            return Ok((self.files.read(others, Purpose::Survey)?, None));
        };
        if deployment == Deployment::Read {
            server.read_deployment()?;
        }
        let (manifests, reading) = server.read_all()?;
        Ok((Inputs { manifests, today: self.files.today.date(), ..Inputs::default() }, Some(reading)))
    }
}
