//! Every route, and who may use it. The staff's part of the table is in `staff`.

use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Redirect;
use axum::routing::any;

use crate::guard::{add_headers, guard, no_such_page};
use crate::route::Access::{AnyTeam, Public, ThatTeam, Uploader};
use crate::route::{Input, Route, file, form, get};
use crate::visit::App;
use crate::{api, games, public, sign_in, staff, team, upload};

#[rustfmt::skip]
fn table() -> impl Iterator<Item = Route> {
    [
        get("/", Public, public::standings),
        get("/crosstable", Public, public::crosstable),
        get("/history", Public, public::history).slow(true),
        get("/final", Public, public::final_result).slow(true),
        get("/rules", Public, public::rules),
        get("/check.sh", Public, public::check_script),
        get("/game.so", Public, public::game_plugin).slow(true),
        get("/starter/{file}", Public, public::starter).slow(true),
        get("/games", Public, games::list),
        get("/games/{round}/{game}", Public, games::watch).slow(true),
        get("/static/{file}", Public, public::static_file),
        get("/sign-in", Public, sign_in::page),
        form("/sign-in", Public, sign_in::sign_in).slow(false),
        form("/sign-out", Public, sign_in::sign_out),

        get("/api/standings", Public, api::standings),
        file("/api/uploads", AnyTeam, api::upload),
        get("/api/uploads/{upload}", Uploader, api::verdict),

        get("/teams/{team}", ThatTeam, team::page).slow(true),
        get("/teams/{team}/results.json", ThatTeam, team::gradescope).slow(true),
        get("/teams/{team}/logs/{round}", ThatTeam, team::log).slow(true),
        file("/teams/{team}/uploads", ThatTeam, team::upload),
        get("/uploads/{upload}", Uploader, upload::page).slow(true),
        get("/uploads/{upload}/file", Uploader, upload::file).slow(true),
        form("/uploads/{upload}/choose", Uploader, upload::choose),
    ].into_iter().chain(staff::routes())
}

/// The method and the path of every route of the site.
pub fn routes() -> impl Iterator<Item = (&'static str, &'static str)> {
    table().map(|Route(rule, _)| match rule.input {
        Input::Nothing => ("GET", rule.path),
        _ => ("POST", rule.path),
    })
}

pub fn router(app: &Arc<App>) -> Router {
    let guard = |rule| from_fn_with_state((app.clone(), rule), guard);
    let mut router = Router::new();
    for Route(rule, handler) in table() {
        let path = format!("{}{}", app.prefix, rule.path);
        router = router.route(&path, handler.route_layer(guard(rule)));
    }
    if let Some((_, last)) = app.prefix.rsplit_once('/') {
        router = router.route(&app.prefix, any(Redirect::to(&format!("{last}/"))));
    }
    let Route(for_anyone, _) = get("", Public, no_such_page);
    let router = router.fallback(any(no_such_page).layer(guard(for_anyone)));
    router.layer(map_response(add_headers))
}
