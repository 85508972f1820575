//! `arena solve`.

use std::fs;

use crate::support::Scratch;

const TABLE: &str = "data/ur-1.table";

#[test]
fn a_table_is_built_once_with_progress() {
    let dir = Scratch::new();
    let solve = || dir.arena("solve ur --set pieces=1").ok().prints("0.5300");
    solve().warns("100 % of 217 positions").prints(TABLE);
    assert_eq!(solve().prints("already solved").stderr, "");
    assert_eq!(fs::read_dir(dir.path("data")).unwrap().count(), 1);
}

#[test]
fn a_value_builds_the_table_that_its_position_needs() {
    let dir = Scratch::new();
    let value = |position: &str| {
        let ran = dir.arena(&format!("solve ur --value {position}")).ok();
        ran.stdout.trim().parse::<f64>().unwrap()
    };
    assert!((value("w,w/w,w") - 0.518_572_9).abs() < 2e-6);
    // Each side needs a 1, so the mover wins 1/4 + 3/4 x 3/4 x 1/4 + ... = 4/7.
    assert!((value("13,h/h,13") - 4.0 / 7.0).abs() < 2e-6);
    assert!((value("13,h/h,13/2") - 3.0 / 7.0).abs() < 2e-6);
    assert_eq!([value("h,h/w,3"), value("w,3/h,h")], [1.0, 0.0]);
    let json = dir.arena("solve ur --value 13,h/w,w/1 --json").json();
    assert_eq!(json["value"], 1.0);
    assert_eq!(json["built"], false);
}

#[test]
fn the_table_does_not_depend_on_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let dir = Scratch::new();
        dir.arena(&format!("solve ur --set pieces=2 --threads {threads}"))
            .ok();
        fs::read(dir.path("data/ur-2.table")).unwrap()
    });
    assert!(one == three);
}

#[test]
fn a_cut_table_is_refused_with_the_remedy_and_left_alone() {
    let dir = Scratch::new();
    dir.arena("solve ur --set pieces=1").ok();
    let cut = &fs::read(dir.path(TABLE)).unwrap()[..100];
    fs::write(dir.path(TABLE), cut).unwrap();
    for line in ["solve ur --set pieces=1", "solve ur --value w/w"] {
        let refused = dir.arena(line).exits(2).warns(TABLE).warns("cut short");
        refused.warns("delete it and run `arena solve ur --set pieces=1`");
    }
    assert_eq!(fs::read(dir.path(TABLE)).unwrap(), cut);
}

#[test]
fn wrong_calls_are_refused_before_anything_is_solved() {
    let dir = Scratch::new();
    for (arguments, complaint) in [
        ("oware", "possible values: ur"),
        ("ur --set pieces=8", "from 1 to 7"),
        ("ur --set tokens=1", "unknown option `tokens`"),
        ("ur --value 5,w/5,w", "shared tile 5"),
        ("ur --value w/w --set pieces=2", "pieces=2"),
        ("ur --threads 0", "--threads"),
    ] {
        dir.arena(&format!("solve {arguments}"))
            .exits(2)
            .warns(complaint);
    }
    assert!(!dir.path("data").exists());
    fs::write(dir.path("data"), "not a folder").unwrap();
    dir.arena("solve ur --value w/w")
        .exits(2)
        .warns("ARENA_DATA");
}
