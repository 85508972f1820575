//! Every route, and who may use it.

use anyhow::Result;

use crate::reply::Reply;
use crate::request::{Access, Request};
use crate::{api, games, public, sign_in, staff, team, upload};

/// What a route takes besides its address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// It is a `GET`, and changes nothing.
    Nothing,
    Form,
    /// A form with a `file`.
    Bot,
    ClassList,
    Export,
}

pub struct Route {
    pub path: &'static str,
    pub input: Input,
    pub access: Access,
    /// Each team, the staff and the public get only a few slow requests at a time.
    pub is_slow: bool,
    pub handler: Handler,
}

type Handler = fn(&Request) -> Result<Reply>;

const fn get(path: &'static str, access: Access, handler: Handler) -> Route {
    Route {
        path,
        input: Input::Nothing,
        access,
        is_slow: false,
        handler,
    }
}

const fn post(path: &'static str, access: Access, input: Input, handler: Handler) -> Route {
    Route {
        input,
        is_slow: true,
        ..get(path, access, handler)
    }
}

const fn slow(path: &'static str, access: Access, handler: Handler) -> Route {
    post(path, access, Input::Nothing, handler)
}

use Access::{AnyTeam, Public, Staff, ThatTeam, Uploader};
use Input::{Bot, ClassList, Export, Form};

#[rustfmt::skip]
pub static ROUTES: &[Route] = &[
    get("/", Public, public::standings),
    get("/crosstable", Public, public::crosstable),
    slow("/history", Public, public::history),
    slow("/final", Public, public::final_result),
    get("/rules", Public, public::rules),
    get("/check.sh", Public, public::check_script),
    slow("/game.so", Public, public::game_plugin),
    slow("/starter/{file}", Public, public::starter),
    get("/games", Public, games::list),
    slow("/games/{round}/{game}", Public, games::watch),
    get("/static/{file}", Public, public::static_file),
    get("/sign-in", Public, sign_in::form),
    Route { is_slow: false, ..post("/sign-in", Public, Form, sign_in::sign_in) },
    post("/sign-out", Public, Form, sign_in::sign_out),

    get("/api/standings", Public, api::standings),
    post("/api/uploads", AnyTeam, Bot, api::upload),
    get("/api/uploads/{upload}", Uploader, api::verdict),

    slow("/teams/{team}", ThatTeam, team::page),
    slow("/teams/{team}/results.json", ThatTeam, team::gradescope),
    slow("/teams/{team}/logs/{round}", ThatTeam, team::log),
    post("/teams/{team}/uploads", ThatTeam, Bot, team::upload),
    slow("/uploads/{upload}", Uploader, upload::page),
    slow("/uploads/{upload}/file", Uploader, upload::file),
    post("/uploads/{upload}/choose", Uploader, Form, upload::choose),

    post("/uploads/{upload}/withdraw", Staff, Form, upload::withdraw),
    post("/teams/{team}/withdraw", Staff, Form, team::withdraw),
    post("/teams/{team}/extension", Staff, Form, team::extend),
    post("/teams/{team}/token", Staff, Form, staff::replace_token),
    get("/staff", Staff, staff::overview),
    post("/staff/pause", Staff, Form, staff::pause),
    post("/staff/final", Staff, Form, staff::start_final),
    get("/staff/teams", Staff, staff::teams),
    post("/staff/teams", Staff, Form, staff::add_team),
    post("/staff/class-list", Staff, ClassList, staff::add_class),
    post("/staff/import", Staff, Export, staff::import),
    slow("/staff/marks", Staff, staff::marks),
    get("/staff/rounds", Staff, staff::rounds),
    get("/staff/rounds/{round}", Staff, staff::round),
    slow("/staff/csv/{file}", Staff, staff::csv),
];

/// The method and the path of every route of the site.
pub fn routes() -> impl Iterator<Item = (&'static str, &'static str)> {
    ROUTES.iter().map(|route| match route.input {
        Input::Nothing => ("GET", route.path),
        _ => ("POST", route.path),
    })
}
