//! Who may see and do what.

use super::site::{FIRST_MOVE, LAST_MOVE, MULTIPART, Site, eventually, multipart};

#[path = "../site/staff_access.rs"]
mod staff_access;

const PUBLIC: [u16; 4] = [200, 200, 200, 200];
const OWN: [u16; 4] = [401, 403, 200, 200];
const SIGNED_IN: [u16; 4] = [401, 200, 200, 200];
const OPENER: [u16; 4] = [401, 404, 200, 404];
const OWN_FORM: [u16; 4] = [401, 403, 303, 303];

/// Each route, with what stands for `{file}` or is sent, and its status for the public, another
/// team, the team that the path names, and the staff.
#[rustfmt::skip]
const ROUTES: &[(&str, &str, &str, [u16; 4])] = &[
    ("GET", "/", "", PUBLIC),
    ("GET", "/crosstable", "", PUBLIC),
    ("GET", "/history", "", PUBLIC),
    ("GET", "/final", "", PUBLIC),
    ("GET", "/rules", "", PUBLIC),
    ("GET", "/projector", "", PUBLIC),
    ("GET", "/projector/game", "", PUBLIC),
    ("GET", "/handouts/{file}", "league.db", [404; 4]),
    ("GET", "/check.sh", "", PUBLIC),
    ("GET", "/game.so", "", [404; 4]),
    ("GET", "/game.py", "", [404; 4]),
    ("GET", "/starter/{file}", "bot.py", PUBLIC),
    ("GET", "/games", "", PUBLIC),
    ("GET", "/games/{round}/{game}", "", PUBLIC),
    ("GET", "/static/{file}", "site.css", PUBLIC),
    ("GET", "/sign-in", "", PUBLIC),
    ("POST", "/sign-in", "token=wrong", [401; 4]),
    ("POST", "/sign-out", "", [303; 4]),
    ("GET", "/api/standings", "", PUBLIC),
    ("GET", "/api/uploads/{upload}", "", OWN),
    ("GET", "/api/trials/{trial}", "", OWN),
    ("GET", "/trials/{trial}/games/{index}", "", OWN),
    ("GET", "/play", "", SIGNED_IN),
    ("GET", "/play/{table}", "", OPENER),
    ("POST", "/play/{table}", "step=0&move=1", OPENER),
    ("POST", "/play", "against=random&seat=1", SIGNED_IN),
    ("GET", "/teams/{team}/draft", "", OWN),
    ("POST", "/teams/{team}/draft", "edits=[]", OWN),
    ("GET", "/teams/{team}/sources", "", OWN),
    ("POST", "/teams/{team}/trials", "against=random", [401, 403, 202, 202]),
    ("POST", "/api/trials", "bot.py", [401, 202, 202, 403]),
    ("POST", "/teams/{team}/hand-in", "", OWN_FORM),
    ("GET", "/teams/{team}", "", OWN),
    ("GET", "/teams/{team}/results.json", "", OWN),
    ("GET", "/teams/{team}/logs/{round}", "", OWN),
    ("GET", "/uploads/{upload}", "", OWN),
    ("GET", "/uploads/{upload}/file", "", OWN),
    ("POST", "/uploads/{upload}/choose", "", OWN_FORM),
    ("POST", "/api/uploads", "bot.py", [401, 202, 202, 403]),
    ("POST", "/teams/{team}/uploads", "bot.py", OWN_FORM),
];

fn routes() -> impl Iterator<Item = &'static (&'static str, &'static str, &'static str, [u16; 4])> {
    ROUTES.iter().chain(staff_access::ROUTES)
}

fn file(name: &str) -> Option<Vec<u8>> {
    match name {
        "bot.py" => Some(LAST_MOVE.into()),
        _ => staff_access::file(name),
    }
}

#[test]
fn the_table_has_every_route() {
    let mut listed: Vec<_> = routes().map(|route| (route.0, route.1)).collect();
    let mut served: Vec<_> = arena_site::routes().collect();
    listed.sort();
    served.sort();
    assert_eq!(listed, served);
}

#[test]
fn every_route_admits_only_whom_it_should_and_leaks_nothing() {
    let mut site = Site::new(&["Other"]);
    site.dir
        .write("class.csv", "team,name\nSecret-team,Secret-student\n");
    site.add("--from class.csv");
    site.serve();
    let bot = format!("print('Secret-output')  # Secret-code\n{FIRST_MOVE}");
    let upload = site.enter("Secret-team", "Secret-file.py", bot);
    site.settled(1);
    site.dir.arena("league final league").ok();
    let games = site.staff_csv("games.csv");
    let game = games
        .iter()
        .find(|game| game["team_2"] == "Secret-team")
        .unwrap();
    let manifest = site.dir.text(&format!("league/{}/run.json", game["run"]));
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    let folder = site.dir.path("league").display().to_string();

    let (own, team) = (site.token("Secret-team"), site.pseudonym("Secret-team"));
    let table = site.post("/play", own, "against=version-1&seat=1").json()["id"].take();
    let trial = site.post(&format!("/teams/{team}/trials"), own, "").json()["id"].take();
    let state = || site.get(&format!("/api/trials/{trial}"), own).json()["state"].take();
    eventually("the trial", || (state() == "done").then_some(()));

    let tokens = [
        "",
        site.token("Other"),
        site.token("Secret-team"),
        &site.staff,
    ];
    for &(method, route, input, statuses) in routes() {
        let path = route
            .replace("{file}", input)
            .replace("{team}", site.pseudonym("Secret-team"))
            .replace("{upload}", &upload.to_string())
            .replace("{round}", game["run"].trim_start_matches("rounds/"))
            .replace("{game}", &game["game_id"])
            .replace("{trial}", &trial.to_string())
            .replace("{index}", "0")
            .replace("{table}", &format!("{table}?step=0"));
        for (caller, (token, status)) in tokens.into_iter().zip(statuses).enumerate() {
            let answer = match (method, file(input)) {
                ("GET", _) => site.get(&path, token),
                (_, Some(content)) => site.post_file(&path, token, input, &content),
                (_, None) => site.post(&path, token, input),
            };
            let text = &answer.text;
            assert_eq!(answer.status, status, "{method} {path} by {caller}: {text}");
            assert!(
                answer
                    .header("content-security-policy")
                    .contains("default-src 'none'")
            );
            assert!(caller >= 2 || !text.contains("Secret-"), "{path}: {text}");
            assert!(caller == 3 || !text.contains(&folder), "{path}: {text}");
            assert!(!text.contains(manifest["seed"].as_str().unwrap()), "{path}");
            if caller >= 2 && route.contains("/logs/") {
                answer.says("Secret-output");
            }
        }
    }
    // The last route replaced this token.
    site.get("/api/standings", site.token("Secret-team"))
        .is(401);
    let stored = [
        site.dir.bytes("league/league.db"),
        site.dir.bytes("league/league.db-wal"),
    ];
    assert!(!String::from_utf8_lossy(&stored.concat()).contains(&site.staff));
}

#[test]
fn the_standings_name_only_the_teams_that_the_token_may_see() {
    let site = Site::served(&["Red", "Blue"]);
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.enter("Blue", "bot.py", LAST_MOVE);
    eventually("ratings", || (site.standings().len() == 4).then_some(()));
    let seen = |token| {
        let text = site.get("/api/standings", token).is(200).text;
        ["Red", "Blue"].map(|name| text.contains(name))
    };
    assert_eq!(seen(""), [false, false]);
    assert_eq!(seen(site.token("Red")), [true, false]);
    assert_eq!(seen(&site.staff), [true, true]);
}

#[test]
fn a_session_takes_no_form_from_another_site_and_ends_with_its_token() {
    let site = Site::served(&["Red"]);
    let sign_in = |headers: &[(&str, &str)]| {
        let form = format!("token={}", site.staff);
        site.send("POST", "/sign-in", headers, form.as_bytes())
    };
    sign_in(&[("sec-fetch-site", "cross-site")]).is(403);
    sign_in(&[("origin", "null")]).is(403);
    let behind_tls = sign_in(&[("x-forwarded-proto", "https")]);
    assert!(behind_tls.header("set-cookie").contains("; Secure"));
    let answer = sign_in(&[("origin", &site.url)]).is(303);
    let (cookie, attributes) = answer.header("set-cookie").split_once("; ").unwrap();
    assert!(
        attributes.contains("HttpOnly; SameSite=Lax") && !attributes.contains("Secure"),
        "{attributes}"
    );
    assert!(!cookie.contains(&site.staff));

    let cookie = ("cookie", cookie);
    let page = || site.send("GET", "/staff", &[cookie], b"");
    let text = page().is(200).text;
    let key = &text.split_once("name=\"form_key\" value=\"").unwrap().1[..64];
    for &(_, route, input, _) in routes().filter(|route| route.0 == "POST") {
        let path = route
            .replace("{team}", site.pseudonym("Red"))
            .replace("{upload}", "1");
        let answer = match file(input) {
            Some(content) => site.send(
                "POST",
                &path,
                &[cookie, MULTIPART],
                &multipart(input, &content),
            ),
            None => site.send(
                "POST",
                &format!("{path}?form_key={key}"),
                &[cookie],
                input.as_bytes(),
            ),
        };
        assert_eq!(answer.status, 403, "{path}: {}", answer.text);
    }
    let pause = |from: (&str, &str)| {
        let form = format!("paused=true&form_key={key}");
        site.send("POST", "/staff/pause", &[cookie, from], form.as_bytes())
    };
    pause(("sec-fetch-site", "same-site")).is(403);
    pause(("origin", "https://elsewhere.invalid")).is(403);
    page().says("Pause the games");
    pause(("sec-fetch-site", "same-origin")).is(303);
    page().says("Resume the games");

    let new = site.dir.arena("league token league --staff --json").json();
    page().is(401);
    site.get("/staff", &site.staff).is(401);
    site.get("/staff", new["token"].as_str().unwrap()).is(200);
}
