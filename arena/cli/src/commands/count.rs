//! Reads a count as people write it.

/// A parser for a count from 1 to `max`, such as `10000`, `10,000`, `10k` or `1e4`.
pub fn up_to(max: u64) -> impl Fn(&str) -> Result<u64, String> + Clone + Send + Sync {
    move |text| match parse(text) {
        Some(count) if (1..=max.into()).contains(&count) => Ok(count as u64),
        Some(_) => Err(format!("it is not in 1..={max}")),
        None => Err("write a whole number, such as 10000, 10,000, 10k or 1e4".to_owned()),
    }
}

/// `None` for what is no whole number, or could be two, as `10.000` could.
fn parse(text: &str) -> Option<u128> {
    let text = text.trim().to_ascii_lowercase();
    let text = text.strip_prefix('+').unwrap_or(&text);
    let (number, exponent) = match (
        text.strip_suffix('k'),
        text.strip_suffix('m'),
        text.split_once('e'),
    ) {
        (Some(number), ..) => (number, 3),
        (_, Some(number), _) => (number, 6),
        (.., Some((number, exponent))) => (number, exponent.parse::<u32>().ok()?),
        _ => (text, 0),
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let groups: Vec<&str> = whole.split([',', '_', ' ', '\'']).collect();
    let digits = groups.concat() + fraction;
    let is_grouped_well = !groups[0].is_empty() && groups[1..].iter().all(|group| group.len() == 3);
    if !is_grouped_well || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let scale = 10u128.saturating_pow(exponent.checked_sub(fraction.len() as u32)?);
    Some(digits.parse().unwrap_or(u128::MAX).saturating_mul(scale))
}
