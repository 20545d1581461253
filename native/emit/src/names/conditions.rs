//! Finds what a test's name can say about the arguments of the call under test, and about the calls before it.

use mockless_model::{Arg, Expected, Literal, OpKind, Type};

use super::title::{Clause, Fact, TestView};
use super::{values, variables, words};
use crate::callee::{member_name, parameter_name};

const MOST_MESSAGE_WORDS: usize = 7;

/// Returns the facts, with the most useful one first.
pub fn facts(subject: &TestView) -> Vec<Fact> {
    let test = subject.test;
    let focus = &test.program.statements[test.focus];
    let message = match test.expected.get(&test.focus) {
        Some(Expected::Throws { message: Some(message), .. }) => message.to_string(),
        _ => String::new(),
    };

    let mut positions: Vec<usize> = (leading(subject, test.focus)..focus.args.len()).collect();
    let blames = |position: &usize| mentions(&message, &parameter(subject, test.focus, *position));
    positions.sort_by_key(|position| !blames(position));
    let mut facts = branches(subject);
    for position in &positions {
        let name = parameter(subject, test.focus, *position);
        let described =
            describe(subject, test.focus, &focus.args[*position], &format!("argument {position}"), &name, 1);
        // An edge case that the message does not mention may have nothing to do with the exception.
        let is_relevant = blames(position) || reason(&message).is_none();
        // Leave out a fact such as "when text is text", and one that a branch's condition already states.
        let is_new =
            |fact: &Fact| fact.text != format!("{name}Is{name}") && facts.iter().all(|it| it.text != fact.text);
        let news: Vec<Fact> = described.into_iter().filter(is_new).collect();
        facts.extend(news.into_iter().map(|fact| Fact { is_notable: fact.is_notable && is_relevant, ..fact }));
    }
    let is_explained = facts.iter().any(|fact| fact.is_notable);
    if let Some(reason) = reason(&message) {
        facts.push(Fact::new(Clause::Because, "message", "", reason).notable(!is_explained));
    }

    let has_reason = !test.conditions.is_empty() || (!is_explained && reason(&message).is_some());

    let (history, origin) = history(subject);
    for (distance, &at) in history.iter().enumerate() {
        let call = words::upper_camel(member_name(&test.program, at));
        let op = &test.program.statements[at].op;
        let times = history.iter().filter(|&&other| test.program.statements[other].op == *op).count();
        let topic = format!("call {call}");
        facts.push(Fact::new(Clause::After, &topic, "", call.clone()).notable(distance == 0 && !has_reason));
        if times > 1 {
            let times = if times == 2 { "Twice".to_owned() } else { values::count(times, "Time") };
            facts.push(Fact::new(Clause::After, &topic, "times", call + &times));
        }
    }
    let types: Vec<String> = positions.iter().map(|&position| words::of_type(focus.op.param(position))).collect();
    if subject.callees[test.focus].as_ref().is_some_and(|callee| callee.is_overloaded()) {
        let count = if types.is_empty() { "NoArguments".to_owned() } else { values::count(types.len(), "Argument") };
        if (1..=3).contains(&types.len()) {
            facts.push(Fact::new(Clause::With, "overload", "types", types.join("And")));
        }
        facts.push(Fact::new(Clause::With, "overload", "count", count));
    }
    for &at in history.iter().chain(&origin) {
        let prefix = if Some(at) == origin { "Initial" } else { "Earlier" };
        facts.extend(arguments_of(subject, at, &format!("{prefix} {}", member_name(&test.program, at)), prefix, 0));
    }
    for at in (0..test.focus).rev().filter(|at| !history.contains(at)) {
        let statement = &test.program.statements[at];
        let fact = match &statement.op.kind {
            OpKind::Call(member) | OpKind::CallStatic(member) => (Clause::After, words::upper_camel(&member.name)),
            OpKind::GetStatic(member) => (Clause::With, words::upper_camel(&member.name)),
            OpKind::Construct(_) | OpKind::Block(_) | OpKind::Value => {
                (Clause::With, words::of_type(&statement.op.returns))
            }
            _ => continue,
        };
        facts.push(Fact::new(fact.0, &format!("call {}", fact.1), "", fact.1));
    }
    facts
}

/// The conditions of the branches that only this test takes. They share a [`Fact::topic`], so a name has only one.
fn branches(subject: &TestView) -> Vec<Fact> {
    let word = |word: &str| match word.strip_prefix('#') {
        Some(unit) => values::spelled(&Literal::Char(unit.parse().ok()?)),
        None => Some(word.parse().map_or_else(|_| words::upper_camel(word), words::number)),
    };
    let texts = subject.test.conditions.iter().filter_map(|condition| condition.split(' ').map(word).collect());
    texts
        .enumerate()
        .map(|(rank, text)| Fact::new(Clause::When, "branch", &rank.to_string(), text).notable(rank == 0))
        .collect()
}

/// What to call the parameter at a position of a statement's arguments.
pub fn parameter(subject: &TestView, at: usize, position: usize) -> String {
    let statement = &subject.test.program.statements[at];
    let Some(own) = position.checked_sub(leading(subject, at)) else { return "Receiver".to_owned() };
    let declared = parameter_name(&statement.op, subject.callees[at].as_ref(), position);
    let letter = declared.clone().filter(|name| name.len() == 1 && name.starts_with(char::is_alphabetic));
    let is_usable = |name: &String| variables::is_descriptive(name) || name == "id";
    match declared.filter(is_usable).map(|name| words::upper_camel(&name)).filter(|name| !name.is_empty()) {
        Some(name) => name,
        None if statement.args.len() - leading(subject, at) == 1 => "Input".to_owned(),
        None => {
            let noun = |position: usize| variables::for_type(statement.op.param(position));
            let is_the_only =
                (leading(subject, at)..statement.args.len()).filter(|&it| noun(it) == noun(position)).count() == 1;
            match letter {
                _ if is_the_only && noun(position) != "value" => words::upper_camel(&noun(position)),
                Some(letter) => letter.to_uppercase(),
                None => words::ordinal(own + 1) + "Argument",
            }
        }
    }
}

pub fn literal_of<'a>(subject: &'a TestView, arg: &'a Arg) -> Option<&'a Literal> {
    match arg {
        Arg::Literal(literal) => Some(literal),
        Arg::Var(var) => {
            let statement = &subject.test.program.statements[*var];
            if statement.op.kind == OpKind::Value { literal_of(subject, statement.args.first()?) } else { None }
        }
    }
}

fn leading(subject: &TestView, at: usize) -> usize {
    let has_receiver = subject.test.program.statements[at].op.has_receiver();
    subject.callees[at].as_ref().map_or(usize::from(has_receiver), |callee| callee.leading)
}

/// The calls that prepared the object under test, the latest first, and the statement that made that object.
fn history(subject: &TestView) -> (Vec<usize>, Option<usize>) {
    let (test, statements) = (subject.test, &subject.test.program.statements);
    let Some(mut object) = statements[test.focus].receiver() else { return (Vec::new(), None) };
    let mut calls = Vec::new();
    for at in (0..test.focus).rev() {
        let (OpKind::Call(_), Some(receiver)) = (&statements[at].op.kind, statements[at].receiver()) else { continue };
        let is_fluent = at == object && test.program.type_of(receiver) == test.program.type_of(at);
        let is_query = test.expected.contains_key(&at) || (at != object && test.program.is_used(at));
        if is_fluent || (receiver == object && !is_query) {
            calls.push(at);
            object = receiver;
        }
    }
    (calls, Some(object))
}

fn arguments_of(subject: &TestView, at: usize, topic: &str, prefix: &str, depth: usize) -> Vec<Fact> {
    let args = &subject.test.program.statements[at].args;
    let one = |position: usize| {
        let name = parameter(subject, at, position);
        let name = if name.starts_with(prefix) { name } else { format!("{prefix}{name}") };
        describe(subject, at, &args[position], &format!("{topic} {position}"), &name, depth)
    };
    (leading(subject, at)..args.len()).flat_map(one).map(|fact| fact.notable(false)).collect()
}

/// Facts about one argument of statement `user`, from the coarsest to the finest.
fn describe(subject: &TestView, user: usize, arg: &Arg, topic: &str, name: &str, depth: usize) -> Vec<Fact> {
    let program = &subject.test.program;
    let fact = |aspect: &str, predicate: String| Fact::new(Clause::When, topic, aspect, format!("{name}{predicate}"));
    // Describe an object's content only if no earlier statement has used it, and so may have changed it.
    let is_untouched =
        arg.var().is_none_or(|var| !program.statements[var + 1..user].iter().any(|s| s.args.contains(arg)));
    if let Some(literal) = literal_of(subject, arg) {
        if !is_untouched && matches!(literal, Literal::Bytes(_) | Literal::Chars(_)) {
            return Vec::new();
        }
        let edge = values::edge(literal).map(|edge| fact("kind", format!("Is{edge}")).notable(true));
        let is_lone_flag = matches!(literal, Literal::Boolean(_)) && program.statements[user].args.len() <= 2;
        let exact = values::spelled(literal).map(|value| fact("value", format!("Is{value}")).notable(is_lone_flag));
        let traits = values::traits(literal).into_iter().filter(|_| edge.is_none());
        let traits: Vec<Fact> = traits.map(|(aspect, text)| fact(&aspect, text)).collect();
        return edge.into_iter().chain(exact).chain(traits).collect();
    }
    let Some(var) = arg.var() else { return Vec::new() };
    let made = &program.statements[var];
    if program.statements[user].receiver() == Some(var) {
        return vec![fact("kind", "IsItself".to_owned()).notable(true)];
    }
    match &made.op.kind {
        OpKind::GetStatic(constant) => {
            let is_enum = subject.index.class(&constant.owner).is_some_and(|class| class.flags.is_enum());
            vec![fact("value", format!("Is{}", words::upper_camel(&constant.name))).notable(is_enum)]
        }
        OpKind::ArrayOf | OpKind::ListOf | OpKind::SetOf if is_untouched => {
            if made.args.is_empty() {
                return vec![fact("kind", "IsEmpty".to_owned()).notable(true)];
            }
            let mut facts = Vec::new();
            if made.args.contains(&Arg::Literal(Literal::Null)) {
                facts.push(fact("kind", "ContainsNull".to_owned()).notable(true));
            }
            if made.op.kind != OpKind::SetOf {
                facts.push(fact("length", format!("Has{}", values::count(made.args.len(), "Element"))));
            }
            for (position, element) in made.args.iter().enumerate() {
                let value =
                    literal_of(subject, element).and_then(|literal| values::spelled(literal).or(values::edge(literal)));
                facts.extend(value.map(|value| fact(&format!("element {position}"), format!("Contains{value}"))));
            }
            facts
        }
        OpKind::Construct(_) | OpKind::CallStatic(_) | OpKind::Block(_) => {
            let class = words::of_type(&made.op.returns);
            let is_informative = class != name && made.op.returns != Type::object();
            let mut facts: Vec<Fact> = is_informative.then(|| fact("kind", format!("Is{class}"))).into_iter().collect();
            if depth > 0 && is_untouched {
                let topic = format!("{topic} of {}", member_name(program, var));
                facts.extend(arguments_of(subject, var, &topic, name, depth - 1));
            }
            facts
        }
        _ => Vec::new(),
    }
}

fn mentions(message: &str, parameter: &str) -> bool {
    let wanted = words::split(parameter);
    !wanted.is_empty() && words::split(message).windows(wanted.len()).any(|window| window == wanted)
}

/// The first clause of a message, if it is a short sentence: `AmountMustBePositive`.
fn reason(message: &str) -> Option<String> {
    const VERBS: [&str; 14] = [
        "Is", "Are", "Was", "Has", "Must", "Cannot", "Can", "May", "Should", "Does", "Exceeds", "Needs", "Requires",
        "Contains",
    ];
    let clause = message.split([':', ';', ',', '.', '(', '\n']).next()?;
    let words = words::split(clause);
    let is_prose = clause.chars().all(|next| next.is_ascii_alphabetic() || next == ' ');
    let has_verb = words.iter().skip(1).any(|word| VERBS.contains(&word.as_str()));
    let text = if has_verb { words.concat() } else { format!("Of{}", words.concat()) };
    let starts_with_verb = words.first().is_some_and(|word| VERBS.contains(&word.as_str()));
    let text = if starts_with_verb { format!("It{}", words.concat()) } else { text };
    (is_prose && (2..=MOST_MESSAGE_WORDS).contains(&words.len()) && text.len() <= 40).then_some(text)
}
