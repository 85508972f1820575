//! The deadline, and the rest of `league.toml`.

use arena_league::refusal::Refusal;
use arena_league::{edit_settings, time};
use askama::Template;
use axum::Form;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{refresh_and_go, who};
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::visit::Visit;

#[derive(Deserialize)]
pub struct Edit {
    text: String,
    /// The hash of the text that was edited.
    edited: String,
}

#[derive(Template)]
#[template(path = "staff/settings.html")]
struct SettingsPage<'a> {
    frame: Frame<'a>,
    edit: Edit,
    /// Why the edit was not saved.
    problem: Option<String>,
}

impl SettingsPage<'_> {
    fn deadline(&self) -> String {
        self.frame.local_time(&self.frame.settings.deadline())
    }

    /// The deadline's zone. With no deadline there is none, so that the staff must say which.
    fn zone(&self) -> String {
        let zone = self.frame.settings.zone();
        self.frame
            .settings
            .deadline()
            .map(|deadline| time::format(deadline, &zone, "%:Q"))
            .unwrap_or_default()
    }
}

pub async fn page(visit: Visit) -> Page {
    blocking(move || {
        visit.league().reload_settings();
        let (text, edited) = edit_settings::read(visit.league())?;
        render(&SettingsPage {
            frame: Frame::new(&visit, "Settings"),
            edit: Edit { text, edited },
            problem: None,
        })
    })
    .await
}

pub async fn save(visit: Visit, Form(edit): Form<Edit>) -> Result<Response> {
    blocking(move || {
        let Err(error) = edit_settings::save(visit.league(), who(&visit), &edit.text, &edit.edited)
        else {
            return Ok(refresh_and_go(&visit, "staff/settings")?.into_response());
        };
        // The page comes back with the edit, so that nothing typed is lost.
        let problem = Some(error.downcast::<Refusal>()?.message);
        Ok(render(&SettingsPage {
            frame: Frame::new(&visit, "Settings"),
            edit,
            problem,
        })?
        .into_response())
    })
    .await
}

#[derive(Deserialize)]
pub struct Deadline {
    time: String,
    zone: String,
}

pub async fn set_deadline(visit: Visit, Form(form): Form<Deadline>) -> Result<Redirect> {
    blocking(move || {
        edit_settings::set_deadline(visit.league(), who(&visit), &form.time, &form.zone)?;
        refresh_and_go(&visit, "staff/settings")
    })
    .await
}
