//! Every route, and who may use it. The staff's part of the table is in `staff`.

use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Redirect;
use axum::routing::any;

use crate::guard::{add_headers, guard, no_such_page};
use crate::route::Access::{AnyTeam, Public, SignedIn, ThatTeam, Trier, Uploader};
use crate::route::{Input, Route, file, form, get};
use crate::visit::App;
use crate::{api, assets, by_hand, editor, games, public, rules, sign_in, staff, team, upload};

#[rustfmt::skip]
fn table() -> impl Iterator<Item = Route> {
    [
        get("/", Public, public::standings),
        get("/crosstable", Public, public::crosstable),
        get("/history", Public, public::history).slow(true),
        get("/final", Public, public::final_result).slow(true),
        get("/projector", Public, public::projector),
        get("/projector/game", Public, games::any).slow(true),
        get("/rules", Public, rules::page).slow(true),
        get("/handouts/{file}", Public, rules::handout),
        get("/check.sh", Public, rules::check_script),
        get("/game.so", Public, rules::game_file).slow(true),
        get("/game.py", Public, rules::game_file).slow(true),
        get("/starter/{file}", Public, rules::starter).slow(true),
        get("/games", Public, games::list),
        get("/games/{round}/{game}", Public, games::watch).slow(true),
        get("/static/{file}", Public, assets::file),
        get("/sign-in", Public, sign_in::page),
        form("/sign-in", Public, sign_in::sign_in).slow(false),
        form("/sign-out", Public, sign_in::sign_out),

        get("/api/standings", Public, api::standings),
        file("/api/uploads", AnyTeam, api::upload),
        get("/api/uploads/{upload}", Uploader, api::verdict),
        file("/api/trials", AnyTeam, editor::try_file),
        get("/api/trials/{trial}", Trier, editor::trial),

        // A table is found only for the caller who opened it.
        get("/play", SignedIn, by_hand::page),
        form("/play", SignedIn, by_hand::start),
        get("/play/{table}", SignedIn, by_hand::wait),
        form("/play/{table}", SignedIn, by_hand::play).slow(false),

        get("/teams/{team}/draft", ThatTeam, editor::draft).slow(true),
        form("/teams/{team}/draft", ThatTeam, editor::save).up_to(|_| editor::MAX_FORM_BYTES),
        get("/teams/{team}/sources", ThatTeam, editor::sources).slow(true),
        form("/teams/{team}/hand-in", ThatTeam, editor::hand_in),
        form("/teams/{team}/trials", ThatTeam, editor::try_draft),
        get("/trials/{trial}/games/{index}", Trier, editor::trial_game).slow(true),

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
