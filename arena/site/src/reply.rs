//! What a handler answers, and the headers that go with every answer.

use std::io::{self, BufWriter, Write};
use std::thread;

use anyhow::Result;
use axum::body::Body;
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, mpsc};

/// No script runs but the site's own files, and nothing loads from another host.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub const TEXT: &str = "text/plain; charset=utf-8";
pub const JSON: &str = "application/json";
pub const BYTES: &str = "application/octet-stream";

type Producer = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + Send>;

enum Content {
    Whole(Vec<u8>),
    Streamed(Producer),
}

pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    content: Content,
}

impl Reply {
    pub fn new(content_type: &str, content: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            headers: vec![("content-type", content_type.to_owned())],
            content: Content::Whole(content.into()),
        }
    }

    /// Content of any size, which is sent as it is written.
    pub fn streamed(
        content_type: &str,
        write: impl FnOnce(&mut dyn Write) -> Result<()> + Send + 'static,
    ) -> Self {
        Self {
            content: Content::Streamed(Box::new(write)),
            ..Self::new(content_type, "")
        }
    }

    pub fn page(template: &impl askama::Template) -> Result<Self> {
        Ok(Self::new("text/html; charset=utf-8", template.render()?))
    }

    pub fn json(value: &impl serde::Serialize) -> Result<Self> {
        Ok(Self::new(JSON, serde_json::to_vec(value)?))
    }

    pub fn redirect(location: String) -> Self {
        Self::new(TEXT, "").status(303).header("location", location)
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &'static str, value: String) -> Self {
        self.headers.push((name, value));
        self
    }

    /// Makes a browser save it under this name, less any character that a header could trip on.
    pub fn saved_as(self, name: &str) -> Self {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let name = name.replace(|c| !is_plain(c), "_");
        let disposition = format!("attachment; filename=\"{name}\"");
        self.header("content-disposition", disposition)
    }

    /// `permit` is held until all of the content has been made.
    pub fn into_response(self, permit: Option<OwnedSemaphorePermit>) -> Response {
        let mut response = Response::new(match self.content {
            Content::Whole(bytes) => bytes.into(),
            Content::Streamed(producer) => stream(producer, permit),
        });
        *response.status_mut() = StatusCode::from_u16(self.status).unwrap_or_default();
        let headers = response.headers_mut();
        for (name, value) in [
            ("content-security-policy", POLICY),
            ("x-content-type-options", "nosniff"),
            ("referrer-policy", "same-origin"),
            ("cache-control", "no-store"),
        ] {
            headers.insert(name, HeaderValue::from_static(value));
        }
        for (name, value) in self.headers {
            if let Ok(value) = HeaderValue::try_from(value) {
                headers.insert(name, value);
            }
        }
        response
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

/// An error breaks the connection, so that half a file is never taken for the whole.
fn stream(producer: Producer, permit: Option<OwnedSemaphorePermit>) -> Body {
    let (sender, mut receiver) = mpsc::channel(4);
    thread::spawn(move || {
        let _permit = permit;
        let mut out = BufWriter::with_capacity(1 << 16, ChunkSender(sender.clone()));
        if let Err(error) = producer(&mut out).and_then(|()| Ok(out.flush()?)) {
            drop(sender.blocking_send(Err(io::Error::other(error))));
        }
    });
    Body::from_stream(futures_util::stream::poll_fn(move |context| {
        receiver.poll_recv(context)
    }))
}
