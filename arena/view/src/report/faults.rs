//! `faults.csv`, cut down to a line for each bot and kind of fault.

use std::collections::BTreeMap;

use arena_run::FaultRow;

pub struct FaultGroup<'a> {
    /// The first that cost a game, or else the first.
    pub example: &'a FaultRow,
    pub forfeits: u64,
    /// Those that did not recur when their game was played alone.
    pub unconfirmed: u64,
}

pub fn group(faults: &[FaultRow]) -> Vec<FaultGroup<'_>> {
    let mut groups = BTreeMap::new();
    for fault in faults {
        let group = groups
            .entry((&fault.bot, &fault.kind))
            .or_insert(FaultGroup {
                example: fault,
                forfeits: 0,
                unconfirmed: 0,
            });
        if fault.forfeit && group.forfeits == 0 {
            group.example = fault;
        }
        group.forfeits += u64::from(fault.forfeit);
        group.unconfirmed += u64::from(!fault.forfeit);
    }
    groups.into_values().collect()
}
