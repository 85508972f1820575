//! What is taken, what is refused, and what is said.

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::site::{FIRST_MOVE, LAST_MOVE, MULTIPART, Site, zip};
use crate::support::assert_holds;
use crate::support::{Ran, plugin};

fn paused(teams: &[&str]) -> Site {
    let site = Site::served(teams);
    site.pause();
    site
}

#[track_caller]
fn rejected(site: &Site, name: &str, content: impl AsRef<[u8]>) -> Value {
    let verdict = site.verdict(&site.upload("Red", name, content).json()["id"]);
    assert_eq!(verdict["state"], "rejected", "{verdict:#}");
    verdict
}

#[test]
fn the_command_gives_a_receipt_and_the_verdict() {
    let site = paused(&["Red"]);
    let upload = |token: &str, arguments: &str| {
        let mut command = site
            .dir
            .command(&format!("upload --to {}/ {arguments}", site.url));
        Ran::from(command.env("ARENA_TOKEN", token).env("NO_PROXY", "*"))
    };
    let token = site.token("Red");
    site.dir.write("random.py", FIRST_MOVE);
    let receipt = upload(token, "random.py --json").json();
    let sum = Ran::from(Command::new("sha256sum").arg(site.dir.path("random.py")));
    assert_eq!(receipt["hash"], sum.stdout[..64]);
    assert_eq!(receipt["state"], "accepted");

    site.dir.write(
        "mine/bot.py",
        "import helper\n\nclass Bot:\n    def choose(self, turn):\n        return helper.pick()\n",
    );
    site.dir
        .write("mine/helper.py", "def pick():\n    return {}['typo']\n");
    let failed = upload(token, "mine").exits(1).prints("was received at");
    let failed = failed.prints("KeyError").prints("helper.py");
    assert!(!failed.stdout.contains("league/"), "{}", failed.stdout);
    let page = site.get(&format!("/teams/{}", site.pseudonym("Red")), token);
    page.says("Version 1</a> plays");

    upload("wrong", "random.py")
        .exits(2)
        .warns("token is not known");
    upload("", "random.py").exits(2).warns("ARENA_TOKEN");
    upload(token, "missing.py")
        .exits(2)
        .warns("cannot read missing.py");
}

#[test]
#[ignore = "needs openssl, which scripts/test installs"]
fn the_command_trusts_the_certificates_that_the_system_names() {
    let site = paused(&["Red"]);
    let make = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out site.pem -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let mut openssl = Command::new("openssl");
    Ran::from(
        openssl
            .args(make.split_whitespace())
            .current_dir(site.dir.path(".")),
    )
    .ok();
    // The proxy ends when its standard input closes.
    let mut proxy = Command::new("python3")
        .args(["-c", include_str!("../../fixtures/tls_proxy.py"), &site.url])
        .current_dir(site.dir.path("."))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let url = BufReader::new(proxy.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();

    site.dir.write("bot.py", FIRST_MOVE);
    let mut upload = site.dir.command(&format!("upload bot.py --to {url}"));
    upload
        .env("ARENA_TOKEN", site.token("Red"))
        .env("NO_PROXY", "*");
    Ran::from(&mut upload).exits(2).warns("cannot reach");
    Ran::from(upload.env("SSL_CERT_FILE", "site.pem"))
        .ok()
        .prints("Accepted");
    proxy.wait().unwrap();
}

#[test]
fn archives_as_people_make_them_are_accepted() {
    let site = paused(&["Red"]);
    let bot = format!(
        "import os\nassert open(os.path.dirname(__file__) + '/données/poids.txt').read() == '7'\n{FIRST_MOVE}"
    );
    let from_a_mac = zip(&[
        ("Équipe rouge/bot.py", bot.as_bytes()),
        ("Équipe rouge/données/poids.txt", b"7"),
        ("Équipe rouge/.DS_Store", b"\0"),
        ("__MACOSX/Équipe rouge/._bot.py", b"\0\x05"),
    ]);
    site.enter("Red", "Équipe (1).ZIP", from_a_mac);
    let from_windows = zip(&[
        ("red\\bot.py", bot.as_bytes()),
        ("red\\données\\poids.txt", b"7"),
    ]);
    site.enter("Red", "C:\\\\Users\\\\red.zip", from_windows);
    site.enter(
        "Red",
        "libsimple.so",
        std::fs::read(plugin("simple")).unwrap(),
    );
}

#[test]
fn a_file_that_cannot_be_a_bot_is_refused_at_once_with_the_cause() {
    let site = Site::new(&["Red"]);
    site.set("size = \"50M\"", "size = \"100k\"");
    site.set("unpacked_size = \"200M\"", "unpacked_size = \"1M\"");
    site.set("files = 2000", "files = 3");
    let mut site = site;
    site.serve();
    let bot = ("bot.py", FIRST_MOVE.as_bytes());
    let mut link = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    link.add_symlink("bot.py", "../../league.db", options)
        .unwrap();
    let empty = |name| (name, &b""[..]);
    for (name, content, status, cause) in [
        ("big.py", vec![b'#'; 102_401], 413, "the limit is 100 kB"),
        (
            "huge.zip",
            vec![b'#'; 3_000_000],
            413,
            "the limit is 100 kB",
        ),
        (
            "bomb.zip",
            zip(&[bot, ("zeros", &[0; 2 << 20])]),
            413,
            "1 MiB",
        ),
        (
            "many.zip",
            zip(&[bot, empty("a"), empty("b"), empty("c")]),
            413,
            "3 files",
        ),
        (
            "up.zip",
            zip(&[bot, empty("../../escaped")]),
            422,
            "../../escaped",
        ),
        ("link.zip", link.finish().unwrap().into_inner(), 422, "link"),
        ("cut.zip", zip(&[bot])[..60].to_vec(), 422, "damaged"),
        ("text.zip", b"hello".to_vec(), 422, "not a zip"),
        (
            "bot.tar.gz",
            b"\x1f\x8b\x08\0".to_vec(),
            422,
            "but not a zip",
        ),
        (
            "essay.zip",
            zip(&[("essay.pdf", b"%PDF")]),
            422,
            "holds no bot",
        ),
        ("bot.py", Vec::new(), 422, "empty"),
    ] {
        site.upload("Red", name, content).is(status).says(cause);
    }
    let send = |kind, body| site.send_as(site.token("Red"), "POST", "/api/uploads", kind, body);
    send(("content-type", "text/plain"), b"x")
        .is(400)
        .says("multipart");
    send(MULTIPART, b"--BOUNDARY--\r\n").is(400).says("no file");
    send(
        MULTIPART,
        b"--BOUNDARY\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\nhalf",
    )
    .is(400);
    assert_eq!(site.staff_csv("uploads.csv"), []);
    assert_eq!(
        site.dir.path("league/uploads").read_dir().unwrap().count(),
        0
    );
}

#[test]
fn the_deadline_an_extension_and_the_daily_limit_hold() {
    let site = paused(&["Red", "Blue"]);
    site.set("per_day = 20", "per_day = 1");
    let first = site.enter("Blue", "bot.py", FIRST_MOVE);
    site.upload("Blue", "bot.py", LAST_MOVE)
        .is(429)
        .says("try again at");

    site.set("# deadline = \"2030", "deadline = \"2020");
    let late = site.upload("Red", "bot.py", FIRST_MOVE).is(403);
    late.says("the deadline passed at 2020-06-30 23:59:00 CEST");
    let [red, blue] = ["Red", "Blue"].map(|team| format!("/teams/{}", site.pseudonym(team)));
    site.get(&blue, site.token("Blue")).says("No bot plays");
    site.post(&format!("/uploads/{first}/choose"), site.token("Blue"), "")
        .is(403);

    let extend = |form| site.post(&format!("{red}/extension"), &site.staff, form);
    extend("until=tomorrow").is(400);
    extend("until=2019-01-01T10:00")
        .is(400)
        .says("must end after");
    extend("until=2999-01-01T10:00").is(303);
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.get(&red, site.token("Red"))
        .says("2999-01-01 10:00:00 CET");
    site.dir
        .arena("league final league")
        .exits(2)
        .warns("can upload until 2999");

    // A slip in the settings leaves the deadline in force.
    site.set("deadline =", "dedline =");
    site.upload("Blue", "bot.py", LAST_MOVE).is(403);
    site.get("/staff", &site.staff)
        .says("unknown field `dedline`");
}

#[test]
fn a_bot_that_misbehaves_is_rejected_and_three_slow_ones_hold_up_no_other_team() {
    let site = paused(&["Red", "Blue", "A", "B", "C"]);
    site.set("# load_time = \"60s\"", "load_time = \"1h\"");
    site.set("memory = \"1G\"", "memory = \"100M\"");
    site.set("check_time = \"5m\"", "check_time = \"1h\"");
    let sleeper = format!("import time\ntime.sleep(9999)\n{FIRST_MOVE}");
    let stuck = ["A", "B", "C"].map(|team| site.upload(team, "bot.py", &sleeper).json());
    let blue = site.enter("Blue", "bot.py", FIRST_MOVE);
    let state = site.get(&format!("/api/uploads/{}", stuck[0]["id"]), &site.staff);
    assert_eq!(state.json()["state"], "waiting");

    for file in ["league.db".to_owned(), format!("bots/{blue}/bot.py")] {
        let path = site.dir.path("league").join(file);
        let verdict = rejected(&site, "bot.py", format!("open({path:?})\n{FIRST_MOVE}"));
        assert_holds(&verdict["reason"], "Permission denied");
    }
    let hog = FIRST_MOVE.replace("return 0", "return len([b'x' * 10**7 for _ in range(99)])");
    assert_holds(&rejected(&site, "bot.py", hog)["reason"], "memory");
    let flood = FIRST_MOVE.replace("return 0", "print('x' * 10**7); return 99");
    assert!(rejected(&site, "bot.py", flood).to_string().len() < 100_000);
    site.set("check_time = \"1h\"", "check_time = \"1s\"");
    assert_holds(
        &rejected(&site, "bot.py", sleeper)["reason"],
        "its check took over 1s",
    );
}

#[test]
fn c_source_is_built_without_sight_of_the_league() {
    let site = paused(&["Red"]);
    site.dir.arena("new starter --lang c --game ur").ok();
    let source = site.dir.text("starter/bot.c");
    site.enter("Red", "mine.c", &source);

    let verdict = rejected(
        &site,
        "mine.c",
        format!("{source}\nint broken = missing_name;\n"),
    );
    assert_holds(&verdict["log"], "missing_name");
    let settings = site.dir.path("league/league.toml");
    let verdict = rejected(&site, "mine.c", format!("#include {settings:?}\n{source}"));
    assert!(
        !verdict.to_string().contains("settings of this league"),
        "{verdict:#}"
    );
}

#[test]
#[ignore = "compiles the SDK"]
fn the_rust_starter_is_accepted() {
    let site = paused(&["Red"]);
    let url = format!("{}/starter/rust-bot.zip", site.url);
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let starter = agent.get(url).call().unwrap().body_mut().read_to_vec();
    site.enter("Red", "rust-bot.zip", starter.unwrap());
}

#[test]
fn an_export_goes_to_the_teams_of_its_students_once() {
    let mut site = Site::new(&[]);
    site.dir.write(
        "class.csv",
        "team,name\nRed,Zoë Ash\nRed,B Birch\nBlue,C Cedar\n",
    );
    site.add("--from class.csv");
    site.set("# deadline = \"2030", "deadline = \"2020");
    let zipped = zip(&[("work/bot.py", LAST_MOVE.as_bytes())]);
    let export = zip(&[
        (
            "Ash, Zoe_101_assignsubmission_file_/bot.py",
            FIRST_MOVE.as_bytes(),
        ),
        ("C Cedar_102_assignsubmission_file_/work.zip", &zipped),
        (
            "D Dogwood_103_assignsubmission_file_/bot.py",
            b"class Bot:\n    def choose(self",
        ),
        ("E Elm_104_assignsubmission_file_/essay.pdf", b"%PDF"),
    ]);
    site.dir.write("export.zip", export);
    let import = || {
        site.dir
            .arena("league import league export.zip --json")
            .json()
    };
    let fields = |answer: &Value, name: &str| -> Vec<Value> {
        let rows = answer["submissions"].as_array().unwrap().iter();
        rows.map(|row| row[name].clone()).collect()
    };
    let first = import();
    assert_eq!(fields(&first, "team")[..2], ["Red", "Blue"]);
    assert_eq!(
        fields(&first, "state"),
        ["accepted", "accepted", "unmatched", "refused"]
    );
    assert!(fields(&first, "token").iter().all(Value::is_null));
    assert_eq!(fields(&import(), "id"), fields(&first, "id"));
}

#[test]
fn the_same_files_are_the_same_version_however_they_are_packed() {
    let site = paused(&["Red"]);
    let first = site.enter("Red", "mine.py", FIRST_MOVE);
    site.enter("Red", "bot.py", LAST_MOVE);
    let packed = zip(&[
        ("again/bot.py", FIRST_MOVE.as_bytes()),
        ("again/.DS_Store", b"\0"),
    ]);
    assert_eq!(site.enter("Red", "again.zip", packed), first);
    let page = site.get(
        &format!("/teams/{}", site.pseudonym("Red")),
        site.token("Red"),
    );
    page.says("Version 1</a> plays");
}

#[test]
fn the_server_s_pythonpath_shows_an_upload_nothing() {
    let mut site = Site::new(&["Red"]);
    let mut serve = site.dir.command("serve league --listen 127.0.0.1:0 --json");
    serve.env("PYTHONPATH", ":.");
    site.serve_with(serve);
    let path = site.dir.path("league/league.db");
    let verdict = rejected(&site, "bot.py", format!("open({path:?})\n{FIRST_MOVE}"));
    assert_holds(&verdict["reason"], "PermissionError");
}

#[test]
fn an_upload_can_read_all_its_files_whatever_its_entry_is_called() {
    let site = paused(&["Red"]);
    let bot = format!(
        "import os\nopen(os.path.dirname(__file__) + '/notes/' + 'book.txt')\n{FIRST_MOVE}"
    );
    site.enter(
        "Red",
        "red.zip",
        zip(&[("mine.py", bot.as_bytes()), ("notes/book.txt", b"7")]),
    );
}
