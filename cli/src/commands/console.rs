//! The two outputs, and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, Stderr, Stdout, Write};
use std::process::ExitCode;

const PROGRESS_COLUMNS: usize = 60;

pub type Failure = Box<dyn std::error::Error>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
}

impl Status {
    pub fn passed_if(passes: bool) -> Self {
        if passes { Self::Passed } else { Self::Failed }
    }
}

/// An output whose failure is kept for the end, so that it cuts no work short.
pub struct Stream<W: Write> {
    writer: BufWriter<W>,
    failure: Option<io::Error>,
}

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.failure = self.failure.take().or_else(|| self.writer.write_all(bytes).err());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.failure = self.failure.take().or_else(|| self.writer.flush().err());
        Ok(())
    }
}

pub struct Console {
    /// The result.
    pub out: Stream<Stdout>,
    /// All that is said about it.
    pub log: Stream<Stderr>,
}

impl Console {
    pub fn new() -> Self {
        Self {
            out: Stream { writer: BufWriter::new(io::stdout()), failure: None },
            log: Stream { writer: BufWriter::new(io::stderr()), failure: None },
        }
    }

    /// Logs each line under a label, such as `note`.
    pub fn say(&mut self, label: &str, message: impl Display) {
        // On a terminal the two outputs are one, and keep their order. Writing to a stream cannot fail.
        let _ = self.out.flush();
        let _ = message.to_string().lines().try_for_each(|line| writeln!(self.log, "{label}: {line}"));
        let _ = self.log.flush();
    }

    pub fn finish(mut self, result: Result<Status, Failure>) -> ExitCode {
        let _ = (self.log.flush(), self.out.flush());
        // A reader that has seen enough, such as `head`, does not change the verdict.
        let lost = self.out.failure.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        let status = lost.map_or(result, |error| Err(format!("cannot write the output: {error}").into()));
        ExitCode::from(status.unwrap_or_else(|failure| {
            self.say("error", failure);
            Status::BadInput
        }) as u8)
    }
}

/// Rewrites one line of a terminal. An empty text wipes it.
pub fn show_line(text: &str) {
    let _ = write!(io::stderr(), "\r{text:PROGRESS_COLUMNS$}\r");
}

pub fn show_progress(done: usize, all: usize) {
    show_line(&if done < all { format!("building kustomizations: {done} of {all}") } else { String::new() });
}
