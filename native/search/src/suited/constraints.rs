//! Fits the values for a parameter to its validation annotations, and to the regular expressions of its class.

use mockless_analysis::Demand;
use mockless_model::{Literal, Member};

use super::Param;
use crate::catalog::Shape;
use crate::compose::Composer;
use crate::tuning::*;
use crate::values::{self, kinds, words_of};

impl Composer<'_> {
    /// Keeps the values that the annotations allow, and adds some that are made for them.
    pub(super) fn constrain(&self, param: Param, shape: Shape, values: &mut Vec<Literal>) {
        let demands = self.demands(param);
        if demands.is_empty() {
            return;
        }
        let mut all = values.clone();
        all.extend(demands.iter().flat_map(|demand| made_for(demand, shape)));
        all.retain(|value| demands.iter().all(|demand| meets(value, demand)));
        if !all.is_empty() {
            *values = all;
        }
    }

    /// What is demanded of the parameter, or of the field that has its name or that of its setter.
    fn demands(&self, param: Param) -> Vec<&Demand> {
        if let Some(property) = self.catalog.property(param) {
            return property.demands.iter().collect();
        }
        let Some(member) = self.catalog.op(param.0).op.member() else { return Vec::new() };
        let name = words_of(&self.param_name(param).unwrap_or_default());
        let property = words_of(member.name.strip_prefix("set").unwrap_or(&member.name));
        let own = self.catalog.subject.constraints.iter().filter(|constraint| {
            [&name, &property].contains(&&words_of(&constraint.name))
                && self.catalog.index.is_subclass(&member.owner, &constraint.class)
        });
        own.map(|constraint| &constraint.demand).collect()
    }

    /// Plain texts that match the regular expressions in the class of the parameter's operation.
    pub(super) fn texts_for_patterns(&self, param: Param) -> Vec<String> {
        let Some(member) = self.catalog.op(param.0).op.member() else { return Vec::new() };
        let Some(code) = self.catalog.index.code(&member.owner).filter(|_| !self.is_jdk(&member.owner)) else {
            return Vec::new();
        };
        let is_regex_call = |call: &Member| {
            call.owner.is("java/util/regex/Pattern") || (call.owner.is("java/lang/String") && &*call.name == "matches")
        };
        let mut called = code.methods.iter().filter(|method| method.member.name == member.name);
        let reads_pattern = called.any(|it| it.reads.iter().any(|field| field.descriptor.ends_with("/Pattern;")));
        let is_near = |method: &Member| method.name == member.name || (reads_pattern && &*method.name == "<clinit>");
        let methods = code.methods.iter().filter(|it| is_near(&it.member) && it.calls.iter().any(is_regex_call));
        let texts = methods.flat_map(|method| &method.constants).filter_map(Literal::text).map(|text| text.to_string());
        let regexes = texts.filter(|text| text.contains(['[', '\\'])).take(MOST_PATTERNS_OF_CLASS);
        regexes.flat_map(|regex| values::plain_matches(&regex)).filter(|text| text.len() > 1).collect()
    }
}

fn made_for(demand: &Demand, shape: Shape) -> Vec<Literal> {
    let text = |text: &String| Literal::string(text);
    match (demand, shape) {
        (Demand::Pattern(regex), Shape::String) => values::plain_matches(regex).iter().map(text).collect(),
        (Demand::Email, Shape::String) => {
            kinds::texts_for(&["email".to_owned()]).into_iter().flat_map(|kind| &kind.values).map(text).collect()
        }
        (Demand::Length(least, most), Shape::String) => {
            let length = (*least).max(USUAL_WORD_LENGTH.min(*most)).clamp(0, LONGEST_TEXT as i64);
            values::of_length(length as usize).iter().map(|units| values::text(shape, units)).collect()
        }
        (Demand::Range(least, most), Shape::Number(kind)) => {
            let inside = [least.saturating_add(2), least.saturating_add(5), most.saturating_sub(2), *least, *most];
            inside.into_iter().filter(|it| it.unsigned_abs() < 1 << 30).map(|it| values::number(kind, it)).collect()
        }
        _ => Vec::new(),
    }
}

fn meets(value: &Literal, demand: &Demand) -> bool {
    match (demand, value.text(), values::integer_of(value)) {
        (Demand::Pattern(regex), Some(text), _) => values::matches(regex, &text.to_string()),
        (Demand::Email, Some(text), _) => text.to_string().contains('@'),
        (Demand::Length(least, most), Some(text), _) => (*least..=*most).contains(&(text.units().len() as i64)),
        (Demand::Range(least, most), _, Some(number)) => (*least..=*most).contains(&number),
        _ => true,
    }
}
