//! A multipart form whose `file` goes straight to the disk, under limits of size and time.

use std::path::PathBuf;
use std::time::Duration;

use arena_league::league::Scratch;
use arena_league::receive::too_large;
use arena_league::refusal::Refusal;
use arena_league::time;
use axum::RequestExt;
use axum::extract::multipart::{Field, MultipartError};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

use crate::error::{Error, Result, blocking};
use crate::route::FORM_BYTES;
use crate::visit::Visit;

const NAME: &str = "upload";
const FILE_TIME: Duration = Duration::from_secs(900);
/// How long a file may come no further.
const STALL_TIME: Duration = Duration::from_secs(60);
/// How long the rest of a refused request is read for.
pub const DRAIN_TIME: Duration = Duration::from_secs(3);

/// A file that came with a request, and the form's other fields. It is removed with its folder.
pub struct SentFile<T = IgnoredAny> {
    pub name: String,
    /// When its last byte came.
    pub received: i64,
    pub fields: T,
    folder: Scratch,
}

impl<T> SentFile<T> {
    pub fn path(&self) -> PathBuf {
        self.folder.path(NAME)
    }
}

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequest<S> for SentFile<T> {
    type Rejection = Error;

    async fn from_request(mut request: Request, _: &S) -> Result<Self> {
        let visit: Visit = request.extract_parts().await?;
        DefaultBodyLimit::max((visit.limit + FORM_BYTES) as usize).apply(&mut request);
        let mut form: Multipart = request.extract().await.map_err(|_| {
            Refusal::invalid("send the file as multipart/form-data, in the field `file`")
        })?;
        let read = timeout(FILE_TIME, Self::read(&visit, &mut form)).await;
        let sent = read.map_err(too_slow)?;
        let drain = async { while let Ok(Some(_)) = form.next_field().await {} };
        let _ = timeout(DRAIN_TIME, drain).await;
        sent
    }
}

impl<T: DeserializeOwned> SentFile<T> {
    async fn read(visit: &Visit, form: &mut Multipart) -> Result<Self> {
        let app = visit.app.clone();
        let folder = blocking(move || app.site.league.scratch()).await?;
        let (path, limit) = (folder.path(NAME), visit.limit);
        let (mut sent, mut key, mut others) = (None, String::new(), Vec::new());
        while let Some(field) = form.next_field().await.map_err(unreadable(limit))? {
            let name = field.name().unwrap_or_default().to_owned();
            if name == "file" {
                if sent.is_some() {
                    return Err(Refusal::invalid("send one file; put several in a zip").into());
                }
                let file_name = field.file_name().unwrap_or_default().to_owned();
                copy(field, tokio::fs::File::create(&path).await?, limit).await?;
                sent = Some((file_name, time::now()));
                continue;
            }
            let mut text = Vec::new();
            copy(field, &mut text, 1024).await?;
            match String::from_utf8_lossy(&text).into_owned() {
                text if name == "form_key" => key = text,
                text if others.len() < 16 => others.push((name, text)),
                _ => return Err(Refusal::invalid("the form has too many fields").into()),
            }
        }
        visit.ensure_form_key(&key)?;
        let missing = Refusal::invalid("no file was sent in the multipart field `file`");
        let (name, received) = sent.ok_or(missing)?;
        let fields = serde_urlencoded::from_str(&serde_urlencoded::to_string(others)?);
        Ok(Self {
            name,
            received,
            fields: fields.map_err(|error| Refusal::invalid(error.to_string()))?,
            folder,
        })
    }
}

async fn copy(mut field: Field<'_>, mut out: impl AsyncWrite + Unpin, limit: u64) -> Result<()> {
    let mut size = 0;
    loop {
        let chunk = timeout(STALL_TIME, field.chunk()).await.map_err(too_slow)?;
        let Some(chunk) = chunk.map_err(unreadable(limit))? else {
            return Ok(out.flush().await?);
        };
        size += chunk.len() as u64;
        if size > limit {
            return Err(too_large(limit).into());
        }
        out.write_all(&chunk).await?;
    }
}

fn unreadable(limit: u64) -> impl Fn(MultipartError) -> Refusal {
    move |error| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(limit),
        _ => Refusal::invalid(format!("the form cannot be read: {}", error.body_text())),
    }
}

pub fn too_slow<E>(_: E) -> Refusal {
    Refusal::too_slow("the request took too long to arrive; send it again")
}
