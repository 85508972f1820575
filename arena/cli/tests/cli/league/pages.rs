//! The pages, in a real browser.

use serde_json::{Value, json};

use super::site::{FIRST_MOVE, LAST_MOVE, Site, csv_rows, eventually, zip};
use crate::browser::Browser;

/// A name that would run, or be a formula, wherever it did not stay text.
const TRICKY: &str = "=1+1<img src=x onerror=document.title='ran'>";

struct Visitor(Browser);

impl Visitor {
    #[track_caller]
    fn text(&mut self, selector: &str) -> String {
        let text = self.0.eval(&format!(
            "document.querySelector({selector:?})?.innerText ?? ''"
        ));
        text.as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn click(&mut self, selector: &str) {
        let script = format!("document.querySelector({selector:?}).click()");
        self.0.load_by(|browser| drop(browser.eval(&script)));
        self.assert_sound();
    }

    #[track_caller]
    fn follow(&mut self, text: &str) {
        let script =
            format!("[...document.links].find(link => link.innerText == {text:?}).click()");
        self.0.load_by(|browser| drop(browser.eval(&script)));
        self.assert_sound();
    }

    fn attach(&mut self, selector: &str, name: &str, content: impl AsRef<[u8]>) {
        let bytes = content.as_ref();
        self.0.eval(&format!(
            "{{ const picked = new DataTransfer(); picked.items.add(new File([new Uint8Array({bytes:?})], {name:?}));
            document.querySelector({selector:?}).files = picked.files; }}"
        ));
    }

    /// Types into a field, or ticks a box.
    fn fill(&mut self, selector: &str, text: &str) {
        self.0.eval(&format!(
            "{{ const field = document.querySelector({selector:?});
            if (field.type == 'checkbox') field.checked = true; else field.value = {text:?}; }}"
        ));
    }

    /// By the keyboard alone.
    fn sign_in(&mut self, token: &str) {
        self.follow("Sign in");
        eventually("the focus", || {
            (self.0.eval("document.activeElement.name") == "token").then_some(())
        });
        self.0.call("Input.insertText", json!({"text": token}));
        let enter = json!({"type": "keyDown", "key": "Enter", "text": "\r"});
        self.0
            .load_by(|browser| drop(browser.call("Input.dispatchKeyEvent", enter)));
    }

    /// Waits, without reloading, until part of the page holds some text.
    #[track_caller]
    fn watch(&mut self, selector: &str, text: &str) {
        eventually(text, || self.text(selector).find(text));
    }

    /// The page fits the window, has its style, and holds nothing that came from a name.
    #[track_caller]
    fn assert_sound(&mut self) {
        let found = self.0.eval(
            "({ fits: document.documentElement.scrollWidth <= document.documentElement.clientWidth,
                images: document.images.length, margin: getComputedStyle(document.body).margin })",
        );
        let page = self.0.eval("location.href");
        assert_eq!(
            found,
            json!({"fits": true, "images": 0, "margin": "0px"}),
            "{page}"
        );
        let is_request = |event: &&Value| event["method"] == "Network.requestWillBeSent";
        let (requests, mut others): (Vec<_>, Vec<_>) =
            self.0.complaints().into_iter().partition(is_request);
        // Chromium's advice on forms is at this level.
        others.retain(|event| event["params"]["entry"]["level"] != "verbose");
        assert_eq!(others, Vec::<&Value>::new(), "{page}");
        for request in requests {
            let url = request["params"]["request"]["url"].as_str().unwrap();
            assert!(
                // The browser draws a field for a date with an icon of its own.
                url.starts_with("http://127.0.0.1:") && url.contains("/course/ai")
                    || url.starts_with("data:"),
                "{url}"
            );
        }
    }
}

#[test]
fn a_contest_goes_from_the_class_list_to_the_marks_on_a_phone() {
    let mut site = Site::new(&[]);
    let serve = "serve league --listen 127.0.0.1:0 --prefix course/ai/ --json";
    site.serve_with(site.dir.command(serve));
    let mut visitor = Visitor(Browser::start());
    let phone = json!({"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": false});
    visitor.0.call("Emulation.setDeviceMetricsOverride", phone);
    visitor.0.call(
        "Emulation.setFocusEmulationEnabled",
        json!({"enabled": true}),
    );
    visitor.0.navigate(&site.url);

    visitor.sign_in(&site.staff);
    visitor.follow("Settings");
    visitor.fill("[name=time]", "2999-06-30T23:59");
    visitor.fill("[name=zone]", "Europe/Madrid");
    visitor.click("#deadline button");
    visitor.0.eval("{ const text = document.querySelector('textarea'); text.value = text.value.replace('\"12h\"', '\"1h\"'); }");
    visitor.click("#settings button");
    visitor.follow("Teams and imports");
    let class = format!("Lab group;Name\n{TRICKY};Zoë Ash\nBlue;{TRICKY}\nBlue;Cy Doe\n");
    visitor.attach("#class-list [type=file]", "class.csv", &class);
    visitor.click("#class-list button");
    assert!(
        visitor
            .text("#question")
            .starts_with("Which column has the teams?")
    );
    visitor.fill("#answers [name=team_column]", "Lab group");
    visitor.click("#answers button");
    visitor.click("#confirm");
    visitor
        .0
        .load_by(|browser| drop(browser.eval("location.reload()")));
    let saved = visitor
        .0
        .eval("decodeURIComponent(document.querySelector('[download]').href)");
    let teams = csv_rows(saved.as_str().unwrap().split_once(',').unwrap().1);
    assert_eq!(teams[0]["team"], format!("'{TRICKY}"));
    assert_eq!(teams[0]["members"], "Zoë Ash");
    assert_eq!(visitor.text("#tokens code"), teams[0]["token"]);
    visitor.follow("Teams and imports");
    let export = zip(&[("Cy Do_1_assignsubmission_file/bot.py", LAST_MOVE.as_bytes())]);
    visitor.attach("#import [type=file]", "export.zip", export);
    visitor.click("#import button");
    assert!(visitor.text("#imported").contains("unmatched"));
    visitor.click("#confirm");
    visitor.follow("The page of teams");
    visitor.fill("#unmatched [name=owner]", "Cy Doe");
    visitor.click("#unmatched button");
    visitor.follow("Blue");
    visitor.click("header button");

    visitor.sign_in(&teams[0]["token"]);
    assert_eq!(visitor.text("h2"), TRICKY);
    let broken = format!("raise ValueError({TRICKY:?})\n{FIRST_MOVE}");
    visitor.attach("[type=file]", &format!("{TRICKY}.py"), &broken);
    visitor.click("#upload");
    visitor.watch("#reason", &format!("ValueError: {TRICKY}"));
    visitor.assert_sound();
    visitor.follow("My team");
    visitor.attach("[type=file]", "bot.py", FIRST_MOVE);
    visitor.click("#upload");
    visitor.watch("#verdict", "This version plays");
    assert_eq!(visitor.text("#hash").len(), 64);

    site.settled(2);
    visitor.follow("My team");
    assert!(visitor.text("#team-marks h2").starts_with("Marks today"));
    visitor.click("#losses a");
    let start = visitor.text("#caption");
    visitor.0.press("ArrowRight");
    assert_ne!(visitor.text("#caption"), start);
    for page in ["Crosstable", "Over time", "Games", "Rules", "Standings"] {
        visitor.follow(page);
        assert!(!visitor.text("main").contains("Blue"), "{page}");
    }
    assert!(visitor.text(".own").contains(&teams[0]["pseudonym"]));
    visitor.click("header button");

    visitor.sign_in(&site.staff);
    visitor.follow("Final");
    assert!(visitor.text("#estimate").contains("give it 1h 0m at most"));
    visitor.fill("#start-final [name=early]", "");
    visitor.fill("#start-final [name=confirm]", "");
    visitor.click("#start-final button");
    visitor.watch("#final-state", "has been played");
    visitor.watch("#final-ranking", TRICKY);
    visitor.follow("The final");
    visitor.follow("Staff");
    visitor.follow("Rounds and logs");
    visitor.follow("final/1");
    visitor.follow("Accounts and changes");
    assert!(visitor.text("#changes").contains("started the final"));
    visitor.follow("Marks and results");
    visitor.click("#try-starter");
    visitor.watch("#starter", "It would get");
    visitor.click("#find-copies");
    visitor.watch("#copies", "No two bots");
    assert_eq!(visitor.text("h2"), "Marks from the final");
    let marks = site.staff_csv("marks.csv");
    assert_eq!(visitor.text("#all-marks tbody th"), TRICKY);
    assert_eq!(
        visitor.text("#all-marks tbody td"),
        format!("{} of 10", marks[0]["marks"])
    );
    for file in [
        "marks.csv",
        "students.csv",
        "final.csv",
        "standings.csv",
        "uploads.csv",
        "games.csv",
    ] {
        let rows = site.staff_csv(file);
        let mut cells = rows.iter().flat_map(|row| row.values());
        assert!(cells.clone().any(|cell| cell.contains(TRICKY)), "{file}");
        assert!(!cells.any(|cell| cell.starts_with('=')), "{file}");
    }
}
