//! The staff's forms.

use super::site::{FIRST_MOVE, Site};

/// Sends a form that gives out tokens, and gives the first of them.
fn token_from(site: &Site, path: &str, form: &str) -> String {
    let answer = site.post(path, &site.staff, form).is(303);
    let page = format!(
        "/staff/{}",
        answer.header("location").split_once("staff/").unwrap().1
    );
    let text = site.get(&page, &site.staff).is(200).text;
    text.split_once("<code>").unwrap().1[..40].to_owned()
}

#[test]
fn a_form_that_is_sent_twice_shows_the_same_tokens() {
    let site = Site::served(&["Red"]);
    let replace = format!("/teams/{}/token", site.pseudonym("Red"));
    for (path, form) in [
        ("/staff/teams", "once=a&name=Blue"),
        (&replace, "once=b"),
        ("/staff/tokens", "once=c&confirm=true"),
    ] {
        let token = token_from(&site, path, form);
        assert_eq!(token_from(&site, path, form), token);
        site.get("/api/standings", &token).is(200);
    }
    site.get("/api/standings", site.token("Red")).is(401);
    site.dir
        .arena("league token league --all")
        .ok()
        .prints("team,token,pseudonym,members,emails\nBlue,");
}

#[test]
fn the_log_names_the_account_that_made_each_change() {
    let site = Site::served(&["Red"]);
    let token = token_from(&site, "/staff/accounts", "name=Assistant");
    let withdraw = format!("/teams/{}/withdraw", site.pseudonym("Red"));
    site.post(&withdraw, &token, "withdrawn=true").is(303);
    site.dir
        .arena("league log league")
        .prints("Assistant withdrew Red");
    site.post("/staff/accounts/remove", &site.staff, "name=Assistant")
        .is(303);
    site.get("/staff", &token).is(401);
}

#[test]
fn the_site_sets_the_deadline_but_names_no_file_and_forgets_a_mended_slip() {
    let site = Site::served(&["Red"]);
    site.post(
        "/staff/deadline",
        &site.staff,
        "time=2020-06-30T23:59&zone=",
    )
    .is(200)
    .says("no zone")
    .says("value=\"2020-06-30T23:59\"");
    site.post(
        "/staff/deadline",
        &site.staff,
        "time=2020-06-30T23:59&zone=GMT-3",
    )
    .is(303);
    site.upload("Red", "bot.py", FIRST_MOVE)
        .is(403)
        .says("2020-06-30 23:59:00 -03");
    let settings = site.dir.text("league/league.toml");
    assert!(settings.contains("# What a bot may spend."));

    let save = |from: &str, to: &str| {
        let text: String = settings
            .replacen(from, to, 1)
            .bytes()
            .map(|byte| format!("%{byte:02x}"))
            .collect();
        let edited = arena_league::secret::hash(&settings);
        site.post(
            "/staff/settings",
            &site.staff,
            &format!("edited={edited}&text={text}"),
        )
    };
    let is_refused = |from, to, cause| drop(save(from, to).is(200).says(cause));
    is_refused(
        "game = \"ur\"",
        "game = \"bots/1/bot.so\"",
        "can be set only in the file",
    );
    is_refused(
        "builtin:simple",
        "staff/bot.py",
        "can be set only in the file",
    );
    is_refused("builtin:simple", "builtin:simpel", "were not saved");
    save("per_day = 20", "per_day = 5").is(303);
    is_refused("per_day = 20", "per_day = 6", "someone else has changed");

    site.set("per_day", "perday");
    site.get("/staff/settings", &site.staff).is(200);
    site.get("/staff", &site.staff).says("is not in force");
    site.set("perday", "per_day");
    site.get("/staff/settings", &site.staff).is(200);
    assert!(
        !site
            .get("/staff", &site.staff)
            .text
            .contains("is not in force")
    );
}

#[test]
fn a_final_starts_only_once_it_is_confirmed() {
    let site = Site::served(&["Red"]);
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.post("/staff/final", &site.staff, "").is(303);
    site.get("/staff/final", &site.staff)
        .says("A new final takes about");
}
