//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// Runs the first of the given browsers that exists, with the pipe that it expects on descriptors
/// 3 and 4 joined to standard input and output.
const LAUNCH: &str = r#"
for name in ${ARENA_CHROMIUM:+"$ARENA_CHROMIUM"} chromium chromium-browser google-chrome; do
    if command -v "$name" >/dev/null; then
        [ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
        exec "$name" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1
    fi
done"#;

const FLAGS: &str = "--headless --remote-debugging-pipe --window-size=1280,900 --disable-gpu \
    --disable-quic --no-first-run --disable-background-networking --disable-component-update \
    --disable-sync";

/// What a test can do in any browser.
pub trait Driver {
    /// Loads a page afresh, in a window of this width and height.
    fn open_sized(&mut self, url: &str, size: [u32; 2]);
    /// The value of a JavaScript expression in the page, or of the promise that it gives.
    fn evaluate(&mut self, expression: &str) -> Value;
    fn press_key(&mut self, key: &str);
}

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    /// All but answers to calls.
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS.split_whitespace())
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut browser = Self {
            replies: BufReader::new(process.stdout.take().unwrap()),
            process,
            session: None,
            events: Vec::new(),
            _profile: profile,
        };
        let mut tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        tab["flatten"] = true.into();
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    pub fn open(&mut self, file: &Path) {
        self.navigate(&format!("file://{}", file.display()));
    }

    pub fn prefer_dark(&mut self) {
        let features = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
        self.call("Emulation.setEmulatedMedia", json!({"features": features}));
    }

    pub fn navigate(&mut self, url: &str) {
        self.load_by(|browser| drop(browser.call("Page.navigate", json!({"url": url}))));
    }

    /// Does something that loads a page, such as a click on a link, and waits for that page.
    pub fn load_by(&mut self, action: impl FnOnce(&mut Self)) {
        self.events.clear();
        action(self);
        while self.events_of("Page.loadEventFired").next().is_none() {
            let event = self.read();
            self.events.push(event);
        }
    }

    /// The value of a JavaScript expression in the page.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{answer:#}");
        answer["result"]["value"].take()
    }

    pub fn press(&mut self, key: &str) {
        let text = if key.len() == 1 { key } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Since the page was opened: all that reached the console, and any request for another file.
    pub fn complaints(&self) -> Vec<&Value> {
        let console = [
            "Runtime.exceptionThrown",
            "Runtime.consoleAPICalled",
            "Log.entryAdded",
        ];
        let requests = self.events_of("Network.requestWillBeSent").skip(1);
        let requests = requests.filter(|event| event["params"]["request"]["url"] != "data:,");
        console
            .into_iter()
            .flat_map(|method| self.events_of(method))
            .chain(requests)
            .collect()
    }

    fn events_of(&self, method: &'static str) -> impl Iterator<Item = &Value> {
        self.events
            .iter()
            .filter(move |event| event["method"] == method)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut call = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        // If the browser is gone, reading says so.
        let _ = self
            .process
            .stdin
            .as_ref()
            .unwrap()
            .write_all(format!("{call}\0").as_bytes());
        loop {
            let mut message = self.read();
            if message["id"].is_null() {
                self.events.push(message);
            } else {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn read(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert!(
            bytes.pop() == Some(0),
            "Chromium is missing or has stopped: put `chromium` on PATH, or name it in ARENA_CHROMIUM"
        );
        serde_json::from_slice(&bytes).unwrap()
    }
}

impl Driver for Browser {
    fn open_sized(&mut self, url: &str, [width, height]: [u32; 2]) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.navigate("about:blank");
        self.navigate(url);
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.eval(expression)
    }

    fn press_key(&mut self, key: &str) {
        self.press(key);
    }
}

impl Drop for Browser {
    /// The browser ends when its pipe closes, which waiting does first.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
