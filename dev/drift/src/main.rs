//! Lists the keys that checkouts of the controllers have and the catalog lacks, and the reverse.

mod checkout;
mod compare;
mod syntax;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::Parser;
use service_annotations_catalog::{Entry, Provider, find, keys, providers};

use checkout::Text;
use compare::Comparison;

/// Lists the keys that checkouts of the controllers have and the catalog lacks, and the reverse
#[derive(Parser)]
struct Arguments {
    /// A directory named as its repository is, or PROVIDER=DIRECTORY, or OWNER/REPOSITORY=DIRECTORY
    #[arg(required = true)]
    checkouts: Vec<String>,
}

struct Checkout {
    /// `owner/name`.
    repository: &'static str,
    texts: Vec<Text>,
}

fn main() -> Result<()> {
    let checkouts = Arguments::parse().checkouts.iter().map(|it| open(it)).collect::<Result<Vec<_>>>()?;
    let mut out = io::stdout().lock();
    for provider in providers() {
        let repositories = repositories(provider);
        let own: Vec<_> = checkouts.iter().filter(|it| repositories.contains(it.repository)).collect();
        if !own.is_empty() {
            report(provider, &own, &mut out)?;
        }
    }
    Ok(())
}

fn open(argument: &str) -> Result<Checkout> {
    let (name, directory) = argument.split_once('=').map_or((None, argument), |(a, b)| (Some(a), b));
    let full_path =
        Path::new(directory).canonicalize().with_context(|| format!("cannot open {directory}"))?;
    let all: BTreeSet<_> = providers().iter().flat_map(repositories).collect();
    let repository = if let Some(name) = name {
        let provider = providers().iter().find(|provider| provider.name == name);
        let named = provider.map(|it| without_commit(it.upstream)).or(all.get(name).copied());
        named.with_context(|| format!("no provider or repository is named {name}"))?
    } else {
        let name = full_path.file_name().unwrap_or_default();
        match all.into_iter().filter(|it| Path::new(it).ends_with(name)).collect::<Vec<_>>()[..] {
            [repository] => repository,
            [] => bail!(
                "no provider comes from a repository named as {directory} is; write PROVIDER={directory}"
            ),
            ref several => {
                bail!("say whether it is {}; write OWNER/REPOSITORY={directory}", several.join(" or "))
            }
        }
    };
    Ok(Checkout { repository, texts: checkout::texts(Path::new(directory))? })
}

fn entries(provider: &'static Provider) -> impl Iterator<Item = (&'static str, &'static Entry)> {
    let all = keys().flat_map(|key| key.entries.iter().map(|entry| (key.name, entry)));
    all.filter(|(_, entry)| entry.provider().name == provider.name)
}

fn repositories(provider: &'static Provider) -> BTreeSet<&'static str> {
    entries(provider)
        .map(|(_, entry)| repository_of(entry))
        .chain([without_commit(provider.upstream)])
        .collect()
}

fn repository_of(entry: &Entry) -> &'static str {
    let source = entry.source().path;
    without_commit(if source.contains('@') { source } else { entry.provider().upstream })
}

fn without_commit(reference: &str) -> &str {
    reference.split_once('@').map_or(reference, |(repository, _)| repository)
}

/// Controllers take these keys from Kubernetes' own libraries.
fn is_shared_with_kubernetes(name: &str, provider: &Provider) -> bool {
    let is_of_kubernetes = |entry: &Entry| entry.provider().name == "kubernetes";
    provider.name != "kubernetes" && find(name).is_some_and(|key| key.entries.iter().any(is_of_kubernetes))
}

fn report(provider: &'static Provider, checkouts: &[&Checkout], out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<_> = entries(provider).map(|(name, _)| name).collect();
    let texts: Vec<_> = checkouts.iter().flat_map(|checkout| &checkout.texts).collect();
    let comparison = Comparison::new(&names, &texts);
    let is_at_hand = |(name, entry): &(&str, &Entry)| {
        !is_shared_with_kubernetes(name, provider)
            && checkouts.iter().any(|checkout| checkout.repository == repository_of(entry))
    };
    let (mut compared, elsewhere): (Vec<_>, Vec<_>) = entries(provider).partition(is_at_hand);
    compared.sort_by_key(|(name, _)| *name);
    let gone: Vec<_> = compared.iter().filter(|(name, _)| !comparison.code_has(name)).collect();
    let lacking = comparison.lacking();

    let (name, both) = (provider.name, compared.len() - gone.len());
    write!(
        out,
        "{name}: {both} in both, {} only upstream, {} only in the catalog",
        lacking.len(),
        gone.len()
    )?;
    if !elsewhere.is_empty() {
        write!(out, ", {} from other sources", elsewhere.len())?;
    }
    writeln!(out)?;
    for (key, text) in lacking {
        writeln!(out, "+ {key}  {}:{}", text.file.display(), text.line)?;
    }
    gone.iter().try_for_each(|(key, entry)| writeln!(out, "- {key}  {}", entry.source().path))
}
