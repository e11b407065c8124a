//! A scratch folder, and the servers that run in it.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{self, Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};

use crate::Program;

/// Dropping the sandbox, or a signal that ends the process, stops its servers and deletes its folder.
pub struct Sandbox {
    folder: TempDir,
    servers: Arc<Servers>,
    pub(crate) runtime: Runtime,
}

#[derive(Default)]
struct Servers(Mutex<Vec<Child>>);

impl Servers {
    fn lock(&self) -> MutexGuard<'_, Vec<Child>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nothing can be started while the returned guard lives.
    fn stop(&self) -> MutexGuard<'_, Vec<Child>> {
        let mut servers = self.lock();
        while let Some(mut server) = servers.pop() {
            let _ = server.kill().and_then(|()| server.wait());
        }
        servers
    }
}

impl Sandbox {
    /// An empty sandbox.
    pub fn new() -> Result<Self> {
        let sandbox = Self {
            folder: TempDir::with_prefix("service-annotations-e2e.")?,
            servers: Arc::default(),
            runtime: Builder::new_multi_thread().enable_all().build()?,
        };
        sandbox.write("no-cluster.kubeconfig", "")?;
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let mut signals = sandbox.runtime.block_on(async { signal(kind) })?;
            let (servers, folder) = (Arc::clone(&sandbox.servers), sandbox.folder.path().to_owned());
            sandbox.runtime.spawn(async move {
                if signals.recv().await.is_some() {
                    let _stopped = servers.stop();
                    let _ = fs::remove_dir_all(folder);
                    process::exit(128 + kind.as_raw_value());
                }
            });
        }
        Ok(sandbox)
    }

    /// A path inside the sandbox.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("a file needs a name")?)?;
        fs::write(&path, content)?;
        Ok(path)
    }

    /// A command that runs in the sandbox, and sees none of the user's clusters, logins or proxies.
    pub fn command(&self, program: Program) -> Result<Command> {
        let mut command = Command::new(program.find()?);
        command
            .current_dir(&self.folder)
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap_or_default())
            .env("HOME", self.folder.path())
            .env("KUBECONFIG", self.path("no-cluster.kubeconfig"));
        Ok(command)
    }

    /// Starts a server and waits until it is `ready`. If it never is, the error has the end of its log.
    pub fn serve(&self, name: &str, command: &mut Command, ready: impl Fn() -> bool) -> Result<()> {
        let log = self.path(&format!("{name}.log"));
        let file = File::create(&log)?;
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
        let index = {
            let mut servers = self.servers.lock();
            servers.push(command.spawn().with_context(|| format!("cannot start {name}"))?);
            servers.len() - 1
        };
        let started = wait_until(&format!("{name} is ready"), || {
            if let Some(status) = self.servers.lock().get_mut(index).context("stopped")?.try_wait()? {
                bail!("{name} ended with {status}");
            }
            Ok(ready())
        });
        started.with_context(|| {
            let text = fs::read_to_string(&log).unwrap_or_default();
            let lines: Vec<_> = text.lines().collect();
            format!(
                "{name} did not start. Its log ends:\n{}",
                lines.rchunks(20).next().unwrap_or_default().join("\n")
            )
        })
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        drop(self.servers.stop());
    }
}

/// Distinct ports on 127.0.0.1 that were free a moment ago.
pub fn free_ports<const N: usize>() -> Result<[u16; N]> {
    let mut ports = [0; N];
    let mut held = Vec::new();
    for port in &mut ports {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        *port = listener.local_addr()?.port();
        held.push(listener);
    }
    Ok(ports)
}

/// Polls until `holds` does. The patience is for a debug build of policy-server on a busy machine.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> Result<bool>) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(240);
    while !holds()? {
        ensure!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(25));
    }
    Ok(())
}
