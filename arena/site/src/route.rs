//! A row of the table of routes.

use arena_league::settings::Settings;
use axum::handler::Handler;
use axum::routing::{self, MethodRouter};

/// The most that a form has, besides its file.
pub const FORM_BYTES: u64 = 16 << 10;

/// Who may use a route.
#[derive(Clone, Copy)]
pub enum Access {
    Public,
    /// Any team, and the staff.
    SignedIn,
    /// A team, acting for itself.
    AnyTeam,
    /// The team that the path's `{team}` names, and the staff.
    ThatTeam,
    /// The team of the path's `{upload}`, and the staff.
    Uploader,
    /// The team of the path's `{trial}`, and the staff.
    Trier,
    Staff,
}

/// What a route takes besides its address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// It is a `GET`, and changes nothing.
    Nothing,
    Form,
    /// A multipart form, which its handler takes as a [`SentFile`](crate::sent_file::SentFile).
    File,
}

/// What the guard holds a route's requests to.
#[derive(Clone, Copy)]
pub struct Rule {
    pub path: &'static str,
    pub access: Access,
    pub input: Input,
    /// The most bytes of the form or the file.
    pub limit: fn(&Settings) -> u64,
    /// Each team, the staff and the public get only a few slow requests at a time.
    pub is_slow: bool,
}

pub struct Route(pub Rule, pub MethodRouter);

pub fn get<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, ()>) -> Route {
    Route::new(path, access, Input::Nothing, routing::get(handler))
}

pub fn form<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, ()>) -> Route {
    Route::new(path, access, Input::Form, routing::post(handler))
}

pub fn file<T: 'static>(path: &'static str, access: Access, handler: impl Handler<T, ()>) -> Route {
    let route = Route::new(path, access, Input::File, routing::post(handler));
    route.up_to(|settings| settings.uploads.size)
}

impl Route {
    fn new(path: &'static str, access: Access, input: Input, handler: MethodRouter) -> Self {
        let rule = Rule {
            path,
            access,
            input,
            limit: |_| FORM_BYTES,
            is_slow: input != Input::Nothing,
        };
        Self(rule, handler)
    }

    pub fn up_to(self, limit: fn(&Settings) -> u64) -> Self {
        Self(Rule { limit, ..self.0 }, self.1)
    }

    /// Unless it is told otherwise, a `POST` is slow and a `GET` is not.
    pub fn slow(self, is_slow: bool) -> Self {
        Self(Rule { is_slow, ..self.0 }, self.1)
    }
}
