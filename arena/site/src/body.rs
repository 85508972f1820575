//! Reading a form, under limits of size and time.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail};
use axum::body::BodyDataStream;
use futures_util::StreamExt;
use multer::{Constraints, Multipart, SizeLimit};
use tokio::time::timeout;

use crate::request::{Request, SentFile};
use arena_league::receive::too_large;
use arena_league::refusal::Refusal;
use arena_league::time;

const MAX_FORM_BYTES: u64 = 16 << 10;
const FORM_TIME: Duration = Duration::from_secs(30);
const FILE_TIME: Duration = Duration::from_secs(900);
/// How long a file may come no further.
const STALL_TIME: Duration = Duration::from_secs(60);
const DRAIN_TIME: Duration = Duration::from_secs(3);

fn too_slow<E>(_: E) -> Refusal {
    Refusal::too_slow("the request took too long to arrive; send it again")
}

fn cut_short<E>(_: E) -> Refusal {
    Refusal::invalid("the request was cut short; send it again")
}

pub async fn read_form(request: &mut Request, body: &mut BodyDataStream) -> Result<()> {
    let read = async {
        let mut bytes = Vec::new();
        while let Some(chunk) = body.next().await {
            bytes.extend(chunk.map_err(cut_short)?);
            if bytes.len() as u64 > MAX_FORM_BYTES {
                return Err(Refusal::too_large("the form is too large"));
            }
        }
        Ok(bytes)
    };
    let bytes = timeout(FORM_TIME, read).await.map_err(too_slow)??;
    request.fields = form_urlencoded::parse(&bytes).into_owned().collect();
    Ok(request.ensure_form_key()?)
}

/// Reads a form whose `file` has up to `limit` bytes, which go straight to the disk.
pub async fn read_file(request: &mut Request, body: &mut BodyDataStream, limit: u64) -> Result<()> {
    let length = request.header("content-length");
    let length = length.and_then(|length| length.parse::<u64>().ok());
    if length.is_some_and(|length| length > limit + MAX_FORM_BYTES) {
        bail!(too_large(limit));
    }
    let boundary = multer::parse_boundary(request.header("content-type").unwrap_or_default());
    let boundary = boundary.map_err(|_| {
        Refusal::invalid("send the file as multipart/form-data, in the field `file`")
    })?;
    let sizes = SizeLimit::new().per_field(1024).for_field("file", limit);
    let sizes = Constraints::new().size_limit(sizes.whole_stream(limit + MAX_FORM_BYTES));
    let form = Multipart::with_constraints(body, boundary, sizes);
    request.fields.clear();
    let read = timeout(FILE_TIME, read_fields(request, form, limit)).await;
    read.map_err(too_slow)??;
    Ok(request.ensure_form_key()?)
}

async fn read_fields(request: &mut Request, mut form: Multipart<'_>, limit: u64) -> Result<()> {
    let refusal = |error| match error {
        multer::Error::StreamSizeExceeded { .. } => too_large(limit),
        multer::Error::FieldSizeExceeded { limit: passed, .. } if passed == limit => {
            too_large(limit)
        }
        other => Refusal::invalid(format!("the form cannot be read: {other}")),
    };
    while let Some(mut field) = form.next_field().await.map_err(refusal)? {
        if field.name() == Some("form_key") {
            let key = field.text().await.map_err(refusal)?;
            request.fields.insert("form_key".to_owned(), key);
        } else if field.name() == Some("file") {
            if request.file.is_some() {
                bail!(Refusal::invalid("send one file; put several in a zip"));
            }
            let folder = request.league().scratch()?;
            let path = folder.path("upload");
            let mut file = File::create(&path)?;
            loop {
                let chunk = timeout(STALL_TIME, field.chunk()).await.map_err(too_slow)?;
                match chunk.map_err(refusal)? {
                    Some(chunk) => file.write_all(&chunk)?,
                    None => break,
                }
            }
            request.file = Some(SentFile {
                path,
                name: field.file_name().unwrap_or_default().to_owned(),
                received: time::now(),
                _folder: folder,
            });
        }
    }
    Ok(())
}

/// Reads what is left of a refused request, for a while. Many clients listen only once they have
/// sent it all, and would see a broken connection instead of the cause.
pub async fn drain(body: &mut BodyDataStream) {
    let read = async { while let Some(Ok(_)) = body.next().await {} };
    let _ = timeout(DRAIN_TIME, read).await;
}
