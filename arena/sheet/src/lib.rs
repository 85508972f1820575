//! Reads CSV files as people and spreadsheets save them: results, a run's faults and class lists.
//!
//! A file may have commas, semicolons, tabs or bars, any line ends, a title above its header, and
//! empty rows. The caller knows its columns, so it picks the header from the lines that may be one.
//!
//! ```
//! use arena_sheet::Sheet;
//!
//! let sheet = Sheet::from_bytes(b"Class of 9\r\nTeam;Full name\r\n;\r\nRed; Ann \r\n")?;
//! let header = sheet.headers()?.find(|header| header.has("team")).unwrap();
//! let name = header.needed_column("full_name").unwrap();
//! let mut rows = sheet.rows(&header)?;
//! let row = rows.next_row()?.unwrap();
//! assert_eq!((row.line(), &*row.text(name)), (4, "Ann"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cell;
mod header;
mod line_ends;
mod row;
mod rows;
mod sheet;

pub use header::Header;
pub use row::Row;
pub use rows::Rows;
pub use sheet::{OpenError, Sheet};
