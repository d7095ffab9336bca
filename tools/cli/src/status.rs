//! How a command ends.

use std::{fmt::Display, io, path::Path, process::ExitCode};

use crate::output;

/// An exit code. Where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well.
    #[default]
    Passed = 0,
    /// The content or a play is at fault.
    Failed = 1,
    /// The command line is wrong, or a file can't be read or written.
    Unusable = 2,
    /// Ctrl-C cut the work short. Shells give this code to a process that it ends.
    Interrupted = 130,
}

impl Status {
    pub fn passed_if(is_well: bool) -> Self {
        if is_well { Self::Passed } else { Self::Failed }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command, or its work on one file, stopped.
#[derive(Debug)]
pub struct Fault {
    pub status: Status,
    pub message: String,
}

impl Fault {
    pub fn usage(message: impl Display) -> Self {
        Self { status: Status::Unusable, message: message.to_string() }
    }

    pub fn content(message: impl Display) -> Self {
        Self { status: Status::Failed, message: message.to_string() }
    }

    /// `verb` is "read" or "write".
    pub fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let why = match cause.kind() {
            io::ErrorKind::NotFound if verb == "read" => "there is no such file or folder".to_owned(),
            io::ErrorKind::NotFound => "its folder doesn't exist".to_owned(),
            io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
            io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
            _ => cause.to_string(),
        };
        Self::usage(format!("can't {verb} {}: {why}", path.display()))
    }

    /// Prints it to standard error.
    pub fn report(self) -> Status {
        output::error(&self.message);
        self.status
    }
}

impl From<ledger_compiler::Error> for Fault {
    fn from(error: ledger_compiler::Error) -> Self {
        Self::usage(error)
    }
}
