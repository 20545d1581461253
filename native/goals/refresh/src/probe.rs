//! Learns what expressions give now, by running a copy of the file in which each test stops there. A failure's message
//! would not do: each library words it in its own way, and leaves out the type.

use std::collections::{BTreeMap, BTreeSet};

use mockless_gate::TestResult;
use mockless_java::edit::lines_of;
use mockless_java::syntax::quote;
use mockless_model::{ClassName, Expected, Literal, Primitive, Text, Type};
use mockless_module::Module;
use mockless_project::EngineError;

use super::accidents::{self, Frame};
use super::revision::Revision;
use super::sandbox::Sandbox;

const PROBE: &str = include_str!("Probe.java");
const PREFIX: &str = "java.lang.Error: mockless saw ";

#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    /// `is_boxed` if the expression's type is not primitive.
    Value {
        value: Literal,
        is_boxed: bool,
    },
    /// Of a string that is too long to write out.
    Start(Text),
    Constant(ClassName, String),
    /// With the type of the elements.
    Array(Type, Vec<Literal>),
    List(Vec<Literal>),
    /// No literal can stand for it. `text` is its `toString`, or empty if that says nothing.
    Object {
        class: ClassName,
        text: String,
    },
    /// A void call returned.
    Nothing,
    Thrown {
        class: ClassName,
        message: Option<Text>,
    },
}

impl Seen {
    pub fn expected(&self) -> Option<Expected> {
        Some(match self.clone() {
            Seen::Value { value, .. } => Expected::Equals(value),
            Seen::Start(start) => Expected::StartsWith(start),
            Seen::Constant(class, name) => Expected::EnumConstant(class, name.into()),
            Seen::Array(_, items) | Seen::List(items) => Expected::Elements(items),
            Seen::Object { class, .. } => Expected::InstanceOf(class),
            Seen::Nothing => return None,
            Seen::Thrown { class, message } => Expected::Throws { class, message },
        })
    }

    pub fn ty(&self) -> Type {
        match self {
            Seen::Value { value, is_boxed: false } => value.ty().unwrap_or_else(Type::object),
            Seen::Value { value, is_boxed: true } => value.ty().map_or_else(Type::object, |ty| ty.boxed()),
            Seen::Start(_) => Type::string(),
            Seen::Array(element, _) => Type::array(element.clone()),
            _ => Type::object(),
        }
    }
}

pub(super) struct Question<'a> {
    pub test: &'a str,
    /// Of the statement before which it is asked.
    pub offset: usize,
    pub expression: &'a str,
}

#[derive(PartialEq)]
pub(super) struct Answer {
    pub seen: Seen,
    /// It is an exception that no test is written to expect.
    pub is_accident: bool,
}

/// For each test that could be asked, an answer for each row.
pub(super) fn ask(
    sandbox: &mut Sandbox,
    file: &Revision,
    mut questions: Vec<Question>,
) -> Result<BTreeMap<String, Vec<Option<Answer>>>, EngineError> {
    questions.sort_by_key(|question| question.offset);
    // Only javac knows which calls are void.
    let mut void = BTreeSet::new();
    while !questions.is_empty() {
        let (text, ranges) = with_probes(&file.masked_text(), &questions, &void);
        let unit = sandbox.tester.compile(&file.class, &text)?;
        if unit.errors.is_empty() {
            let tests: Vec<String> = questions.iter().map(|question| question.test.to_owned()).collect();
            let module = sandbox.module;
            let answers = sandbox.run(file, &unit.classes, &tests)?.into_iter().filter_map(|(test, result)| {
                let TestResult::Failed(rows) = result else { return None };
                Some((
                    test,
                    rows.iter().map(|row| answer(module, row.first()?.full_message.strip_prefix(PREFIX)?)).collect(),
                ))
            });
            return Ok(answers.collect());
        }
        let mut is_refused =
            ranges.iter().map(|range| unit.errors.iter().any(|error| lines_of(&text, range).contains(&error.line)));
        if !is_refused.clone().any(|refused| refused) {
            break;
        }
        questions.retain(|question| is_refused.next() == Some(false) || void.insert(question.test));
    }
    Ok(BTreeMap::new())
}

fn with_probes(text: &str, questions: &[Question], void: &BTreeSet<&str>) -> (String, Vec<std::ops::Range<usize>>) {
    let (mut result, mut copied, mut ranges) = (String::new(), 0, Vec::new());
    for Question { test, offset, expression } in questions {
        result += &text[copied..*offset];
        copied = *offset;
        let look = match void.contains(test) {
            true => format!("{expression}; mocklessSeen = \"nothing\";"),
            false => format!("mocklessSeen = MocklessProbe.of({expression});"),
        };
        let start = result.len();
        result += &format!(
            "java.lang.String mocklessSeen; try {{ {look} }} catch (java.lang.Throwable mocklessThrown) \
             {{ mocklessSeen = MocklessProbe.thrown(mocklessThrown); }} MocklessProbe.stop(mocklessSeen);\n"
        );
        ranges.push(start..result.len());
    }
    (result + &text[copied..] + PROBE, ranges)
}

/// An exception is followed by the frames of its stack, of which the last may be cut short.
fn answer(module: &Module, message: &str) -> Option<Answer> {
    let mut parts = message.split(" @");
    let seen = read(parts.next()?)?;
    let frame = |text: &str| {
        text.split_once('#').map(|(class, method)| Frame { class: ClassName::new(class), method: method.to_owned() })
    };
    let stack: Vec<Frame> = parts.filter_map(frame).collect();
    let is_accident = match &seen {
        Seen::Thrown { class, message } => accidents::is_accident(module, class, message.as_ref(), &stack),
        _ => false,
    };
    Some(Answer { seen, is_accident })
}

fn read(answer: &str) -> Option<Seen> {
    let words: Vec<&str> = answer.split(' ').collect();
    let scalars = |words: &[&str]| words.iter().map(|word| scalar(word)).collect::<Option<Vec<_>>>();
    Some(match words[..] {
        ["nothing"] => Seen::Nothing,
        [kind @ ("value" | "boxed"), value] => Seen::Value { value: scalar(value)?, is_boxed: kind == "boxed" },
        ["start", hex] => Seen::Start(text(hex)?),
        ["constant", class, name] => Seen::Constant(ClassName::new(class), name.to_owned()),
        ["array", element, ..] => {
            let primitive = Primitive::ALL.into_iter().find(|it| it.keyword() == element);
            Seen::Array(primitive.map_or_else(Type::string, Type::Primitive), scalars(&words[2..])?)
        }
        ["list", ..] => Seen::List(scalars(&words[1..])?),
        ["object", class, hex] => Seen::Object { class: ClassName::new(class), text: text(hex)?.to_string() },
        ["thrown", class, message] => {
            let message = if let Literal::String(text) = scalar(message)? { Some(text) } else { None };
            Seen::Thrown { class: ClassName::new(class), message }
        }
        _ => return None,
    })
}

fn scalar(word: &str) -> Option<Literal> {
    let (kind, value) = word.split_once(':')?;
    Some(match kind {
        "null" => Literal::Null,
        "String" => Literal::String(text(value)?),
        "Character" => Literal::Char(*text(value)?.units().first()?),
        "Class" => Literal::Class(Type::Class(ClassName::new(value), Vec::new())),
        "Boolean" => Literal::Boolean(value.parse().ok()?),
        "Byte" => Literal::Byte(value.parse().ok()?),
        "Short" => Literal::Short(value.parse().ok()?),
        "Integer" => Literal::Int(value.parse().ok()?),
        "Long" => Literal::Long(value.parse().ok()?),
        "Float" => Literal::Float(value.parse().ok()?),
        "Double" => Literal::Double(value.parse().ok()?),
        _ => return None,
    })
}

fn text(hex: &str) -> Option<Text> {
    let units = (0..hex.len()).step_by(4).map(|at| u16::from_str_radix(hex.get(at..at + 4)?, 16).ok());
    units.collect::<Option<Vec<u16>>>().map(Text::from)
}

/// For a person to read.
pub(super) fn shown(seen: &Seen) -> String {
    let literal = |value: &Literal| match value {
        Literal::Null => "null".to_owned(),
        Literal::Class(ty) => format!("{}.class", ty.class_name().map_or("", ClassName::local)),
        Literal::Float(number) if !number.is_finite() => number.to_string(),
        Literal::Double(number) if !number.is_finite() => number.to_string(),
        other => quote(other).unwrap_or_default(),
    };
    let string = |text: &Text| literal(&Literal::String(text.clone()));
    match seen {
        Seen::Value { value, .. } => literal(value),
        Seen::Start(start) => format!("{}...", string(start)),
        Seen::Constant(class, name) => format!("{}.{name}", class.local().replace('$', ".")),
        Seen::Array(_, items) | Seen::List(items) => {
            format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        Seen::Object { class, text } if text.is_empty() => format!("a {}", class.local()),
        Seen::Object { class, text } => format!("{text} (a {})", class.local()),
        Seen::Nothing => "no exception".to_owned(),
        Seen::Thrown { class, message: None } => format!("throws {}", class.local()),
        Seen::Thrown { class, message: Some(text) } => format!("throws {}: {}", class.local(), string(text)),
    }
}
