//! `truescore lsp`: the language server. It checks scripts, and never runs one or writes a file.

mod answers;
mod client;
mod colours;
mod diagnostics;
mod documents;
mod positions;
mod server;
mod uris;

use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};

use super::Status;
use server::Server;

pub(super) fn serve() -> Status {
    converse(&incoming(), &mut io::BufWriter::new(io::stdout())).unwrap_or(Status::Fault)
}

/// Reads on a thread of its own, so that the server can tell whether more is waiting.
fn incoming() -> Receiver<io::Result<Message>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(message) = Message::read(&mut io::stdin().lock()).transpose() {
            let is_cut_off = message.as_ref().is_err_and(|error| error.kind() != ErrorKind::InvalidData);
            if is_cut_off || sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}

fn converse(incoming: &Receiver<io::Result<Message>>, out: &mut impl Write) -> io::Result<Status> {
    let mut server = Server::default();
    while let Ok(first) = incoming.recv() {
        // Scripts are checked once nothing more is waiting, so a burst of changes costs one check.
        for message in std::iter::once(first).chain(incoming.try_iter()) {
            match message.map(|message| server.receive(message)) {
                Ok(ControlFlow::Continue(reply)) => reply.iter().try_for_each(|reply| reply.write(out))?,
                Ok(ControlFlow::Break(())) => return Ok(server.status()),
                Err(_) => refuse_unreadable(out)?,
            }
        }
        server.news().iter().try_for_each(|news| news.write(out))?;
    }
    Ok(server.status())
}

/// The answer has a null id, which [`Message`] can't hold.
fn refuse_unreadable(out: &mut impl Write) -> io::Result<()> {
    let error = serde_json::json!({"code": ErrorCode::ParseError as i32, "message": "This isn't a JSON-RPC message."});
    let body = serde_json::json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    out.flush()
}
