//! The pages that are only read: the rules, the live standings and the projector.

use std::fs;

use super::student::{LAPTOP, Student};
use crate::game_plugins::with_games;
use crate::league::site::{FIRST_MOVE, LAST_MOVE, Site, eventually};

/// The text between two others.
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start)
        .expect(start)
        .1
        .split_once(end)
        .unwrap()
        .0
}

#[test]
fn the_rules_of_every_game_explain_each_field_that_a_python_bot_is_given() {
    let fields = "class Bot:\n    def choose(self, turn):
        print(*turn.view, *turn.moves[0])\n        return 0\n";
    for game in games::names() {
        let mut site = Site::of_game(game, &[]);
        site.serve();
        let page = site
            .get("/rules", "")
            .is(200)
            .says("<svg")
            .says("Version 3.")
            .text;
        site.dir.write("fields/bot.py", fields);
        site.dir
            .arena(&format!(
                "run fields/bot.py builtin:random --game {game} --games 2 --seed 1 --out run"
            ))
            .ok();
        let log = fs::read_dir(site.dir.path("run/logs"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap();
        let log = fs::read_to_string(log.path()).unwrap();
        let (example, explained) = (
            between(&page, "id=\"example\"", "</pre>"),
            between(&page, "id=\"fields\"", "</section>"),
        );
        for field in log
            .lines()
            .next()
            .unwrap()
            .split(' ')
            .filter(|field| *field != "text")
        {
            let is_shown = [
                format!("turn.view.{field}<"),
                format!("&#39;{field}&#39;: "),
            ]
            .iter()
            .any(|it| example.contains(it));
            assert!(
                is_shown && explained.contains(&format!("<code>{field}")),
                "{game}: {field}"
            );
        }
    }
}

#[test]
fn the_teacher_adds_text_handouts_and_a_starter() {
    let mut site = Site::new(&["Red"]);
    let text = "\u{feff}# Week 1\r\n\r\nUse *minimax*. <script>alert(1)</script>\r\n";
    site.dir.write("league/rules.md", text);
    site.dir.write("league/handouts/Week 1 #2.pdf", "%PDF");
    site.dir.write("league/handouts/.answers", "42");
    site.dir.write("league/starter/bot.py", LAST_MOVE);
    site.dir.write("league/starter/search.py", "# To do\n");
    site.serve();
    let page = site
        .get("/rules", "")
        .says("<h3>Week 1</h3>")
        .says("<em>minimax</em>. &lt;script&gt;");
    let link = between(&page.text, "<li><a href=\"./handouts", "\"");
    site.get(&format!("/handouts{link}"), "")
        .is(200)
        .says("%PDF");
    for name in [".answers", "..%2Fleague.toml"] {
        site.get(&format!("/handouts/{name}"), "").is(404);
    }
    site.get("/starter/starter.zip", "").is(200);
    let draft = site.get(
        &format!("/teams/{}/draft", site.pseudonym("Red")),
        site.token("Red"),
    );
    assert_eq!(
        draft.json()["files"],
        serde_json::json!({"bot.py": LAST_MOVE, "search.py": "# To do\n"})
    );
}

#[test]
fn every_link_of_the_rules_works_for_a_game_of_the_teachers_own() {
    let games = with_games(&["pig"]);
    // A 1 ends a turn without a choice, so a bot can reach a near goal before the person has had one.
    let game = format!("{} --set goal=200", games.path("pig.so").display());
    let mut site = Site::of_game(&game, &["Red"]);
    site.serve();
    let page = site
        .get("/rules", "")
        .is(200)
        .says("turn.view.pot")
        .says("starter/bot.py");
    for link in page.text.split("href=\"./").skip(1) {
        site.get(
            &format!("/{}", link.split('"').next().unwrap()),
            site.token("Red"),
        )
        .is(200);
    }
    let id = &site
        .post("/play", site.token("Red"), "against=mcts&seat=1")
        .json()["id"];
    site.get(&format!("/play/{id}?step=0"), site.token("Red"))
        .says("\"text\":\"bank\"");
}

#[test]
fn the_teacher_can_keep_the_judge_from_the_teams() {
    let mut site = Site::new(&["Red"]);
    site.set("review = true", "review = false");
    site.serve();
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.settled(1);
    let list = site
        .get(&format!("/games?team={}", site.pseudonym("Red")), "")
        .text;
    let path = format!("/games/{}", between(&list, "<li><a href=\"./games/", "\""));
    let is_judged = |token| site.get(&path, token).is(200).text.contains("\"chances\"");
    assert_eq!(
        [&site.staff, site.token("Red"), ""].map(is_judged),
        [true, false, false]
    );
}

#[test]
fn the_standings_stay_live_after_a_click_and_the_projector_plays_by_itself() {
    let mut site = Site::served(&["Red", "Blue"]);
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.settled(1);
    let mut reader = Student::at(&site.url, LAPTOP);
    let updated = reader.text("#updated");
    reader.get(".ranking a", "focus()");
    reader
        .0
        .eval("getSelection().selectAllChildren(document.querySelector('#live-standings h2'))");
    site.enter("Blue", "bot.py", LAST_MOVE);
    reader.watch(".ranking", site.pseudonym("Blue"));
    assert_ne!(reader.text("#updated"), updated);
    assert_eq!(
        reader
            .0
            .eval("document.activeElement.tagName + getSelection()"),
        "AStandings"
    );

    reader.go_by("[href$=projector]");
    reader.watch("#projected-standings", site.pseudonym("Blue"));
    eventually("a move", || reader.text("#caption").find("rolls"));
    let visible =
        "[...document.querySelectorAll('button, input')].some(it => it.checkVisibility())";
    assert_eq!(reader.0.eval(visible), false);
    reader.assert_sound();
    site.kill();
    reader.watch("#cut-off:not([hidden])", "not up to date");
}
