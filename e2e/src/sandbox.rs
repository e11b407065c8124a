//! A scratch folder, and the servers that run in it.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitStatus, Stdio};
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
struct Servers(Mutex<Vec<Server>>);

struct Server {
    /// The folder of the sandbox that started it.
    home: PathBuf,
    process: Child,
}

impl Servers {
    fn lock(&self) -> MutexGuard<'_, Vec<Server>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn exit_status(&self, id: u32) -> Result<Option<ExitStatus>> {
        let mut servers = self.lock();
        let server = servers.iter_mut().find(|server| server.process.id() == id).context("stopped")?;
        Ok(server.process.try_wait()?)
    }

    /// Stops those in or under a folder. Nothing can be started while the returned guard lives.
    fn stop(&self, folder: &Path) -> MutexGuard<'_, Vec<Server>> {
        let mut servers = self.lock();
        servers.retain_mut(|Server { home, process }| {
            let stays = !home.starts_with(folder);
            if !stays {
                let _ = process.kill().and_then(|()| process.wait());
            }
            stays
        });
        servers
    }
}

impl Sandbox {
    /// An empty sandbox.
    pub fn new() -> Result<Self> {
        let sandbox = Self::at(TempDir::with_prefix("service-annotations-e2e.")?, Arc::default())?;
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let mut signals = sandbox.runtime.block_on(async { signal(kind) })?;
            let (servers, folder) = (Arc::clone(&sandbox.servers), sandbox.folder.path().to_owned());
            sandbox.runtime.spawn(async move {
                if signals.recv().await.is_some() {
                    let _stopped = servers.stop(&folder);
                    let _ = fs::remove_dir_all(folder);
                    process::exit(128 + kind.as_raw_value());
                }
            });
        }
        Ok(sandbox)
    }

    /// An empty sandbox inside this one, for servers that are to stop earlier.
    pub fn inner(&self) -> Result<Self> {
        Self::at(TempDir::with_prefix_in("inner.", &self.folder)?, Arc::clone(&self.servers))
    }

    fn at(folder: TempDir, servers: Arc<Servers>) -> Result<Self> {
        let sandbox = Self { folder, servers, runtime: Builder::new_multi_thread().enable_all().build()? };
        sandbox.write("no-cluster.kubeconfig", "")?;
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
        let id = {
            let mut servers = self.servers.lock();
            let process = command.spawn().with_context(|| format!("cannot start {name}"))?;
            let id = process.id();
            servers.push(Server { home: self.folder.path().to_owned(), process });
            id
        };
        let started = wait_until(&format!("{name} is ready"), || {
            if let Some(status) = self.servers.exit_status(id)? {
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
        drop(self.servers.stop(self.folder.path()));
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
