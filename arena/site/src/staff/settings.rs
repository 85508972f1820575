//! The deadline, and the rest of `league.toml`.

use arena_league::refusal::Refusal;
use arena_league::{edit_settings, time};
use askama::Template;
use axum::Form;
use axum::response::{IntoResponse, Response};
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
    deadline: Deadline,
    /// Why that deadline was not saved.
    deadline_problem: Option<String>,
}

impl<'a> SettingsPage<'a> {
    /// With the settings as they are stored.
    fn new(visit: &'a Visit) -> anyhow::Result<Self> {
        visit.league().reload_settings();
        let (text, edited) = edit_settings::read(visit.league())?;
        let frame = Frame::new(visit, "Settings");
        let (deadline, zone) = (frame.settings.deadline(), frame.settings.zone());
        // With no deadline there is no zone, so that the staff must say which.
        let zone = deadline.map(|deadline| time::format(deadline, &zone, "%:Q"));
        Ok(Self {
            edit: Edit { text, edited },
            problem: None,
            deadline: Deadline {
                time: frame.local_time(&deadline),
                zone: zone.unwrap_or_default(),
            },
            deadline_problem: None,
            frame,
        })
    }
}

pub async fn page(visit: Visit) -> Page {
    blocking(move || render(&SettingsPage::new(&visit)?)).await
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
            edit,
            problem,
            ..SettingsPage::new(&visit)?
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

pub async fn set_deadline(visit: Visit, Form(deadline): Form<Deadline>) -> Result<Response> {
    blocking(move || {
        let Deadline { time, zone } = &deadline;
        let Err(error) = edit_settings::set_deadline(visit.league(), who(&visit), time, zone)
        else {
            return Ok(refresh_and_go(&visit, "staff/settings")?.into_response());
        };
        let deadline_problem = Some(error.downcast::<Refusal>()?.message);
        let page = SettingsPage {
            deadline,
            deadline_problem,
            ..SettingsPage::new(&visit)?
        };
        Ok(render(&page)?.into_response())
    })
    .await
}
