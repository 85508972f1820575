//! A team's draft, through its routes.

use serde_json::{Value, json};

use crate::league::site::{Answer, FIRST_MOVE, Site, zip};

fn draft_path(site: &Site) -> String {
    format!("/teams/{}/draft", site.pseudonym("Red"))
}

fn draft(site: &Site) -> Value {
    site.get(&draft_path(site), site.token("Red")).json()["files"].take()
}

fn add(site: &Site, name: &str, text: &str) -> Answer {
    let edits = json!([{"name": name, "base": null, "text": text}]).to_string();
    let encoded: String = edits.bytes().map(|byte| format!("%{byte:02x}")).collect();
    site.post(
        &draft_path(site),
        site.token("Red"),
        &format!("edits={encoded}"),
    )
}

#[test]
fn a_draft_begins_as_the_bot_that_plays_and_outlives_the_server() {
    let mut site = Site::served(&["Red"]);
    site.pause();
    let windows = format!("\u{feff}import helper\n{FIRST_MOVE}").replace('\n', "\r\n");
    let files = [("mine/bot.py", windows.as_bytes()), ("mine/helper.py", b"")];
    site.enter("Red", "mine.zip", zip(&files));
    let mut files = json!({"bot.py": format!("import helper\n{FIRST_MOVE}"), "helper.py": ""});
    assert_eq!(draft(&site), files);

    files["notes.txt"] = "é".into();
    assert_eq!(add(&site, "notes.txt", "é").json()["files"], files);
    site.kill();
    site.serve();
    assert_eq!(draft(&site), files);
    let hand_in = format!("/teams/{}/hand-in", site.pseudonym("Red"));
    let receipt = site.post(&hand_in, site.token("Red"), "").is(303);
    let id: i64 = receipt
        .header("location")
        .rsplit('/')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(site.verdict(&id.into())["state"], "accepted");
}

#[test]
fn an_edit_past_a_limit_is_refused_and_changes_nothing() {
    let site = Site::served(&["Red"]);
    let before = draft(&site);
    add(&site, "../bot.py", "").is(400).says("name has letters");
    add(&site, "long.py", &"\n".repeat(5001))
        .is(413)
        .says("over 5000 lines");
    add(&site, "large.py", &"#".repeat(500 << 10))
        .is(413)
        .says("500 kB");
    assert_eq!(draft(&site), before);
}
