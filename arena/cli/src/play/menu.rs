//! The legal moves as a numbered list.

/// The width of the list, in characters.
const WIDTH: usize = 80;

pub struct Menu {
    /// The text of each legal move, in order.
    texts: Vec<String>,
    /// Where moves are themselves numbers the list has none of its own, so that a number is the move.
    is_numbered: bool,
}

impl Menu {
    pub fn new(texts: Vec<String>) -> Self {
        let is_numbered = texts.iter().all(|text| text.parse::<i64>().is_err());
        Self { texts, is_numbered }
    }

    /// If the text is a number in the list, the index of its move.
    pub fn pick(&self, text: &str) -> Option<usize> {
        let index = text.parse::<usize>().ok()?.checked_sub(1)?;
        (self.is_numbered && index < self.texts.len()).then_some(index)
    }

    /// What to type, for someone who typed something else.
    pub fn advice(&self) -> String {
        if self.is_numbered {
            format!("Type a move, or a number from 1 to {}.", self.texts.len())
        } else {
            "Type one of the moves in the list.".to_owned()
        }
    }

    /// The list in aligned columns, cut after this many lines.
    pub fn lines(&self, max_lines: usize) -> Vec<String> {
        let count = self.texts.len();
        let digits = count.to_string().len();
        let texts = self.texts.iter();
        let longest = texts.clone().map(String::len).max().unwrap_or_default();
        let cell = |(number, text)| {
            if self.is_numbered {
                format!("  {number:>digits$}) {text:longest$}")
            } else {
                format!("  {text:longest$}")
            }
        };
        let cells: Vec<String> = (1..).zip(texts).map(cell).collect();
        let columns = (WIDTH / (digits + longest + 4)).max(1);
        let rows = cells.chunks(columns).take(max_lines);
        let mut lines: Vec<_> = rows.map(|row| row.concat().trim_end().to_owned()).collect();
        if lines.len() * columns < count {
            lines.push(format!("  ... type `list` to see all {count}"));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_moves_are_numbers_the_list_has_no_numbers_of_its_own() {
        let menu = Menu::new(["2", "4", "5", "6"].map(String::from).into());
        assert_eq!(menu.lines(9), ["  2  4  5  6"]);
        assert!((0..9).all(|number| menu.pick(&number.to_string()).is_none()));
    }

    #[test]
    fn a_long_list_is_cut_but_its_numbers_still_count() {
        let menu = Menu::new(vec!["24/22 24/22 13/11 13/11".into(); 300]);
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
