//! The client behind `arena upload`.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arena_core::text::printable;
use arena_os::RealPath;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use arena_league::{files, secret};

/// The proof that a site has an upload.
#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// The upload's number on the site.
    pub id: i64,
    /// The file's SHA-256.
    pub hash: String,
    /// When it came, in UTC.
    pub received: String,
}

/// What the site's check made of an upload.
#[derive(Debug, Serialize, Deserialize)]
pub struct Verdict {
    /// `waiting`, `accepted` or `rejected`.
    pub state: String,
    /// Why it was rejected.
    pub reason: Option<String>,
    /// What the build and the check printed.
    pub log: Option<String>,
}

impl Default for Verdict {
    fn default() -> Self {
        Self {
            state: "waiting".to_owned(),
            reason: None,
            log: None,
        }
    }
}

/// A team's way in to a league's site.
pub struct Client {
    agent: Agent,
    site: String,
    authorization: String,
}

impl Client {
    /// `site` is the address of the front page.
    pub fn new(site: &str, token: &str) -> Result<Self> {
        ensure!(
            site.starts_with("http://") || site.starts_with("https://"),
            "write the site's whole address, such as https://{}",
            printable(site)
        );
        let token = token.trim();
        ensure!(
            token.bytes().all(|byte| byte.is_ascii_graphic()),
            "the token holds a space or another stray character"
        );
        #[allow(deprecated, reason = "it only lacks post-quantum key exchange")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        // A university's own authority is among the system's, and in no list that we could carry.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let tls = tls.unversioned_rustls_crypto_provider(ring);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(900)));
        Ok(Self {
            agent: config.build().into(),
            site: site.trim_end_matches('/').to_owned(),
            authorization: format!("Bearer {token}"),
        })
    }

    /// Sends a bot's file, or its folder as a zip.
    pub fn upload(&self, bot: &Path) -> Result<Receipt> {
        let (name, content) =
            pack(bot).with_context(|| format!("cannot read {}", bot.display()))?;
        let (boundary, name) = (secret::new(), printable(&name).replace(['"', '\\'], "_"));
        let head = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
        );
        let tail = format!("\r\n--{boundary}--\r\n");
        let request = self.agent.post(format!("{}/api/uploads", self.site));
        let response = request
            .header("Authorization", &self.authorization)
            .content_type(format!("multipart/form-data; boundary={boundary}"))
            .send([head.as_bytes(), &content, tail.as_bytes()].concat());
        self.read(response)
    }

    /// Asks after an upload, less and less often, until it has been checked.
    pub fn wait_for_verdict(&self, id: i64) -> Result<Verdict> {
        let mut pause = Duration::from_millis(200);
        loop {
            std::thread::sleep(pause);
            let request = self.agent.get(format!("{}/api/uploads/{id}", self.site));
            let response = request.header("Authorization", &self.authorization).call();
            let verdict: Verdict = self.read(response)?;
            if verdict.state != "waiting" {
                return Ok(verdict);
            }
            pause = pause.mul_f64(1.2).min(Duration::from_secs(5));
        }
    }

    fn read<T: DeserializeOwned>(
        &self,
        response: Result<Response<Body>, ureq::Error>,
    ) -> Result<T> {
        #[derive(Deserialize)]
        struct Refused {
            error: String,
        }
        let site = &self.site;
        let mut response = response.with_context(|| format!("cannot reach {site}"))?;
        let (status, text) = (response.status(), response.body_mut().read_to_string());
        let text = text.unwrap_or_default();
        if let Ok(Refused { error }) = serde_json::from_str(&text) {
            bail!("the site refused: {}", printable(&error));
        }
        let answer = serde_json::from_str(&text).ok();
        answer.filter(|_| status.is_success()).with_context(|| {
            format!("{site} answered {status}, and not as a league does; is that its front page?")
        })
    }
}

/// The name and the bytes of the file to send.
fn pack(bot: &Path) -> Result<(String, Vec<u8>)> {
    let path = bot.real_path()?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !path.is_dir() {
        return Ok((name.into(), std::fs::read(&path)?));
    }
    let mut zip = Cursor::new(Vec::new());
    files::zip_folder(&path, "", &mut zip)?;
    Ok((format!("{name}.zip"), zip.into_inner()))
}
