//! Implements the methods of a repository over a map of rows. They are recognised by their names and types.

use mockless_index::{ClassIndex, Inherited};
use mockless_model::{ClassName, MethodInfo, Origin, Primitive, Type};

use super::SPRING_DATA;
use super::class::{Class, method_text};
use super::property::Property;
use super::query::{self, Argument};
use crate::names::words::{self, capitalised};
use crate::scope::Scope;

pub const ID_HOOK: &str = "idFor";
pub const SAVE_HOOK: &str = "keepSaved";
const SAVING: [&str; 9] = ["Save", "Add", "Insert", "Put", "Store", "Persist", "Update", "Create", "Upsert"];
const FINDING: [&str; 10] = ["Find", "Get", "Read", "Query", "Search", "Stream", "Load", "List", "Fetch", "Lookup"];
const PAGE: &str = "org/springframework/data/domain/Page";
const PAGEABLE: &str = "org/springframework/data/domain/Pageable";
/// A method with one of these annotations has its own query, so its name does not say what it does.
const OWN_QUERIES: [&str; 5] = ["Query", "NativeQuery", "Modifying", "Procedure", "Aggregation"];

pub struct Store {
    pub row: Type,
    pub id: Type,
    /// Whether the fake or its superclass has [`SAVE_HOOK`].
    pub lists_saved: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Find,
    Count,
    Exists,
    Delete,
}

impl Store {
    /// Recognises a Spring Data repository, or an interface that both saves and finds objects of one class.
    pub fn of(index: &ClassIndex, ty: &Type, methods: &[Inherited<MethodInfo>]) -> Option<Store> {
        if let Some([row, id]) = index.as_super(ty, &ClassName::new(SPRING_DATA)).as_ref().map(Type::arguments) {
            return Some(Store { row: row.clone(), id: id.clone(), lists_saved: true });
        }
        let methods = || methods.iter().map(|method| &method.info);
        let is_own =
            |ty: &Type| ty.class_name().and_then(|it| index.class(it)).is_some_and(|it| it.origin != Origin::Jdk);
        let is_found =
            |row: &Type| methods().any(|it| starts_with(it, &FINDING) && it.returns.any(&mut |part| part == row));
        let mut saved =
            methods().filter(|it| starts_with(it, &SAVING) && it.params.len() == 1).map(|it| &it.params[0].ty);
        let row = saved.find(|row| is_own(row) && row.arguments().is_empty() && is_found(row))?.clone();
        let by_id =
            || methods().find(|it| it.name.ends_with("ById") && it.params.len() == 1).map(|it| it.params[0].ty.clone());
        let id = Property::find(index, &row, "Id").map(|id| id.ty).or_else(by_id);
        Some(Store { row, id: id.unwrap_or(Type::Primitive(Primitive::Long)).boxed(), lists_saved: true })
    }

    pub fn write_constructor(&self, class: &mut Class) {
        let row = class.scope.ty(&self.row);
        if self.row.has_variables() {
            class.scope.warn("unchecked");
        }
        let body = format!("for ({row} row : rows) {{\n    keep(row);\n}}");
        let head = format!("public {}", class.name.local());
        class.controls.push(method_text(&head, &[format!("{row}... rows")], "", &body));
        let head = format!("public {} given", class.own_type());
        class.controls.push(method_text(&head, &[format!("{row} row")], "", "keep(row);\nreturn this;"));
    }

    pub fn write_storage(&self, class: &mut Class, visibility: &str, methods: &[Inherited<MethodInfo>]) {
        let is_free = |name: &str| methods.iter().all(|method| *method.info.name != *name);
        let [get_saved, get_rows] =
            ["getSaved", "getRows"].map(|it| if is_free(it) { it.to_owned() } else { format!("{it}SoFar") });
        class.list_with_getter("private", &self.row, "saved", &get_saved);
        let scope = &mut class.scope;
        let (map, new_map) = (scope.named("java/util/Map"), scope.named("java/util/LinkedHashMap"));
        let (row, id) = (scope.ty(&self.row), scope.ty(&self.id));
        class.fields.push(format!("{visibility} final {map}<{id}, {row}> rows = new {new_map}<>();"));
        class.fields.push("private long lastNumber;".to_owned());
        let body = format!(
            "for ({map}.Entry<{id}, {row}> entry : rows.entrySet()) {{\n    if (entry.getValue() == row) {{\n        \
             return entry.getKey();\n    }}\n}}\n{id} id = {ID_HOOK}(row, ++lastNumber);\nrows.put(id, row);\nreturn id;"
        );
        class.helpers.push(method_text(&format!("{visibility} {id} keep"), &[format!("{row} row")], "", &body));
        let (list, new_list) = (scope.named("java/util/List"), scope.named("java/util/ArrayList"));
        let body = format!("return new {new_list}<>(rows.values());");
        class.controls.push(method_text(&format!("public {list}<{row}> {get_rows}"), &[], "", &body));
        let body = "saved.add(row);\nreturn keep(row);";
        class.helpers.push(method_text(&format!("{visibility} {id} {SAVE_HOOK}"), &[format!("{row} row")], "", body));
        let takes_page = methods.iter().flat_map(|method| &method.info.params).any(|param| param.ty.is_class(PAGEABLE));
        if takes_page || (visibility == "protected" && scope.has_class(PAGE)) {
            let (page, new_page) = (scope.named(PAGE), scope.named(&format!("{PAGE}Impl")));
            let parameters = [format!("{list}<{row}> all"), format!("{} request", scope.named(PAGEABLE))];
            let body = format!(
                "if (request.isUnpaged()) {{\n    return new {new_page}<>(all);\n}}\n\
                 int from = (int) Math.min(request.getOffset(), all.size());\n\
                 int to = from + Math.min(request.getPageSize(), all.size() - from);\n\
                 return new {new_page}<>(all.subList(from, to), request, all.size());"
            );
            class.helpers.push(method_text(&format!("{visibility} {page}<{row}> page"), &parameters, "", &body));
        }
    }

    pub fn declare_ids(&self, class: &mut Class) {
        let (row, id) = (class.scope.ty(&self.row), class.scope.ty(&self.id));
        let comment = "/** The id of a new row: its own, or else one made from the number. */";
        class.controls.push(format!("    {comment}\n    protected abstract {id} {ID_HOOK}({row} row, long number);\n"));
    }

    /// Writes the code that gives a row without an id the next number, through its setter if it has one.
    pub fn write_ids(&self, class: &mut Class, overrides: bool) {
        let (index, scope) = (class.scope.index, &mut class.scope);
        let made = match self.id.class_name().map_or("", ClassName::as_str) {
            "java/lang/Long" => Some("number".to_owned()),
            "java/lang/Integer" => Some("(int) number".to_owned()),
            "java/lang/String" => Some(format!("{}.valueOf(number)", scope.ty(&self.id))),
            "java/util/UUID" => Some(format!("new {}(0, number)", scope.ty(&self.id))),
            _ => None,
        };
        let name = self.id_name(index);
        let own = Property::find(index, &self.row, &name).filter(|id| id.ty.boxed() == self.id);
        let is_setter =
            |it: &MethodInfo| *it.name == format!("set{name}") && it.flags.is_public() && it.params.len() == 1;
        let has_setter =
            self.row.class_name().is_some() && index.methods(&self.row).iter().any(|it| is_setter(&it.info));
        let body = match (own, made) {
            (Some(own), Some(made)) => {
                let (id, none) = (own.read(), if own.ty.is_reference() { "null" } else { "0" });
                let action = if has_setter { format!("row.set{name}({made});") } else { format!("return {made};") };
                format!("if ({id} == {none}) {{\n    {action}\n}}\nreturn {id};")
            }
            (Some(own), None) => format!("return {};", own.read()),
            (None, made) => format!("return {};", made.as_deref().unwrap_or("null")),
        };
        let head = format!("{} {} {ID_HOOK}", if overrides { "protected" } else { "private" }, scope.ty(&self.id));
        let text = method_text(&head, &[format!("{} row", scope.ty(&self.row)), "long number".to_owned()], "", &body);
        let annotation =
            if overrides { format!("    @{}\n", scope.named("java/lang/Override")) } else { String::new() };
        class.helpers.push(annotation + &text);
    }

    /// Writes the body of a method, or returns `None` if its name and types do not say what it does.
    pub fn body(&self, scope: &mut Scope, method: &MethodInfo, names: &[String]) -> Option<String> {
        if method.annotations.iter().any(|annotation| OWN_QUERIES.contains(&annotation.local())) {
            return None;
        }
        // Work on a copy of the scope, so that a method which turns out not to be understood leaves no import behind.
        let mut draft = scope.clone();
        let arguments: Vec<Argument> =
            names.iter().map(String::as_str).zip(method.params.iter().map(|it| &it.ty)).collect();
        let mut answer = |verb| {
            self.direct(&mut draft, verb, method, &arguments)
                .or_else(|| self.query(&mut draft, verb, method, &arguments))
        };
        let body = match words::split(&method.name).first()?.as_str() {
            "Flush" => return (method.returns == Type::Void).then(String::new),
            "Count" | "Size" => answer(Verb::Count)?,
            "Exists" | "Contains" | "Has" => answer(Verb::Exists)?,
            "Delete" | "Remove" | "Clear" => answer(Verb::Delete)?,
            word if SAVING.contains(&word) => self.save(&mut draft, method, &arguments)?,
            word if FINDING.contains(&word) => answer(Verb::Find)?,
            _ => return None,
        };
        *scope = draft;
        Some(body)
    }

    fn save(&self, scope: &mut Scope, method: &MethodInfo, arguments: &[Argument]) -> Option<String> {
        let &[(name, ty)] = arguments else { return None };
        let (returns, keep) = (&method.returns, if self.lists_saved { SAVE_HOOK } else { "keep" });
        if let Some(element) = self.element_of(method, ty) {
            let (element, list, new_list) =
                (scope.ty(element), scope.named("java/util/List"), scope.named("java/util/ArrayList"));
            return self.element_of(method, returns).map(|_| {
                format!("{list}<{element}> kept = new {new_list}<>();\n{name}.forEach(kept::add);\nkept.forEach(this::{keep});\nreturn kept;")
            });
        }
        Some(match returns {
            _ if !self.is_row(method, ty) => return None,
            Type::Void => format!("{keep}({name});"),
            _ if returns == ty => format!("{keep}({name});\nreturn {name};"),
            _ if returns.boxed() == self.id => format!("return {keep}({name});"),
            _ if *returns == Type::BOOLEAN => format!("{keep}({name});\nreturn true;"),
            _ if is_count(returns) => format!("{keep}({name});\nreturn 1;"),
            _ => return None,
        })
    }

    /// Writes a method that needs no filter: one about all rows, a row with some id, or a row that is passed in.
    fn direct(&self, scope: &mut Scope, verb: Verb, method: &MethodInfo, arguments: &[Argument]) -> Option<String> {
        let criteria = method.name.split_once("By").map(|(_, criteria)| criteria);
        let is_by_id = criteria.is_none_or(|it| ["Id", "IdInBatch", &self.id_name(scope.index)].contains(&it));
        let returns = &method.returns;
        let is_void = *returns == Type::Void;
        Some(match (verb, arguments) {
            _ if !is_by_id => return None,
            (Verb::Count, []) if is_count(returns) && words::split(&method.name).len() == 1 => {
                "return rows.size();".to_owned()
            }
            (Verb::Delete, []) if is_void && is_about_all(method) => "rows.clear();".to_owned(),
            (Verb::Delete, [(name, ty)]) if is_void && self.is_row(method, ty) => {
                format!("rows.values().remove({name});")
            }
            (Verb::Delete, [(name, ty)]) if is_void && self.element_of(method, ty).is_some() => {
                format!("{name}.forEach(rows.values()::remove);")
            }
            (_, [(name, ty)]) if ty.boxed() == self.id => match verb {
                Verb::Find if *returns == self.row => format!("return rows.get({name});"),
                Verb::Find if returns.is_class("java/util/Optional") && returns.arguments() == [self.row.clone()] => {
                    format!("return {}.ofNullable(rows.get({name}));", scope.named("java/util/Optional"))
                }
                Verb::Exists if *returns == Type::BOOLEAN => format!("return rows.containsKey({name});"),
                Verb::Delete if is_void => format!("rows.remove({name});"),
                Verb::Delete if *returns == Type::BOOLEAN => format!("return rows.remove({name}) != null;"),
                _ => return None,
            },
            (_, [(name, ty)]) if criteria.is_some() && element(ty) == Some(&self.id) => match verb {
                Verb::Delete if is_void => format!("{name}.forEach(rows::remove);"),
                Verb::Find if self.element_of(method, returns).is_some() => format!(
                    "{}<{}> found = new {}<>();\n{name}.forEach(id -> found.add(rows.get(id)));\n\
                     found.removeIf({}::isNull);\nreturn found;",
                    scope.named("java/util/List"),
                    scope.ty(&self.row),
                    scope.named("java/util/ArrayList"),
                    scope.named("java/util/Objects")
                ),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn query(&self, scope: &mut Scope, verb: Verb, method: &MethodInfo, arguments: &[Argument]) -> Option<String> {
        let is_paging = |ty: &Type| ty.is_class(PAGEABLE) || ty.is_class("org/springframework/data/domain/Sort");
        let page = arguments.iter().find(|(_, ty)| ty.is_class(PAGEABLE)).map(|(name, _)| *name);
        let values: Vec<Argument> = arguments.iter().copied().filter(|(_, ty)| !is_paging(ty)).collect();
        let (subject, criteria) = method.name.split_once("By").unzip();
        let mut steps = match (criteria, values.as_slice()) {
            (Some(criteria), _) => query::operations(scope, &self.row, criteria, &values)?,
            (None, []) if is_about_all(method) => Vec::new(),
            (None, [(name, ty)]) if words::split(&method.name).len() == 1 => {
                let named =
                    Property::find(scope.index, &self.row, &capitalised(name)).filter(|it| it.ty.boxed() == ty.boxed());
                let property = named.or_else(|| Property::only_of_type(scope.index, &self.row, ty))?;
                vec![format!("filter(row -> {})", query::equality(scope, &property, name))]
            }
            (None, _) => return None,
        };
        let subject = words::split(subject.unwrap_or_default());
        let limit = subject.iter().find_map(|word| word.strip_prefix("Top").or_else(|| word.strip_prefix("First")));
        steps.extend(limit.and_then(|count| count.parse::<u32>().ok()).map(|count| format!("limit({count})")));

        let returns = &method.returns;
        let holds_rows = returns.arguments() == [self.row.clone()];
        let mut collect = |kind: &str| format!("collect({}.to{kind}())", scope.named("java/util/stream/Collectors"));
        let is_page = [PAGE, "org/springframework/data/domain/Slice"].iter().any(|class| returns.is_class(class));
        let (mut before, mut after) = ("return ".to_owned(), String::new());
        match (verb, returns.class_name().map_or("", ClassName::as_str)) {
            (Verb::Count, _) if is_count(returns) => {
                before += if returns.unboxed() == Some(Primitive::Int) { "(int) " } else { "" };
                steps.push("count()".to_owned());
            }
            (Verb::Exists, _) if returns.unboxed() == Some(Primitive::Boolean) => {
                steps.push("findAny().isPresent()".to_owned())
            }
            (Verb::Delete, _) if *returns == Type::Void => {
                (before, after) = ("rows.values().removeAll(".to_owned(), ")".to_owned());
                steps.push(collect("List"));
            }
            (Verb::Delete, _) if is_count(returns) => {
                let found = collect("List");
                before = format!("{}<{}> found = ", scope.named("java/util/List"), scope.ty(&self.row));
                after = ";\nrows.values().removeAll(found);\nreturn found.size()".to_owned();
                steps.push(found);
            }
            (Verb::Find, _) if *returns == self.row => steps.push("findFirst().orElse(null)".to_owned()),
            _ if verb != Verb::Find || !holds_rows => return None,
            (_, "java/util/Optional") => steps.push("findFirst()".to_owned()),
            (_, "java/util/stream/Stream") => {}
            (_, "java/util/Set") => steps.push(collect("Set")),
            _ if !is_page && element(returns).is_none() => return None,
            _ => {
                steps.push(collect("List"));
                if let Some(page) = page {
                    before = "return page(".to_owned();
                    after = format!(", {page}){}", if is_page { "" } else { ".getContent()" });
                } else if is_page {
                    return None;
                }
            }
        }
        let gap = if steps.len() > 1 { "\n        ." } else { "." };
        let steps: String = steps.iter().map(|step| format!("{gap}{step}")).collect();
        Some(format!("{before}rows.values().stream(){steps}{after};"))
    }

    /// The capitalised name of the field that is marked as the id.
    fn id_name(&self, index: &ClassIndex) -> String {
        let lineage =
            self.row.class_name().into_iter().flat_map(|name| [vec![name.clone()], index.supertypes(name)].concat());
        let fields = lineage.filter_map(|name| index.class(&name)).flat_map(|class| class.fields.clone());
        let mut marked = fields.filter(|it| it.annotations.iter().any(|it| ["Id", "EmbeddedId"].contains(&it.local())));
        marked.next().map_or_else(|| "Id".to_owned(), |field| capitalised(&field.name))
    }

    /// Whether `ty` is the type of the rows, or a type variable of `method` that stands for a subclass of it.
    fn is_row(&self, method: &MethodInfo, ty: &Type) -> bool {
        let is_bound = |name| method.type_params.iter().any(|it| it.name == name && it.bounds[0] == self.row);
        *ty == self.row || matches!(ty, Type::Variable(name) if is_bound(name.clone()))
    }

    fn element_of<'t>(&self, method: &MethodInfo, ty: &'t Type) -> Option<&'t Type> {
        element(ty).filter(|element| self.is_row(method, element))
    }
}

/// The element type of a collection, if a `List` can be returned for it.
fn element(ty: &Type) -> Option<&Type> {
    let is_list =
        ["java/lang/Iterable", "java/util/Collection", "java/util/List"].iter().any(|class| ty.is_class(class));
    match ty.arguments().first().filter(|_| is_list)? {
        Type::Extends(bound) => Some(bound),
        exact => Some(exact),
    }
}

/// Whether the name asks for all rows, as `findAll` and `list` do but `findOverdue` does not.
fn is_about_all(method: &MethodInfo) -> bool {
    matches!(words::split(&method.name)[1..].concat().as_str(), "" | "All" | "AllInBatch")
}

fn is_count(ty: &Type) -> bool {
    matches!(ty, Type::Primitive(Primitive::Int | Primitive::Long))
}

fn starts_with(method: &MethodInfo, verbs: &[&str]) -> bool {
    words::split(&method.name).first().is_some_and(|first| verbs.contains(&first.as_str()))
}
