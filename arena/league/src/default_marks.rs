//! The marks of a new league. The starter bot reaches the lowest step and no other, and a house
//! bot that searches a few moves deep reaches the highest.

/// For a game: the threshold against `random`, the house bot that gives the other marks, and the
/// thresholds against it. The comments have the starter's scores against the two, in 600 games.
#[rustfmt::skip]
fn ladder(game: &str) -> (u8, &'static str, [u8; 4]) {
    match game {
        "backgammon" => (60, "heuristic", [30, 40, 50, 65]),   // 99, 19
        "connect-four" => (60, "heuristic", [25, 40, 55, 70]), // 88, 11
        "dominoes" => (45, "simple", [57, 59, 61, 63]),        // 53, 52
        "kalah" => (60, "heuristic", [62, 70, 78, 85]),        // 89, 53
        "othello" => (55, "heuristic", [25, 40, 55, 70]),      // 63, 11
        "oware" => (60, "heuristic", [10, 30, 50, 70]),        // 87, 0
        "oware-abapa" => (60, "heuristic", [45, 55, 70, 85]),  // 91, 35
        "quoridor" => (60, "simple", [60, 70, 80, 90]),        // 95, 50
        _ => (60, "simple", [60, 70, 80, 87]),                 // In Ur: 95, 51
    }
}

/// What follows `random` and `simple` under `[staff_bots]` in the settings.
pub fn settings(game: &str) -> String {
    let (lowest, rival, steps) = ladder(game);
    let step = |(percent, marks)| format!("{{ percent = {percent}, marks = {marks} }}");
    let steps: Vec<String> = steps.into_iter().zip([2, 4, 6, 8]).map(step).collect();
    let (steps, lowest) = (steps.join(", "), step((lowest, 2)));
    let added = match rival {
        "simple" => String::new(),
        _ => format!("{rival} = \"builtin:{rival}\"\n"),
    };
    format!(
        "{added}
# Against each of these staff bots, a team gets the marks of the highest threshold that its score
# reaches. Its mark is their sum. A win scores 100 percent, and a draw 50.
# `arena league starter` and the staff's page show what the untouched starter bot would get.
[[marks]]
against = \"random\"
thresholds = [{lowest}]

[[marks]]
against = \"{rival}\"
thresholds = [{steps}]
"
    )
}
