//! The legal moves as a numbered list.

use std::fmt::Display;

/// The width of the list, in characters.
const WIDTH: usize = 80;

pub struct Menu {
    /// In the order shown: each move's index among the legal moves, and its text.
    items: Vec<(usize, String)>,
}

impl Menu {
    /// A move whose text is one of the list's numbers goes in that very place, so that no number
    /// can mean two moves. The others keep their order.
    pub fn new(moves: &[impl Display]) -> Self {
        let mut places = vec![None; moves.len()];
        let mut others = Vec::new();
        for item in moves.iter().map(ToString::to_string).enumerate() {
            match place_of(&item.1).and_then(|place| places.get_mut(place)) {
                Some(place @ None) => *place = Some(item),
                _ => others.push(item),
            }
        }
        let mut others = others.into_iter();
        let items = places
            .into_iter()
            .filter_map(|item| item.or_else(|| others.next()));
        Self {
            items: items.collect(),
        }
    }

    /// If the text is a number in the list, the index of its move.
    pub fn pick(&self, text: &str) -> Option<usize> {
        self.items.get(place_of(text)?).map(|&(index, _)| index)
    }

    /// The list in aligned columns, cut after this many lines.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let count = self.items.len();
        let digits = count.to_string().len();
        let texts = self.items.iter().map(|(_, text)| text);
        let longest = texts.clone().map(String::len).max().unwrap_or_default();
        let cell = |(number, text)| format!("  {number:>digits$}) {text:longest$}");
        let cells: Vec<String> = (1..).zip(texts).map(cell).collect();
        let columns = (WIDTH / (digits + longest + 4)).max(1);
        let rows = cells.chunks(columns).take(most);
        let mut lines: Vec<_> = rows.map(|row| row.concat().trim_end().to_owned()).collect();
        if lines.len() * columns < count {
            lines.push(format!("  ... type `list` to see all {count}"));
        }
        lines
    }
}

fn place_of(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_never_means_two_moves() {
        for set in 1..1u32 << 12 {
            let pits: Vec<usize> = (1..=12).filter(|pit| set >> (pit - 1) & 1 == 1).collect();
            let menu = Menu::new(&pits);
            let pick = |number: usize| pits[menu.pick(&number.to_string()).unwrap()];
            let mut picked: Vec<usize> = (1..=pits.len()).map(pick).collect();
            for (number, &pit) in (1..).zip(&picked) {
                assert!(pit == number || !pits.contains(&number), "{pits:?}");
            }
            picked.sort_unstable();
            assert_eq!(picked, pits);
        }
    }

    #[test]
    fn a_long_list_is_cut_but_its_numbers_still_count() {
        let menu = Menu::new(&["24/22 24/22 13/11 13/11"; 300]);
        let lines = menu.lines(20);
        assert_eq!(lines.len(), 21);
        assert!(lines.iter().all(|line| line.len() <= WIDTH));
        assert!(lines[20].contains("all 300"));
        assert_eq!(
            [menu.pick("300"), menu.pick("301"), menu.pick("0")],
            [Some(299), None, None]
        );
    }
}
