//! From the protocol's URIs to files.

use std::path::PathBuf;

use lsp_types::Uri;
use serde_json::Value;

/// Some editors leave characters such as `[` unescaped, which [`Uri`] refuses.
pub(super) fn make_strict(params: &mut Value) {
    let escaped = |byte: u8| match byte.is_ascii_graphic() && !b"[]|^{}<>\"`\\".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    match params {
        Value::Array(items) => items.iter_mut().for_each(make_strict),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| match value {
            Value::String(uri) if name == "uri" || name == "rootUri" => {
                *uri = uri.bytes().map(escaped).collect()
            }
            other => make_strict(other),
        }),
        _ => {}
    }
}

/// `None` for a document that is no file, such as an untitled one.
pub(super) fn file(uri: &Uri) -> Option<PathBuf> {
    path(uri, cfg!(windows)).map(PathBuf::from)
}

fn path(uri: &Uri, is_windows: bool) -> Option<String> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = uri.path().as_estr().decode().into_string_lossy();
    let host = uri.authority().map(|host| host.as_str()).filter(|host| !["", "localhost"].contains(host));
    Some(match (host, path.as_bytes()) {
        (Some(host), _) => format!("//{host}{path}"),
        (None, [b'/', _, b':', ..]) if is_windows => path[1..].into(),
        _ => path.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_decoded() {
        let path = |uri: &str, is_windows| path(&uri.parse().unwrap(), is_windows);
        assert_eq!(path("file:///home/%C3%A9t%C3%A9%20%231/a.stat", false).unwrap(), "/home/été #1/a.stat");
        assert_eq!(path("file://localhost/c:/a.stat", false).unwrap(), "/c:/a.stat");
        assert_eq!(path("file:///c%3A/My%20Work/a.stat", true).unwrap(), "c:/My Work/a.stat");
        assert_eq!(path("file:///C:/a.stat", true).unwrap(), "C:/a.stat");
        assert_eq!(path("file://server/share/a.stat", true).unwrap(), "//server/share/a.stat");
        assert_eq!(path("untitled:Untitled-1", true), None);
    }
}
