//! Someone at a real browser, with a mouse and a keyboard.

use serde_json::{Value, json};

use crate::browser::{Browser, Driver};
use crate::league::site::{Site, eventually};

pub const LAPTOP: [u32; 2] = [1280, 900];
pub const PHONE: [u32; 2] = [390, 800];

pub struct Student(pub Browser);

impl Student {
    pub fn at(url: &str, size: [u32; 2]) -> Self {
        let mut browser = Browser::start();
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        );
        browser.open_sized(url, size);
        Self(browser)
    }

    /// On the team's page.
    pub fn of_team(site: &Site, team: &str, size: [u32; 2]) -> Self {
        let mut student = Self::at(&format!("{}/sign-in", site.url), size);
        student.sign_in(site.token(team));
        student
    }

    pub fn sign_in(&mut self, token: &str) {
        self.click("[name=token]");
        self.write(token);
        self.go_by("#sign-in");
        self.watch("#draft-status", "Saved.");
    }

    #[track_caller]
    pub fn get(&mut self, selector: &str, property: &str) -> Value {
        self.0
            .eval(&format!("document.querySelector({selector:?})?.{property}"))
    }

    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.get(selector, "innerText")
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// Waits, without reloading, until part of the page holds some text.
    #[track_caller]
    pub fn watch(&mut self, selector: &str, text: &str) {
        eventually(text, || self.text(selector).find(text));
    }

    /// With the mouse, so that whatever covers the element gets the click.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        click(&mut self.0, selector);
    }

    /// Clicks something that loads a page.
    #[track_caller]
    pub fn go_by(&mut self, selector: &str) {
        self.0.load_by(|browser| click(browser, selector));
    }

    pub fn reload(&mut self) {
        self.0
            .load_by(|browser| drop(browser.call("Page.reload", json!({}))));
    }

    pub fn write(&mut self, text: &str) {
        self.0.call("Input.insertText", json!({"text": text}));
    }

    pub fn enter(&mut self) {
        let enter = json!({"type": "keyDown", "key": "Enter", "text": "\r"});
        self.0.call("Input.dispatchKeyEvent", enter);
    }

    pub fn code(&mut self) -> String {
        self.get("#code textarea", "value")
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Selects the first `old` in the editor, and writes over it.
    #[track_caller]
    pub fn replace(&mut self, old: &str, new: &str) {
        let start = self.code().find(old).expect(old);
        self.get("#code textarea", "focus()");
        let select = format!("setSelectionRange({start}, {})", start + old.len());
        self.get("#code textarea", &select);
        self.write(new);
    }

    /// The page fits its window, has logged no error, and has asked no other host for anything.
    #[track_caller]
    pub fn assert_sound(&mut self) {
        let fits = "document.documentElement.scrollWidth <= document.documentElement.clientWidth";
        assert_eq!(self.0.eval(fits), true, "{}", self.0.eval("location.href"));
        let origin = self.0.eval("location.origin + '/'");
        for event in self.0.complaints() {
            let url = event["params"]["request"]["url"]
                .as_str()
                .unwrap_or_default();
            let is_advice = event["params"]["entry"]["level"] == "verbose";
            assert!(
                is_advice || url.starts_with(origin.as_str().unwrap()),
                "{event:#}"
            );
        }
    }
}

#[track_caller]
fn click(browser: &mut Browser, selector: &str) {
    let centre = browser.eval(&format!(
        "{{ const target = document.querySelector({selector:?}); target.scrollIntoView({{block: 'center'}});
        const box = target.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}"
    ));
    for kind in ["mousePressed", "mouseReleased"] {
        let event = json!({"type": kind, "x": centre[0], "y": centre[1], "button": "left", "clickCount": 1});
        browser.call("Input.dispatchMouseEvent", event);
    }
}
