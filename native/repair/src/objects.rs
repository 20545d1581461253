//! Makes real objects, to replace a `new` of an abstract type and to pass to a call that a repair adds.

use mockless_java::Import;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Origin, Param, Primitive, Type};

use crate::members::Callable;
use crate::symbols::{Cause, SymbolError};
use crate::{Fix, ResolvedFile, Rule};

/// How deep constructor calls may nest in a made-up argument.
const MAX_DEPTH: usize = 4;
const MOST_SUBTYPES: usize = 40;
/// The most constructors and factories that are tried for one object, since each level multiplies the choices.
const MOST_ATTEMPTS: usize = 400;

/// The usual implementations of the JDK's abstract types, which have too many to choose among by signature.
const USUAL: [(&str, &str); 10] = [
    ("java/util/Collection", "java/util/ArrayList"),
    ("java/util/List", "java/util/ArrayList"),
    ("java/util/Set", "java/util/LinkedHashSet"),
    ("java/util/Map", "java/util/LinkedHashMap"),
    ("java/util/Queue", "java/util/ArrayDeque"),
    ("java/util/Deque", "java/util/ArrayDeque"),
    ("java/io/Writer", "java/io/StringWriter"),
    ("java/io/Reader", "java/io/StringReader"),
    ("java/io/OutputStream", "java/io/ByteArrayOutputStream"),
    ("java/io/InputStream", "java/io/ByteArrayInputStream"),
];

/// Fixed values for the JDK's classes that have no constructor to call, or one that reads the clock or is random.
/// Each `{}` stands for the next of the classes.
const STEADY: [(&str, &[&str]); 16] = [
    (
        "{}.fixed({}.parse(\"2024-01-15T10:00:00Z\"), {}.UTC)",
        &["java/time/Clock", "java/time/Instant", "java/time/ZoneOffset"],
    ),
    ("{}.parse(\"2024-01-15T10:00:00Z\")", &["java/time/Instant"]),
    ("{}.parse(\"2024-01-15T10:00:00Z\")", &["java/time/OffsetDateTime"]),
    ("{}.parse(\"2024-01-15T10:00:00Z\")", &["java/time/ZonedDateTime"]),
    ("{}.of(2024, 1, 15, 10, 0)", &["java/time/LocalDateTime"]),
    ("{}.of(2024, 1, 15)", &["java/time/LocalDate"]),
    ("{}.ofSeconds(30)", &["java/time/Duration"]),
    ("{}.of(\"UTC\")", &["java/time/ZoneId"]),
    ("new {}(1_705_312_800_000L)", &["java/util/Date"]),
    ("new {}(42)", &["java/util/Random"]),
    ("new {}(0, 1)", &["java/util/UUID"]),
    ("{}.ROOT", &["java/util/Locale"]),
    ("{}.empty()", &["java/util/Optional"]),
    ("{}.getInstance(\"EUR\")", &["java/util/Currency"]),
    ("{}.forName(\"UTF-8\")", &["java/nio/charset/Charset"]),
    ("{}.ONE", &["java/math/BigDecimal"]),
];

/// Replaces an abstract type in a `new` by the nearest implementation that takes the same arguments.
pub fn make_concrete(file: &ResolvedFile, error: &SymbolError) -> Option<Fix> {
    let Cause::Abstract(wanted) = &error.cause else { return None };
    let (written, arguments) = (error.node.child(Role::Type)?, file.arguments_of(error.node));
    let takes_them = |class: &ClassName| constructors(file, class).iter().any(|it| file.accepts(it, &arguments));
    let mut classes = implementations(file, &wanted_type(file, error.node, wanted)).into_iter();
    let class = classes.find(|class| file.is_instantiable(class) && takes_them(class))?;
    let mut edit = Fix::new(Rule::ConcreteType, replaced(wanted, &class), written.range(), "");
    let is_generic = written.is(Kind::GenericType) && !file.index.class(&class)?.type_params.is_empty();
    edit.text = file.spell(&class, &mut edit.imports) + if is_generic { "<>" } else { "" };
    Some(edit)
}

/// Replaces a `new` of an abstract type by the nearest implementation that can be built. Arguments that were written are
/// all kept, and the others are made up.
pub fn build_concrete(file: &ResolvedFile, error: &SymbolError) -> Option<Fix> {
    let Cause::Abstract(wanted) = &error.cause else { return None };
    let has_arguments = error.node.arguments().next().is_some();
    if has_arguments && let Some(fix) = make_concrete(file, error) {
        return Some(fix);
    }
    implementations(file, &wanted_type(file, error.node, wanted)).iter().find_map(|class| {
        let mut builder = Builder::new(file, vec![wanted.clone()]);
        let text = builder.object_of(class, Some(error.node))?;
        let fix = Fix::new(Rule::ConcreteType, replaced(wanted, class), error.node.range(), text);
        Some(Fix { imports: builder.finish(), ..fix })
    })
}

/// Expressions that each make an object of another implementation of a type, the nearest first, with their imports.
pub fn examples(file: &ResolvedFile, wanted: &ClassName, most: usize) -> Vec<(String, Vec<Import>)> {
    let example = |class: ClassName| {
        let mut builder = Builder::new(file, vec![wanted.clone()]);
        Some((builder.object_of(&class, None)?, builder.finish()))
    };
    implementations(file, &Type::Class(wanted.clone(), Vec::new())).into_iter().filter_map(example).take(most).collect()
}

/// Writes an argument list of plain values for these parameters. `None` if one of them cannot be given a value.
pub fn arguments(file: &ResolvedFile, params: &[Param], imports: &mut Vec<Import>) -> Option<String> {
    let mut builder = Builder { imports: imports.clone(), ..Builder::new(file, Vec::new()) };
    let text = builder.arguments(params, None)?;
    *imports = builder.finish();
    Some(text)
}

/// Writes the expression for one object. It never writes `null`.
struct Builder<'f, 'k> {
    file: &'f ResolvedFile<'k>,
    imports: Vec<Import>,
    /// The types that are being made, each for the one before it. None of them can be an argument again.
    in_making: Vec<ClassName>,
    attempts_left: usize,
}

impl<'f, 'k> Builder<'f, 'k> {
    fn new(file: &'f ResolvedFile<'k>, in_making: Vec<ClassName>) -> Self {
        Builder { file, imports: Vec::new(), in_making, attempts_left: MOST_ATTEMPTS }
    }

    fn finish(mut self) -> Vec<Import> {
        self.imports.sort();
        self.imports.dedup();
        self.imports
    }

    /// Calls a constructor or a static factory of the class. All arguments of `call` are passed to it, in their order.
    fn object_of(&mut self, class: &ClassName, call: Option<Node>) -> Option<String> {
        let file = self.file;
        let info = file.index.class(class)?;
        let usable = if file.is_instantiable(class) { constructors(file, class) } else { Vec::new() };
        for maker in usable.into_iter().chain(factories(file, class)) {
            self.attempts_left = self.attempts_left.checked_sub(1)?;
            let Some(given) = self.arguments(&maker.info.params, call) else { continue };
            let name = file.spell(class, &mut self.imports);
            return Some(match maker.info.is_constructor() {
                true if info.type_params.is_empty() => format!("new {name}({given})"),
                true => format!("new {name}<>({given})"),
                false => format!("{name}.{}({given})", maker.info.name),
            });
        }
        let is_own = |ty: &Type| ty.class_name() == Some(class);
        let constant = file.visible_fields(class).into_iter().find(|it| it.flags.is_static() && is_own(&it.ty))?;
        let takes_them = call.is_none_or(|call| call.arguments().next().is_none());
        let is_steady = info.origin != Origin::Jdk;
        (takes_them && is_steady).then(|| format!("{}.{}", file.spell(class, &mut self.imports), constant.name))
    }

    fn arguments(&mut self, params: &[Param], call: Option<Node>) -> Option<String> {
        let (file, imports_before) = (self.file, self.imports.len());
        let written = call.into_iter().flat_map(|call| call.arguments().zip(file.arguments_of(call)));
        let mut written = written.peekable();
        let values =
            params.iter().map(|param| match written.next_if(|(_, argument)| file.passes(argument, &param.ty)) {
                Some((node, _)) => Some(node.text().to_owned()),
                None => self.value(&param.ty, param.name.as_deref()),
            });
        let values = values.collect::<Option<Vec<String>>>().filter(|_| written.peek().is_none());
        if values.is_none() {
            self.imports.truncate(imports_before);
        }
        Some(values?.join(", "))
    }

    fn value(&mut self, ty: &Type, name: Option<&str>) -> Option<String> {
        let file = self.file;
        if let Some(primitive) = ty.unboxed() {
            return Some(plain(primitive).to_owned());
        }
        if let Type::Array(element) = ty {
            let value = self.value(element, name)?;
            let element = match &**element {
                Type::Class(class, arguments) if arguments.is_empty() => file.spell(class, &mut self.imports),
                Type::Primitive(_) => element.to_string(),
                _ => return None,
            };
            return Some(format!("new {element}[] {{{value}}}"));
        }
        let class = ty.class_name()?;
        if file.index.is_subclass(&ClassName::new("java/lang/String"), class) {
            return Some(format!("\"{}\"", name.filter(|name| name.is_ascii()).unwrap_or("name")));
        }
        if let Some((pattern, classes)) = STEADY.iter().find(|(_, classes)| class.is(classes[0])) {
            let fill = |text: String, class: &&str| {
                text.replacen("{}", &file.spell(&ClassName::new(class), &mut self.imports), 1)
            };
            return Some(classes.iter().fold((*pattern).to_owned(), fill));
        }
        let info = file.index.class(class).filter(|_| file.index.is_accessible(class, &file.package))?;
        if let Some(constant) = info.fields.iter().find(|field| field.flags.is_enum()) {
            return Some(format!("{}.{}", file.spell(class, &mut self.imports), constant.name));
        }
        if self.in_making.len() >= MAX_DEPTH || self.in_making.contains(class) || self.attempts_left == 0 {
            return None;
        }
        self.in_making.push(class.clone());
        let object = implementations(file, ty).iter().find_map(|class| self.object_of(class, None));
        self.in_making.pop();
        object
    }
}

fn plain(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Boolean => "true",
        Primitive::Byte => "(byte) 1",
        Primitive::Char => "'a'",
        Primitive::Short => "(short) 1",
        Primitive::Int => "1",
        Primitive::Long => "1L",
        Primitive::Float => "1f",
        Primitive::Double => "1.0",
    }
}

fn replaced(wanted: &ClassName, class: &ClassName) -> String {
    format!("{} is abstract; used {}.", wanted.local(), class.local())
}

/// The type that a `new` asks for, with its type arguments if they are known.
fn wanted_type(file: &ResolvedFile, creation: Node, class: &ClassName) -> Type {
    let known = file.type_of(creation).filter(|ty| ty.class_name() == Some(class));
    known.unwrap_or_else(|| Type::Class(class.clone(), Vec::new()))
}

/// The classes to try for a type: itself if it is concrete, and then its subclasses by the nearness of their packages.
/// An abstract type comes last, for its static factories.
fn implementations(file: &ResolvedFile, wanted: &Type) -> Vec<ClassName> {
    let Some(info) = wanted.class_name().and_then(|class| file.index.class(class)) else { return Vec::new() };
    if let Some((_, usual)) = USUAL.iter().find(|(of, _)| info.name.is(of)) {
        return vec![ClassName::new(usual)];
    }
    let is_open = wanted.any(&mut |part| matches!(part, Type::Variable(_)));
    let fits = |class: &ClassName| {
        file.index.class(class).is_some_and(|it| {
            // A generic class gets its type arguments from the place where it is used.
            let is_compatible =
                is_open || !it.type_params.is_empty() || file.index.is_assignable(&it.generic_type(), wanted);
            is_compatible && !matches!(it.origin, Origin::Jdk | Origin::Test)
        })
    };
    let below = file.index.implementations(&info.name, &file.package).into_iter().filter(fits);
    let mut classes: Vec<ClassName> = below.take(MOST_SUBTYPES).collect();
    if file.index.is_accessible(&info.name, &file.package) {
        classes.insert(if info.flags.is_abstract() { classes.len() } else { 0 }, info.name.clone());
    }
    classes
}

/// The constructors that the test may call, those with the fewest parameters first.
fn constructors(file: &ResolvedFile, class: &ClassName) -> Vec<Callable> {
    let mut usable = file.constructors_of(class);
    usable.retain(|constructor| file.sees(constructor));
    usable.sort_by_key(|constructor| constructor.info.params.len());
    usable
}

/// The static methods of a class that return it. Those of the JDK are left out, since many read the clock or the machine.
fn factories(file: &ResolvedFile, class: &ClassName) -> Vec<Callable> {
    if file.index.class(class).is_none_or(|info| info.origin == Origin::Jdk || info.flags.is_enum()) {
        return Vec::new();
    }
    let is_factory = |method: &&Callable| {
        let makes_it = method.declarer == *class && method.info.returns.class_name() == Some(class);
        makes_it && method.info.flags.is_static() && !method.info.flags.is_synthetic() && file.sees(method)
    };
    let mut usable: Vec<Callable> = file.methods_of(class).iter().filter(is_factory).cloned().collect();
    usable.sort_by_key(|factory| factory.info.params.len());
    usable
}
