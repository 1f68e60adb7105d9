//! Where the program keeps what it remembers from one run to the next.

use std::env;
use std::path::PathBuf;

/// The file `name` in the user's state folder, unless `variable` names another, or is empty to ask for none.
pub(super) fn state_file(variable: &str, name: &str) -> Option<PathBuf> {
    if let Some(chosen) = env::var_os(variable) {
        return (!chosen.is_empty()).then(|| chosen.into());
    }
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };
    let state = env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let state = state.or_else(|| Some(env::home_dir().filter(|home| home.is_dir())?.join(".local/state")))?;
    Some(state.join("truescore").join(name))
}
