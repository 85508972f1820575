//! From values to places along a chart's side.

const MAX_TICKS: usize = 6;

/// A mark on an axis.
pub struct Tick {
    pub at: f64,
    pub label: String,
}

pub struct Axis {
    values: [f64; 2],
    /// Where the lowest and the highest value are drawn.
    places: [f64; 2],
    is_logarithmic: bool,
    /// Whether only whole numbers are marked.
    is_of_counts: bool,
}

impl Axis {
    /// An axis that just holds these values.
    pub fn linear(values: impl IntoIterator<Item = f64>, places: [f64; 2]) -> Self {
        let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
        let values = match values.into_iter().fold([f64::MAX, f64::MIN], widen) {
            [low, high] if low < high => [low, high],
            [low, high] if low == high => [low, high + 1.0],
            _ => [1.0, 2.0],
        };
        Self {
            values,
            places,
            is_logarithmic: false,
            is_of_counts: false,
        }
    }

    /// The same, for values of at least 1 that span powers of ten.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>, places: [f64; 2]) -> Self {
        Self {
            is_logarithmic: true,
            ..Self::linear(values, places)
        }
    }

    /// The same axis, with marks at whole numbers only.
    pub fn of_counts(self) -> Self {
        Self {
            is_of_counts: true,
            ..self
        }
    }

    /// Where a value is drawn, to a tenth of a unit.
    pub fn at(&self, value: f64) -> f64 {
        let scale = |value: f64| {
            if self.is_logarithmic {
                value.ln()
            } else {
                value
            }
        };
        let ([low, high], [start, end]) = (self.values.map(scale), self.places);
        let share = (scale(value) - low) / (high - low);
        (10.0 * (start + share * (end - start))).round() / 10.0
    }

    /// A few round values within the axis.
    pub fn ticks(&self) -> Vec<Tick> {
        let [low, high] = self.values;
        let values = if self.is_logarithmic && high >= 10.0 * low {
            magnitudes(low, high)
        } else {
            multiples(low, high, if self.is_of_counts { 0 } else { -9 })
        };
        let tick = |value: f64| Tick {
            at: self.at(value),
            label: match value.abs() {
                1e6.. => format!("{}M", value / 1e6),
                1e4.. => format!("{}k", value / 1e3),
                _ => value.to_string(),
            },
        };
        values.into_iter().map(tick).collect()
    }
}

/// 1, 2, 5, 10, 20 and so on, times a power of ten.
fn round_numbers(first_power: i32) -> impl Iterator<Item = f64> {
    (first_power..15).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)))
}

/// The round numbers in a range, or only its powers of ten if they are too many.
fn magnitudes(low: f64, high: f64) -> Vec<f64> {
    let within = |stride| -> Vec<f64> {
        let numbers = round_numbers(0).step_by(stride);
        numbers
            .filter(|number| (low..=high).contains(number))
            .collect()
    };
    within(if within(1).len() <= MAX_TICKS { 1 } else { 3 })
}

/// The multiples of a round number that are in a range.
fn multiples(low: f64, high: f64, least_power: i32) -> Vec<f64> {
    let step = round_numbers(least_power).find(|step| high - low < step * MAX_TICKS as f64);
    let step = step.unwrap_or(high - low);
    let factors = (low / step).ceil() as i64..=(high / step).floor() as i64;
    // Rounded, so that three tenths print as 0.3.
    let scale = 10f64.powi(-step.log10().floor().min(0.0) as i32);
    let multiple = |factor| (factor as f64 * step * scale).round() / scale;
    factors.map(multiple).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        let labels: Vec<_> = axis.ticks().into_iter().map(|tick| tick.label).collect();
        labels.join(" ")
    }

    #[test]
    fn ticks_are_few_and_round() {
        let places = [0.0, 100.0];
        assert_eq!(
            labels(Axis::linear([-130.0, 95.0], places)),
            "-100 -50 0 50"
        );
        assert_eq!(labels(Axis::linear([0.1, 0.45], places)), "0.1 0.2 0.3 0.4");
        assert_eq!(labels(Axis::linear([0.0, 1.0], places).of_counts()), "0 1");
        assert_eq!(labels(Axis::logarithmic([4.0, 60.0], places)), "5 10 20 50");
        assert_eq!(
            labels(Axis::logarithmic([304.0, 456.0], places)),
            "350 400 450"
        );
        assert_eq!(
            labels(Axis::logarithmic([8.0, 1e6], places)),
            "10 100 1000 10k 100k 1M"
        );
    }

    #[test]
    fn an_axis_of_one_value_or_none_has_finite_places() {
        assert_eq!(Axis::logarithmic([2.0], [0.0, 100.0]).at(2.0), 0.0);
        assert!(Axis::linear([], [0.0, 100.0]).at(0.0).is_finite());
    }
}
