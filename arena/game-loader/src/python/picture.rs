//! The shapes that a Python game draws, as a picture.

use games::{Paint, Picture};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Drawing {
    size: (i32, i32),
    shapes: Vec<Shape>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Rect([i32; 4], Paint),
    Disc([i32; 3], Paint),
    Text([i32; 3], Paint, String),
    Spot([i32; 4], String),
}

impl From<Drawing> for Picture {
    fn from(Drawing { size, shapes }: Drawing) -> Self {
        let mut picture = Picture::new(size.0, size.1);
        for shape in shapes {
            match shape {
                Shape::Rect([x, y, width, height], paint) => {
                    picture.rect((x, y), (width, height), paint)
                }
                Shape::Disc([x, y, radius], paint) => picture.disc((x, y), radius, paint),
                Shape::Text([x, y, height], paint, text) => {
                    picture.text((x, y), height, paint, &text)
                }
                Shape::Spot([x, y, width, height], name) => {
                    picture.name_spot((x, y), (width, height), name)
                }
            }
        }
        picture
    }
}
