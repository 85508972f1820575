//! Students as records: lists, moves between teams, and marks for each.

use super::site::{FIRST_MOVE, LAST_MOVE, Site, csv_rows};

fn listed(site: &Site, list: &str) -> crate::support::Ran {
    site.dir.write("class.csv", list);
    site.dir.arena("league add league --from class.csv")
}

/// Each student's name and team.
fn class(site: &Site) -> Vec<String> {
    let rows = csv_rows(
        &site
            .dir
            .arena("league marks league --by student")
            .ok()
            .stdout,
    );
    rows.iter()
        .map(|row| format!("{} in {}", row["name"], row["team"]))
        .collect()
}

#[test]
fn a_student_who_changes_teams_is_in_one_and_keeps_every_key() {
    let site = Site::new(&[]);
    listed(
        &site,
        "team,name,email\nRed,Ann Lee,ann@x\nRed,Ben Roe,ben@x\nBlue,Cy Doe,cy@x\n",
    )
    .ok();
    let moved = "team,name,email\nBlue,Cy Doe,cy@x\nBlue,Benjamin Roe,BEN@x\n";
    site.dir.write("moved.csv", moved);
    site.dir
        .arena("league add league --from moved.csv --dry-run")
        .ok()
        .warns("from Red to Blue");
    assert_eq!(
        class(&site),
        ["Cy Doe in Blue", "Ann Lee in Red", "Ben Roe in Red"]
    );
    listed(&site, moved).ok().warns("moved Benjamin Roe");
    assert_eq!(
        class(&site),
        ["Benjamin Roe in Blue", "Cy Doe in Blue", "Ann Lee in Red"]
    );

    let gradebook = |system: &str| {
        site.dir
            .arena(&format!("league marks league --for {system}"))
    };
    gradebook("blackboard").exits(2).warns("3 of them lack");
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section\nPoints Possible,,,,\n\"Lee, Ann\",71,s1,ann1,A\n\
        \"Roe, Benjamin\",72,s2,ben2,A\n\"Doe, Cy\",73,s3,cy3,B\n\"Student, Test\",74,,f0,A\n";
    listed(&site, canvas).ok().warns("line 6 names no student");
    gradebook("canvas")
        .ok()
        .prints("Student,ID,SIS User ID,SIS Login ID,Section,league\n")
        .prints("\"Lee, Ann\",71,s1,ann1,A,0\n");
    gradebook("moodle")
        .ok()
        .prints("\"Lee, Ann\",ann@x,s1,ann1,0\n");
    assert_eq!(
        gradebook("blackboard").ok().stdout,
        "Username,league\nben2,0\ncy3,0\nann1,0\n"
    );
}

#[test]
fn a_number_that_lost_its_zeros_in_a_spreadsheet_is_the_same_student_s() {
    let site = Site::new(&[]);
    listed(
        &site,
        "team,name,student number,email\nRed,Ann Lee,00101,ann@x\n",
    )
    .ok();
    listed(&site, "name,ID number,email\nAnn Lee,101,ann@x\n").ok();
    let marks = site.dir.arena("league marks league --by student");
    marks.prints("Ann Lee,ann@x,00101,Red");
    listed(&site, "Username,Student ID\nalee,0101\n").ok();
    assert_eq!(class(&site), ["Ann Lee in Red"]);
}

#[test]
fn a_known_name_with_another_key_is_asked_about_and_never_doubled() {
    let site = Site::new(&[]);
    listed(&site, "team,name,email\nRed,Ann Lee,ann@x\n").ok();
    for list in [
        "name,email\nAnn Lee,a.lee@x\n",
        "team,name,email\nBlue,Ann Lee,a.lee@x\n",
    ] {
        listed(&site, list)
            .exits(2)
            .warns("is Ann Lee (a.lee@x) the same student as Ann Lee (ann@x) of Red?");
        assert_eq!(class(&site), ["Ann Lee in Red"]);
    }
    listed(&site, "team,name,email\nRed,Ann Lee,a.lee@x\n").ok();
    assert_eq!(class(&site), ["Ann Lee in Red"]);
    listed(
        &site,
        "team,name,email\nRed,Ann Lee,a.lee@x\nBlue,Ann Lee,other@x\n",
    )
    .ok();
    assert_eq!(class(&site), ["Ann Lee in Blue", "Ann Lee in Red"]);
}

#[test]
fn the_groups_that_are_left_out_as_no_teams_are_named() {
    let site = Site::new(&[]);
    site.dir.write(
        "class.csv",
        "Name,Groups\nAnn,\"Lab 1, Owls\"\nBen,\"Lab 2, Labradors\"\n",
    );
    let add = |rest: &str| {
        site.dir
            .arena(&format!("league add league --from class.csv {rest}"))
            .ok()
    };
    add("--not-teams Lab --dry-run").warns("no teams: `Lab 1`, `Lab 2`, `Labradors`");
    add("--not-teams 'Lab 1, Lab 2'");
    assert_eq!(class(&site), ["Ben in Labradors", "Ann in Owls"]);
}

#[test]
fn teams_are_renamed_merged_and_deleted_and_the_log_says_so() {
    let site = Site::new(&[]);
    listed(&site, "team,name\nRed,Ann\nBlue,Ben\nGreen,Cy\nGreen,Di\n").ok();
    site.dir.write("export/Ann/bot.py", FIRST_MOVE);
    site.dir.write("export/Cy/bot.py", LAST_MOVE);
    let league = |line: &str| site.dir.arena(&format!("league {line}"));
    league("import league export").ok();
    league("team league Blue --rename Red")
        .exits(2)
        .warns("merge the two");
    for change in [
        "team league Red --merge-into Blue",
        "team league Blue --rename Red",
        "move league Di Red",
        "team league Green --delete",
    ] {
        league(change).ok();
    }
    assert_eq!(class(&site), ["Ann in Red", "Ben in Red", "Di in Red"]);
    let result = league("final league --json").json();
    assert_eq!(result["ranking"].as_array().unwrap().len(), 3);
    league("log league")
        .prints("terminal merged Red into Blue")
        .prints("terminal deleted Green, Cy");
}

#[test]
fn a_second_assignment_has_the_same_class_and_tokens() {
    let mut site = Site::new(&[]);
    site.dir.write("class.csv", "team,name\nRed,Ann\n");
    site.add("--from class.csv");
    site.dir
        .arena("league init second --game kalah --class-of league")
        .ok();
    site.dir
        .arena("league marks second --by student")
        .prints("Ann,,,Red");
    site.serve_with(site.dir.command("serve second --listen 127.0.0.1:0 --json"));
    site.pause();
    site.enter("Red", "bot.py", FIRST_MOVE);
}
