//! Names local variables for the parameter that they are passed as, the getter that they came from, or their type.

use std::collections::{BTreeMap, BTreeSet};

use mockless_index::ClassIndex;
use mockless_model::{Arg, BlockKind, OpKind, Origin, Param, Primitive, TestCase, Type};

use super::{english, values, words};
use crate::callee::{Callee, member_name, parameter_name};

/// No variable gets one of these names, since it would hide the package in a qualified name.
const PACKAGE_ROOTS: [&str; 8] = ["java", "javax", "jakarta", "org", "com", "net", "io", "dev"];
const LONGEST_NAME: usize = 16;

#[derive(Clone, Default)]
pub struct Variables {
    names: BTreeMap<usize, String>,
    taken: BTreeSet<String>,
}

impl Variables {
    /// Chooses a name for each statement in `named`. `variables` holds the names that are given or taken already.
    pub fn choose(
        index: &ClassIndex,
        package: &str,
        test: &TestCase,
        callees: &[Option<Callee>],
        mut named: Vec<usize>,
        mut variables: Variables,
    ) -> Self {
        variables.reserve(package.split('/').take(1));
        // Name the object under test first, so that it gets `ledger` and not `otherLedger`.
        let subject = test.program.statements.get(test.focus).and_then(|focus| focus.receiver());
        named.retain(|var| !variables.names.contains_key(var));
        named.sort_by_key(|&var| Some(var) != subject);
        for var in named {
            let name = variables.first_free(&candidates(index, test, callees, var, Some(var) == subject));
            variables.names.insert(var, name);
        }
        variables
    }

    pub fn name(&self, var: usize) -> &str {
        &self.names[&var]
    }

    pub fn give(&mut self, var: usize, name: &str) {
        self.taken.insert(name.to_owned());
        self.names.insert(var, name.to_owned());
    }

    pub fn reserve<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.taken.extend(names.into_iter().map(str::to_owned));
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        self.first_free(&[wanted.to_owned()])
    }

    /// Names the parameters of a lambda or method so that they hide no variable. The names stay free for the next one.
    pub fn parameters(&self, params: &[Param]) -> Vec<String> {
        let mut inner = Variables { names: BTreeMap::new(), ..self.clone() };
        let name = |param: &Param| {
            let declared = param.name.iter().filter(|name| is_descriptive(name)).map(|name| name.to_string());
            inner.first_free(&declared.chain([for_type(&param.ty)]).collect::<Vec<_>>())
        };
        params.iter().map(name).collect()
    }

    /// Takes the first usable candidate, or else a variation of the first legal one.
    pub fn first_free(&mut self, candidates: &[String]) -> String {
        let is_legal = |name: &&String| {
            name.starts_with(char::is_alphabetic) && !words::is_keyword(name) && !PACKAGE_ROOTS.contains(&name.as_str())
        };
        let stem = candidates.iter().find(is_legal).map_or("value", String::as_str);
        let legal = candidates.iter().filter(is_legal).cloned();
        let mut names = legal.chain([stem.to_owned()]).chain(words::alternatives(stem));
        let name = names.find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.insert(name.clone());
        name
    }
}

fn candidates(
    index: &ClassIndex,
    test: &TestCase,
    callees: &[Option<Callee>],
    var: usize,
    is_subject: bool,
) -> Vec<String> {
    let statement = &test.program.statements[var];
    let ty = &statement.op.returns;
    let from_member = match &statement.op.kind {
        OpKind::Call(getter) if getter.name.starts_with("get") => words::property(&getter.name),
        OpKind::Call(query) if statement.args.len() == 1 && !ty.is_reference() => Some(query.name.to_string()),
        OpKind::GetField(field) | OpKind::GetStatic(field) => Some(field.name.to_string()),
        _ => None,
    };
    let from_member = from_member.map(|name| words::lower_camel(&name));
    let from_parameter = (var + 1..test.program.len()).find_map(|user| {
        let position = test.program.statements[user].args.iter().position(|arg| *arg == Arg::Var(var))?;
        in_full(&parameter_name(&test.program.statements[user].op, callees[user].as_ref(), position)?)
    });
    let from_type = Some(for_type(ty));
    let result = (var == test.focus).then(|| "result".to_owned());
    let is_domain_type =
        ty.class_name().and_then(|name| index.class(name)).is_some_and(|info| info.origin != Origin::Jdk);
    let is_argument = test.program.statements.get(test.focus).is_some_and(|call| call.args.contains(&Arg::Var(var)));
    let is_receiver = test.program.statements.iter().any(|user| user.receiver() == Some(var));
    let of_class =
        Some(words::lower_camel(&words::of_type(ty))).filter(|name| is_domain_type && name.len() < 2 * LONGEST_NAME);
    let is_from_database = matches!(&statement.op.kind, OpKind::Block(block) if block.kind == BlockKind::Database);
    let order = match (is_subject, result.is_some()) {
        (true, _) => vec![from_type, from_member, by_content(test, var)],
        // A set-up has several repositories, and the parameter that takes one may be only the `value` of `setField`.
        _ if is_from_database => vec![of_class.clone().filter(|_| !statement.args.is_empty()), from_type],
        (_, true) if is_domain_type || matches!(statement.op.kind, OpKind::Construct(_)) => {
            vec![from_member, from_type, result]
        }
        (_, true) => vec![from_member, result],
        _ if is_domain_type && is_receiver && !is_argument => vec![from_type, from_parameter, from_member],
        _ => vec![from_parameter, from_member, from_type, by_content(test, var)],
    };
    order.into_iter().chain([of_class]).flatten().collect()
}

/// Names an object by the one value that it is made from, or the last thing that was done to it: `tenCents`, `paidOrder`.
fn by_content(test: &TestCase, var: usize) -> Option<String> {
    let (program, noun) = (&test.program, words::upper_camel(&for_type(test.program.type_of(var))));
    let last_call =
        (var + 1..test.focus).rfind(|&at| program.statements[at].receiver() == Some(var) && !program.is_used(at));
    if let Some(at) = last_call {
        return Some(words::lower_camel(&(english::state_after(member_name(program, at))? + &noun)));
    }
    let [Arg::Literal(literal)] = &program.statements[var].args[..] else { return None };
    let unit = member_name(program, var).strip_prefix("of").filter(|unit| english::is_plural(unit));
    let name = match (unit, values::edge(literal)) {
        (Some(unit), _) => english::amount(unit, &values::plain(literal)?),
        (None, edge) => edge? + &noun,
    };
    Some(words::lower_camel(&name))
}

/// A parameter's name with its usual abbreviations written out. `None` if it says no more than a type would.
pub fn in_full(name: &str) -> Option<String> {
    const SHORT: &str = "Str:Text String:Text Cs:Text Buf:Buffer Len:Length Off:Offset Idx:Index Pos:Position Val:Value \
        Ch:Character Num:Number Src:Source Dst:Destination Dest:Destination Out:Output In:Input Arr:Array Msg:Message \
        Ctx:Context Req:Request Cls:Type Clazz:Type Expr:Expression Sep:Separator Qty:Quantity Id:Id That:Other";
    let mut all = words::split(name);
    // `theName`, `aName` and `pName` are styles of naming parameters.
    if all.len() > 1 && ["The", "A", "An", "P"].contains(&all[0].as_str()) {
        all.remove(0);
    }
    let long = |word: &str| SHORT.split_whitespace().find_map(|pair| pair.strip_prefix(word)?.strip_prefix(':'));
    if let [word] = &all[..]
        && let Some(long) = long(word)
    {
        return Some(words::lower_camel(long));
    }
    (is_descriptive(name) && name != "object" && !all.is_empty()).then(|| words::lower_camel(&all.concat()))
}

/// Whether a parameter's name says more than its type would.
pub fn is_descriptive(name: &str) -> bool {
    name.len() > 2 && !name.contains('$') && !name.ends_with(|last: char| last.is_ascii_digit()) && name != "obj"
}

fn is_of_own_class(list: &Type) -> bool {
    list.arguments().first().and_then(Type::class_name).is_some_and(|class| !class.package().starts_with("java"))
}

pub fn for_type(ty: &Type) -> String {
    let name = match (ty, ty.unboxed()) {
        (_, Some(Primitive::Boolean)) => "flag",
        (_, Some(Primitive::Char)) => "character",
        (_, Some(_)) => "number",
        (Type::Array(element), _) => match &**element {
            Type::Primitive(Primitive::Byte) => "bytes",
            Type::Primitive(Primitive::Char) => "chars",
            Type::Array(_) => "rows",
            element => return english::with_s(&for_type(element)),
        },
        (Type::Class(name, _), _) => match name.as_str() {
            "java/lang/String" | "java/lang/CharSequence" => "text",
            "java/lang/Class" => "type",
            "java/lang/Object" => "value",
            "java/util/ArrayList" | "java/util/List" if is_of_own_class(ty) => {
                return english::plural(&for_type(&ty.arguments()[0]));
            }
            _ => {
                let parts = words::split(&words::of_type(ty));
                // Shorten a long name to its last noun, skipping abbreviations and `Impl`.
                let is_noun =
                    |word: &String| word.len() > 3 && word != "Impl" || ["Map", "Set", "Key"].contains(&&**word);
                let noun = parts.iter().rposition(is_noun).filter(|_| parts.concat().len() > LONGEST_NAME);
                return words::lower_camel(&noun.map_or_else(|| parts.concat(), |at| parts[at].clone()));
            }
        },
        _ => "value",
    };
    name.to_owned()
}
