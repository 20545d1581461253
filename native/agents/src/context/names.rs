//! Classes and signatures as source code writes them, without packages.

use mockless_index::ClassIndex;
use mockless_model::{ClassName, MethodInfo, Type};

const MOST_MEMBERS: usize = 45;

#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a ClassIndex);

impl Names<'_> {
    /// The name without its package, such as `Map.Entry`.
    pub fn class(self, class: &ClassName) -> String {
        self.0.source_name(class)[class.package().len()..].trim_start_matches('.').to_owned()
    }

    pub fn ty(self, ty: &Type) -> String {
        match ty {
            Type::Class(class, arguments) if arguments.is_empty() => self.class(class),
            Type::Class(class, arguments) => format!("{}<{}>", self.class(class), self.list(arguments)),
            Type::Array(element) => format!("{}[]", self.ty(element)),
            Type::Extends(bound) => format!("? extends {}", self.ty(bound)),
            Type::Super(bound) => format!("? super {}", self.ty(bound)),
            other => other.to_string(),
        }
    }

    /// The name and parameter types, such as `put(K, V)`, or `Pen(Ink)` for a constructor.
    pub fn signature(self, owner: &ClassName, method: &MethodInfo) -> String {
        format!("{}({})", self.name(owner, method), self.list(method.params.iter().map(|param| &param.ty)))
    }

    /// The method as it is declared, such as `static Ink of(String colour)`.
    pub fn declaration(self, owner: &ClassName, method: &MethodInfo) -> String {
        let params = method.params.iter().map(|param| match &param.name {
            Some(name) => format!("{} {name}", self.ty(&param.ty)),
            None => self.ty(&param.ty),
        });
        let modifiers = [(method.flags.is_static(), "static "), (method.flags.is_abstract(), "abstract ")];
        let modifier = modifiers.into_iter().find(|(applies, _)| *applies).map_or("", |(_, word)| word);
        let returns = if method.is_constructor() { String::new() } else { self.ty(&method.returns) + " " };
        format!("{modifier}{returns}{}({})", self.name(owner, method), params.collect::<Vec<_>>().join(", "))
    }

    fn name(self, owner: &ClassName, method: &MethodInfo) -> String {
        if method.is_constructor() { self.class(owner) } else { method.name.to_string() }
    }

    fn list<'t>(self, types: impl IntoIterator<Item = &'t Type>) -> String {
        types.into_iter().map(|ty| self.ty(ty)).collect::<Vec<_>>().join(", ")
    }
}

/// Prints the members of a class that a test in `package` can use, with constants, constructors and factories first.
pub fn outline(index: &ClassIndex, class: &ClassName, package: &str) -> String {
    let Some(info) = index.class(class) else { return String::new() };
    let (names, flags) = (Names(index), info.flags);
    let kinds =
        [(flags.is_enum(), "enum"), (flags.is_interface(), "interface"), (flags.is_abstract(), "abstract class")];
    let kind = kinds.into_iter().find(|(applies, _)| *applies).map_or("class", |(_, word)| word);
    let parent = info.superclass.iter().find(|parent| !parent.is_class("java/lang/Object") && !flags.is_enum());
    let parent = parent.map(|parent| format!(" extends {}", names.ty(parent))).unwrap_or_default();

    let fields = info.fields.iter().filter(|it| it.flags.is_visible(class, package) && !it.flags.is_synthetic());
    let (constants, fields): (Vec<_>, Vec<_>) = fields.partition(|field| field.flags.is_enum());
    let mut members = Vec::new();
    if !constants.is_empty() {
        members.push(constants.iter().map(|constant| &*constant.name).collect::<Vec<_>>().join(", "));
    }
    let mut methods: Vec<&MethodInfo> = info.methods.iter().filter(|it| it.flags.is_visible(class, package)).collect();
    methods.retain(|method| !method.flags.is_synthetic() && &*method.name != "<clinit>");
    methods.sort_by_key(|method| (!method.is_constructor(), !method.flags.is_static(), method.deprecated));
    members.extend(methods.into_iter().map(|method| names.declaration(class, method)));
    members.extend(fields.into_iter().map(|field| {
        format!("{}{} {}", if field.flags.is_static() { "static " } else { "" }, names.ty(&field.ty), field.name)
    }));
    let mut text = format!("{kind} {}{parent} {{\n", index.source_name(class));
    members.iter().take(MOST_MEMBERS).for_each(|member| text += &format!("  {member};\n"));
    if members.len() > MOST_MEMBERS {
        text += &format!("  // and {} more\n", members.len() - MOST_MEMBERS);
    }
    text + "}\n"
}

/// Lists the ways to get an object of a class: constructors, static factories and constants, subclasses with the nearest
/// package first, and other objects.
pub fn ways_to_build(index: &ClassIndex, class: &ClassName, package: &str) -> Vec<String> {
    let names = Names(index);
    let is_concrete = |class: &ClassName| {
        index.is_accessible(class, package) && index.class(class).is_some_and(|info| !info.flags.is_abstract())
    };
    let constructors = |class: &ClassName| -> Vec<(usize, String)> {
        let Some(info) = index.class(class).filter(|_| is_concrete(class)) else { return Vec::new() };
        let constructors = info.methods.iter().filter(|method| method.is_constructor() && !method.flags.is_synthetic());
        let usable = constructors.filter(|method| method.flags.is_visible(class, package));
        usable.map(|method| (method.params.len(), format!("new {}", names.signature(class, method)))).collect()
    };
    let mut found: Vec<String> = constructors(class).into_iter().map(|(_, text)| text).collect();
    let mut instance_members = Vec::new();
    for member in index.suppliers(class) {
        let Some(owner) = index.class(&member.owner).filter(|owner| index.is_accessible(&owner.name, package)) else {
            continue;
        };
        let (flags, text) = match owner.method(&member.name, &member.descriptor) {
            Some(method) => (method.flags, names.signature(&owner.name, method)),
            None => {
                let field = owner.fields.iter().find(|field| field.name == member.name);
                (field.map(|field| field.flags).unwrap_or_default(), member.name.to_string())
            }
        };
        if !flags.is_visible(&owner.name, package) {
            continue;
        }
        // Leave out the class's own instance methods, which need the very object that is wanted.
        if flags.is_static() {
            found.push(format!("{}.{text}", names.class(&owner.name)));
        } else if !index.is_subclass(&owner.name, class) {
            instance_members.push(format!("{}#{text}", names.class(&owner.name)));
        }
    }
    for subclass in index.implementations(class, package) {
        let simplest = constructors(&subclass).into_iter().min_by_key(|(params, _)| *params);
        found.push(simplest.map_or_else(|| format!("as a {}", names.class(&subclass)), |(_, text)| text));
    }
    found.extend(instance_members);
    found
}
