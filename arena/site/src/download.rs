//! A file for the browser to save.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::thread;

use arena_league::league::UPLOADS;
use axum::body::Body;
use axum::response::{IntoResponse, Response};
use tokio::sync::mpsc;

use crate::visit::Visit;

/// Without this at its start, Excel misreads the accents in a CSV file.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A file's name and content.
pub struct Download(String, Body);

impl Download {
    /// The name loses any character that a header could trip on.
    pub fn new(name: &str, content: impl Into<Body>) -> Self {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.+".contains(c);
        Self(name.replace(|c| !is_plain(c), "_"), content.into())
    }

    /// The file that the league has stored under a hash.
    pub fn of_upload(visit: Visit, name: &str, hash: &str) -> anyhow::Result<Self> {
        let mut file = File::open(visit.league().path(UPLOADS).join(hash))?;
        Ok(Self::streamed(visit, name, move |_, out| {
            Ok(io::copy(&mut file, out).map(drop)?)
        }))
    }

    /// Content of any size, which is sent as it is written. An error breaks the connection, so
    /// that half a file is never taken for the whole.
    pub fn streamed(
        visit: Visit,
        name: &str,
        write: impl FnOnce(&Visit, &mut dyn Write) -> anyhow::Result<()> + Send + 'static,
    ) -> Self {
        let (sender, mut receiver) = mpsc::channel(4);
        // A slow reader holds this thread, so it is not one of the handlers'.
        thread::spawn(move || {
            let mut out = BufWriter::with_capacity(1 << 16, ChunkSender(sender.clone()));
            if let Err(error) = write(&visit, &mut out).and_then(|()| Ok(out.flush()?)) {
                drop(sender.blocking_send(Err(io::Error::other(error))));
            }
        });
        let chunks = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
        Self::new(name, Body::from_stream(chunks))
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let Self(name, content) = self;
        let kind = match name.rsplit_once('.') {
            Some((_, "csv")) => "text/csv; charset=utf-8",
            Some((_, "png")) => "image/png",
            Some((_, "jpg" | "jpeg")) => "image/jpeg",
            Some((_, "svg")) => "image/svg+xml",
            _ => "application/octet-stream",
        };
        let saved = format!("attachment; filename=\"{name}\"");
        let headers = [("content-type", kind), ("content-disposition", &saved)];
        (headers, content).into_response()
    }
}

struct ChunkSender(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for ChunkSender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.0.blocking_send(Ok(bytes.to_vec()));
        sent.map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
