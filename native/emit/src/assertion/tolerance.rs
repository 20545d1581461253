//! How closely floating-point values are compared.

use mockless_model::Literal;

use crate::literal;

/// The delta for comparing these values: about the ninth digit of the largest double, or the fifth of a float.
/// `None` for values that must match exactly, such as NaN.
pub fn tolerance(values: &[Literal]) -> Option<String> {
    let magnitude = |literal: &Literal| {
        let value = match *literal {
            Literal::Float(value) => f64::from(value),
            Literal::Double(value) => value,
            _ => return None,
        };
        let is_special = literal::named_constant(literal).is_some() || (value == 0.0 && value.is_sign_negative());
        (!is_special).then_some(value.abs())
    };
    let largest = values.iter().filter_map(magnitude).reduce(f64::max)?;
    let exponent = if largest == 0.0 { 0 } else { largest.log10().floor() as i32 };
    match values[0] {
        Literal::Float(_) => (exponent > -38).then(|| format!("1e{}f", exponent - 5)),
        _ => (exponent > -300).then(|| format!("1e{}", if exponent.abs() <= 3 { -9 } else { exponent - 9 })),
    }
}

/// Rounds a double to twelve digits, which is well within the tolerance and makes `0.3` of `0.30000000000000004`.
pub fn rounded(literal: &Literal) -> Literal {
    let (Literal::Double(value), Some(tolerance)) = (literal, tolerance(std::slice::from_ref(literal))) else {
        return literal.clone();
    };
    let is_near = |near: &f64| tolerance.parse().is_ok_and(|tolerance: f64| (near - value).abs() < tolerance / 10.0);
    Literal::Double(format!("{value:.11e}").parse().ok().filter(is_near).unwrap_or(*value))
}
