//! A small league with its server, and a client for it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use crate::support::{Row, Scratch};

pub const FIRST_MOVE: &str = "class Bot:\n    def choose(self, turn):\n        return 0\n";
pub const LAST_MOVE: &str =
    "class Bot:\n    def choose(self, turn):\n        return turn.moves[-1]\n";

/// The games of a pair of teams, of a team against a staff bot, and of a pairing in the final.
pub const GAMES: u64 = 6;
pub const STAFF_GAMES: u64 = 24;
pub const FINAL_GAMES: u64 = 10;

pub struct Site {
    pub dir: Scratch,
    pub staff: String,
    /// Each team's token and pseudonym.
    teams: BTreeMap<String, (String, String)>,
    pub server: Option<Child>,
    /// Without its last slash.
    pub url: String,
    agent: ureq::Agent,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.text.contains(text), "no `{text}` in {}", self.text);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        assert!(self.status < 300, "{}: {}", self.status, self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}

/// Waits for something that is sure to happen. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed().as_secs() < 300, "it never came: {what}");
        thread::sleep((began.elapsed() / 10).max(Duration::from_millis(30)));
    }
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(*name, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub const MULTIPART: (&str, &str) = ("content-type", "multipart/form-data; boundary=BOUNDARY");

pub fn multipart(file_name: &str, content: &[u8]) -> Vec<u8> {
    let head = "--BOUNDARY\r\nContent-Disposition: form-data; name=\"file\"; filename=";
    let head = format!("{head}\"{file_name}\"\r\n\r\n");
    [head.as_bytes(), content, b"\r\n--BOUNDARY--\r\n"].concat()
}

pub fn csv_rows(text: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

impl Site {
    /// A league of short games of Ur in the folder `league`, not yet served.
    pub fn new(teams: &[&str]) -> Self {
        Self::of_game("ur --set pieces=2", teams)
    }

    pub fn of_game(game: &str, teams: &[&str]) -> Self {
        let dir = Scratch::new();
        let made = dir.arena(&format!("league init league --json --game {game}"));
        let config = ureq::Agent::config_builder().http_status_as_error(false);
        let config = config.max_redirects(0).max_idle_connections(0).proxy(None);
        let mut site = Self {
            dir,
            staff: made.json()["token"].as_str().unwrap().to_owned(),
            teams: BTreeMap::new(),
            server: None,
            url: String::new(),
            agent: config.build().into(),
        };
        site.set("move_time = \"200ms\"", "");
        site.set("\ngames = 200", &format!("\ngames = {GAMES}"));
        site.set(
            "staff_games = 1000",
            &format!("staff_games = {STAFF_GAMES}"),
        );
        site.set("\ngames = 1000", &format!("\ngames = {FINAL_GAMES}"));
        site.set("# threads = 2", "threads = 1");
        site.set("keep_free = \"500M\"", "keep_free = \"2M\"");
        if !teams.is_empty() {
            site.add(&shlex::try_join(teams.iter().copied()).unwrap());
        }
        site
    }

    pub fn served(teams: &[&str]) -> Self {
        let mut site = Self::new(teams);
        site.serve();
        site
    }

    /// Runs `league add` with these arguments.
    pub fn add(&mut self, arguments: &str) {
        let added = self
            .dir
            .arena(&format!("league add league --json {arguments}"));
        for team in added.json()["teams"].as_array().unwrap() {
            let field = |name: &str| team[name].as_str().unwrap().to_owned();
            let secrets = (field("token"), field("pseudonym"));
            self.teams.insert(field("team"), secrets);
        }
    }

    /// Replaces some text of the settings, in one step.
    #[track_caller]
    pub fn set(&self, from: &str, to: &str) {
        let text = self.dir.text("league/league.toml");
        assert!(text.contains(from), "no `{from}` in {text}");
        self.dir.write("new.toml", text.replacen(from, to, 1));
        fs::rename(
            self.dir.path("new.toml"),
            self.dir.path("league/league.toml"),
        )
        .unwrap();
    }

    pub fn token(&self, team: &str) -> &str {
        &self.teams[team].0
    }

    pub fn pseudonym(&self, team: &str) -> &str {
        &self.teams[team].1
    }

    pub fn serve(&mut self) {
        self.serve_with(self.dir.command("serve league --listen 127.0.0.1:0 --json"));
    }

    /// Starts a server, and gives the JSON that it prints.
    pub fn serve_with(&mut self, mut command: Command) -> Value {
        let log = fs::File::create(self.dir.path("serve.log")).unwrap();
        let server = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let output = self.server.insert(server).stdout.take().unwrap();
        let Some(Ok(line)) = BufReader::new(output).lines().next() else {
            panic!("the server did not start: {}", self.dir.text("serve.log"));
        };
        let json: Value = serde_json::from_str(&line).unwrap();
        self.url = json["url"]
            .as_str()
            .unwrap()
            .trim_end_matches('/')
            .to_owned();
        json
    }

    /// As `kill -9` does.
    pub fn kill(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.kill().unwrap();
            server.wait().unwrap();
        }
    }

    /// `None` if the server did not answer.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Option<Answer> {
        let mut request = ureq::http::Request::builder().method(method);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let request = request.uri(format!("{}{path}", self.url));
        let mut response = match method {
            "GET" => self.agent.run(request.body(()).unwrap()).ok()?,
            _ => self.agent.run(request.body(body).unwrap()).ok()?,
        };
        Some(Answer {
            status: response.status().as_u16(),
            text: String::from_utf8_lossy(&response.body_mut().read_to_vec().ok()?).into(),
            headers: response.headers().clone(),
        })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let answer = self.try_send(method, path, headers, body);
        answer.unwrap_or_else(|| panic!("no answer to {path}: {}", self.dir.text("serve.log")))
    }

    /// An empty token is the public.
    #[track_caller]
    pub fn send_as(
        &self,
        token: &str,
        method: &str,
        path: &str,
        kind: (&str, &str),
        body: &[u8],
    ) -> Answer {
        let bearer = format!("Bearer {token}");
        let headers = [kind, ("authorization", &bearer)];
        self.send(
            method,
            path,
            &headers[..2 - usize::from(token.is_empty())],
            body,
        )
    }

    #[track_caller]
    pub fn get(&self, path: &str, token: &str) -> Answer {
        self.send_as(token, "GET", path, ("accept", "*/*"), b"")
    }

    #[track_caller]
    pub fn post(&self, path: &str, token: &str, form: &str) -> Answer {
        let kind = ("content-type", "application/x-www-form-urlencoded");
        self.send_as(token, "POST", path, kind, form.as_bytes())
    }

    #[track_caller]
    pub fn post_file(&self, path: &str, token: &str, name: &str, content: &[u8]) -> Answer {
        self.send_as(token, "POST", path, MULTIPART, &multipart(name, content))
    }

    #[track_caller]
    pub fn upload(&self, team: &str, name: &str, content: impl AsRef<[u8]>) -> Answer {
        self.post_file("/api/uploads", self.token(team), name, content.as_ref())
    }

    pub fn pause(&self) {
        self.post("/staff/pause", &self.staff, "paused=true")
            .is(303);
    }

    #[track_caller]
    pub fn verdict(&self, id: &Value) -> Value {
        eventually("a verdict", || {
            let upload = self.get(&format!("/api/uploads/{id}"), &self.staff).json();
            (upload["state"] != "waiting").then_some(upload)
        })
    }

    /// Uploads a bot that must be accepted, and gives its id.
    #[track_caller]
    pub fn enter(&self, team: &str, name: &str, content: impl AsRef<[u8]>) -> Value {
        let verdict = self.verdict(&self.upload(team, name, content).is(202).json()["id"]);
        assert_eq!(verdict["state"], "accepted", "{verdict:#}");
        verdict["id"].clone()
    }

    /// Each line of the standings, by its real name.
    pub fn standings(&self) -> BTreeMap<String, Value> {
        let answer = self.get("/api/standings", &self.staff).json();
        let lines = answer["standings"].as_array().unwrap().iter();
        let named = |line: &Value| (line["team"].as_str().unwrap().to_owned(), line.clone());
        lines.map(named).collect()
    }

    /// Waits until this many teams have played all their games, and gives the standings.
    #[track_caller]
    pub fn settled(&self, teams: u64) -> BTreeMap<String, Value> {
        let all = 2 * STAFF_GAMES + (teams - 1) * GAMES;
        eventually("all games", || {
            let standings = self.standings();
            let lines = standings.values().filter(|line| line["staff"] == false);
            let done: Vec<_> = lines
                .map(|line| line["games"].as_u64() >= Some(all))
                .collect();
            (done == vec![true; teams as usize]).then_some(standings)
        })
    }

    pub fn staff_csv(&self, name: &str) -> Vec<Row> {
        csv_rows(
            &self
                .get(&format!("/staff/csv/{name}"), &self.staff)
                .is(200)
                .text,
        )
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            let log = fs::read_to_string(self.dir.path("serve.log"));
            eprintln!("The server said: {}", log.unwrap_or_default());
        }
    }
}
