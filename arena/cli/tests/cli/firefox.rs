//! Headless Firefox, driven over its Marionette protocol: JSON messages, each after its length.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::browser::Driver;

const LAUNCH: &str = r#"
for name in ${ARENA_FIREFOX:+"$ARENA_FIREFOX"} firefox-esr firefox; do
    command -v "$name" >/dev/null && exec "$name" "$@"
done"#;

/// Any free port, and no look-ups on the network.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
"#;

pub struct Firefox {
    process: Child,
    socket: BufReader<TcpStream>,
    profile: tempfile::TempDir,
}

impl Firefox {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut process = Command::new("sh")
            .args([
                "-c",
                LAUNCH,
                "sh",
                "--headless",
                "--marionette",
                "--no-remote",
                "--profile",
            ])
            .arg(profile.path())
            .env("HOME", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let port: u16 = loop {
            let port = fs::read_to_string(profile.path().join("MarionetteActivePort"));
            if let Ok(port) = port.unwrap_or_default().trim().parse() {
                break port;
            }
            assert!(
                process.try_wait().unwrap().is_none(),
                "Firefox is missing or has stopped: put `firefox` on PATH, or name it in ARENA_FIREFOX"
            );
            std::thread::sleep(Duration::from_millis(100));
        };
        let socket = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
        let mut firefox = Self {
            process,
            socket,
            profile,
        };
        let _greeting = firefox.read();
        firefox.call("WebDriver:NewSession", json!({}));
        firefox
    }

    #[track_caller]
    fn call(&mut self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, command, parameters]).to_string();
        write!(self.socket.get_mut(), "{}:{message}", message.len()).unwrap();
        let mut reply = self.read();
        assert!(reply[2].is_null(), "{command}: {reply}");
        reply[3]["value"].take()
    }

    fn read(&mut self) -> Value {
        let mut length = Vec::new();
        self.socket.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8(length).unwrap();
        let mut message = vec![0; length.trim_end_matches(':').parse().unwrap()];
        self.socket.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }
}

impl Driver for Firefox {
    /// Firefox's window cannot be as narrow as a phone, so the page goes in a frame of that size.
    fn open_sized(&mut self, url: &str, [width, height]: [u32; 2]) {
        let holder = self.profile.path().join("holder.html");
        let frame = format!("<iframe src=\"{url}\" width={width} height={height}></iframe>");
        fs::write(
            &holder,
            format!("<!doctype html><meta charset=utf-8>{frame}"),
        )
        .unwrap();
        let holder = format!("file://{}", holder.display());
        self.call(
            "WebDriver:SetWindowRect",
            json!({"width": 2000, "height": 1300}),
        );
        self.call("WebDriver:Navigate", json!({"url": "about:blank"}));
        self.call("WebDriver:Navigate", json!({"url": holder}));
        self.call("WebDriver:SwitchToFrame", json!({"id": 0}));
        self.evaluate("window.focus()");
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        let script = format!("return ({expression})");
        self.call(
            "WebDriver:ExecuteScript",
            json!({"script": script, "args": []}),
        )
    }

    fn press_key(&mut self, key: &str) {
        let value = match key {
            "Enter" => "\u{e006}",
            "End" => "\u{e010}",
            "ArrowRight" => "\u{e014}",
            letter => letter,
        };
        let strokes = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": value}));
        let actions = json!([{"type": "key", "id": "keyboard", "actions": strokes}]);
        self.call("WebDriver:PerformActions", json!({"actions": actions}));
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
