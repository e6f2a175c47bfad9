//! The constant expressions that `tsc` works out for the members of an enum.

use awaken_core::Json;
use oxc_ast::ast::{BinaryOperator, Expression, TemplateLiteral, UnaryOperator};
use oxc_ecmascript::{ToInt32, ToUint32};
use oxc_syntax::number::ToJsString;

use super::limits::MAX_CONSTANT_BYTES;

#[derive(Clone, Debug)]
pub(super) enum Constant {
    Number(f64),
    String(String),
}

impl Constant {
    /// As a JavaScript expression.
    pub(super) fn to_source(&self) -> String {
        match self {
            Constant::Number(number) => number.to_js_string(),
            Constant::String(text) => Json::from(text.as_str()).to_string(),
        }
    }

    fn into_text(self) -> String {
        match self {
            Constant::Number(number) => number.to_js_string(),
            Constant::String(text) => text,
        }
    }
}

/// Counts the bytes of the strings that are copied from constants, since each member can double the one before it.
#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    /// `None` once the budget is spent.
    pub(super) fn copy(&mut self, constant: &Constant) -> Option<Constant> {
        if let Constant::String(text) = constant {
            self.0 = self.0.saturating_add(text.len());
        }
        (!self.is_spent()).then(|| constant.clone())
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0 > MAX_CONSTANT_BYTES
    }
}

/// The value of a name or a member, if it is a constant.
type Lookup<'l, 'a> = dyn FnMut(&Expression<'a>) -> Option<Constant> + 'l;

/// `None` for an expression that has to be run.
pub(super) fn evaluate<'a>(expression: &Expression<'a>, lookup: &mut Lookup<'_, 'a>) -> Option<Constant> {
    match expression {
        Expression::NumericLiteral(number) => Some(Constant::Number(number.value)),
        Expression::StringLiteral(text) if !text.lone_surrogates => Some(Constant::String(text.value.to_string())),
        Expression::TemplateLiteral(template) => evaluate_template(template, lookup),
        Expression::ParenthesizedExpression(inner) => evaluate(&inner.expression, lookup),
        Expression::UnaryExpression(unary) => {
            let Constant::Number(number) = evaluate(&unary.argument, lookup)? else { return None };
            Some(Constant::Number(match unary.operator {
                UnaryOperator::UnaryPlus => number,
                UnaryOperator::UnaryNegation => -number,
                UnaryOperator::BitwiseNot => f64::from(!number.to_int_32()),
                _ => return None,
            }))
        }
        Expression::BinaryExpression(binary) => {
            match (evaluate(&binary.left, lookup)?, evaluate(&binary.right, lookup)?) {
                (Constant::Number(left), Constant::Number(right)) => {
                    calculate(left, binary.operator, right).map(Constant::Number)
                }
                (left, right) if binary.operator == BinaryOperator::Addition => {
                    Some(Constant::String(left.into_text() + &right.into_text()))
                }
                _ => None,
            }
        }
        _ => lookup(expression),
    }
}

fn evaluate_template<'a>(template: &TemplateLiteral<'a>, lookup: &mut Lookup<'_, 'a>) -> Option<Constant> {
    let mut text = String::new();
    for (index, piece) in template.quasis.iter().enumerate() {
        if piece.lone_surrogates {
            return None;
        }
        text.push_str(piece.value.cooked.as_ref()?);
        if let Some(substitution) = template.expressions.get(index) {
            text.push_str(&evaluate(substitution, lookup)?.into_text());
        }
    }
    Some(Constant::String(text))
}

fn calculate(left: f64, operator: BinaryOperator, right: f64) -> Option<f64> {
    Some(match operator {
        BinaryOperator::Addition => left + right,
        BinaryOperator::Subtraction => left - right,
        BinaryOperator::Multiplication => left * right,
        BinaryOperator::Division => left / right,
        BinaryOperator::Remainder => left % right,
        // Here JavaScript departs from IEEE 754, which gives 1.
        BinaryOperator::Exponential if left.abs() == 1.0 && !right.is_finite() => f64::NAN,
        BinaryOperator::Exponential => libm::pow(left, right),
        BinaryOperator::BitwiseOR => f64::from(left.to_int_32() | right.to_int_32()),
        BinaryOperator::BitwiseAnd => f64::from(left.to_int_32() & right.to_int_32()),
        BinaryOperator::BitwiseXOR => f64::from(left.to_int_32() ^ right.to_int_32()),
        BinaryOperator::ShiftLeft => f64::from(left.to_int_32().wrapping_shl(right.to_uint_32())),
        BinaryOperator::ShiftRight => f64::from(left.to_int_32().wrapping_shr(right.to_uint_32())),
        BinaryOperator::ShiftRightZeroFill => f64::from(left.to_uint_32().wrapping_shr(right.to_uint_32())),
        _ => return None,
    })
}
