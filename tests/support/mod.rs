//! A folder to run the command in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// `math` has the mean 25: 15 in the North and 35 in the South.
pub const SCORES: &str = "school,math,english\nNorth,10,12\nNorth,20,25\nSouth,30,28\nSouth,40,45\n";

pub struct Folder(TempDir);

impl Folder {
    /// With `scores.csv` in it.
    pub fn new() -> Self {
        Self(TempDir::new().unwrap()).with("scores.csv", SCORES)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The folder is also its home, so that no test touches the user's history.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_truescore"));
        command.args(arguments).current_dir(self.0.path()).env("HOME", self.0.path()).env("TERM", "xterm");
        command.env_remove("NO_COLOR").env_remove("XDG_STATE_HOME").env_remove("TRUESCORE_HISTORY");
        command
    }
}
