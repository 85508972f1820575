//! The flags that set up a sequential test.

use arena_stats::{Model, Sprt};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Beyond this, one side is expected to win every game, and the test has nothing to weigh.
const WIDEST_BOUND: f64 = 1000.0;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Sequential test")]
pub struct SprtArgs {
    /// Test a lead of ELO1 against a lead of ELO0 [default: 0,5]
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = bounds)]
    sprt: Option<(f64, f64)>,
    /// The unit of those bounds [default: logistic]
    #[arg(long, value_name = "MODEL", ignore_case = true, value_parser = model_parser())]
    sprt_model: Option<Model>,
    /// The chance of `better` when the lead is ELO0 [default: 0.05]
    #[arg(long, value_name = "CHANCE", value_parser = error_rate)]
    alpha: Option<f64>,
    /// The chance of `not_better` when the lead is ELO1 [default: 0.05]
    #[arg(long, value_name = "CHANCE", value_parser = error_rate)]
    beta: Option<f64>,
}

impl SprtArgs {
    /// The test, if any of its flags was given.
    pub fn test(&self) -> Option<Sprt> {
        let usual = Sprt::default();
        let (elo0, elo1) = self.sprt.unwrap_or((usual.elo0, usual.elo1));
        let asked =
            self.sprt.is_some() || self.sprt_model.is_some() || self.alpha.or(self.beta).is_some();
        asked.then_some(Sprt {
            elo0,
            elo1,
            model: self.sprt_model.unwrap_or(usual.model),
            alpha: self.alpha.unwrap_or(usual.alpha),
            beta: self.beta.unwrap_or(usual.beta),
        })
    }
}

fn model_parser() -> impl TypedValueParser<Value = Model> {
    PossibleValuesParser::new([
        PossibleValue::new("logistic").help("Ordinary Elo, which fixes the mean score"),
        PossibleValue::new("normalized").help(
            "The lead over the spread of the results, so a test takes about as long in any game",
        ),
    ])
    .map(|name| match &*name.to_ascii_lowercase() {
        "logistic" => Model::Logistic,
        _ => Model::Normalized,
    })
}

fn bounds(text: &str) -> Result<(f64, f64), String> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let (elo0, elo1) = text
        .split_once(',')
        .and_then(|(elo0, elo1)| number(elo0).zip(number(elo1)))
        .ok_or("give two numbers with a comma between them, such as 0,5 or -3,1")?;
    if !(elo0.abs() <= WIDEST_BOUND && elo1.abs() <= WIDEST_BOUND) {
        return Err(format!("a bound is from -{WIDEST_BOUND} to {WIDEST_BOUND}"));
    }
    if elo0 < elo1 {
        Ok((elo0, elo1))
    } else {
        Err("the first bound must be below the second".into())
    }
}

fn error_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|&rate| 0.0 < rate && rate < 0.5);
    rate.ok_or("give a chance above 0 and below 0.5, such as 0.05")
}
