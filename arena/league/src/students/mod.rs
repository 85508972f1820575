//! What teams do in the browser.

/// The `[students]` table of the settings.
#[derive(Debug, Default, serde::Deserialize)]
pub struct StudentSettings {}
