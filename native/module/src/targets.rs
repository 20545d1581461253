//! Which classes to write tests for, and in what order.

mod elsewhere;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use globset::{Glob, GlobMatcher};
use mockless_index::ClassIndex;
use mockless_model::{ClassInfo, ClassName, MethodCode, Nesting, Origin, Skip};
use mockless_project::checkout::Checkout;
use mockless_project::{EngineError, ProjectModel, Selectors, git};
use mockless_search::Subject;

use elsewhere::OtherModules;

#[derive(Clone)]
pub struct Target {
    pub class: ClassName,
    /// The names of the selected methods. If there are none, all methods are selected.
    pub only_methods: Vec<String>,
    pub except_methods: Vec<String>,
    pub complexity: u32,
    /// The path of its source file below the source root, with slashes.
    pub source: String,
    /// The lines that have changed since the revision of the `since` option, if that is set.
    pub changed_lines: Vec<RangeInclusive<u32>>,
}

impl Target {
    /// Whether the methods with this name were selected.
    pub fn selects(&self, method: &str) -> bool {
        let is_among = |methods: &[String]| methods.iter().any(|other| other == method);
        (self.only_methods.is_empty() || is_among(&self.only_methods)) && !is_among(&self.except_methods)
    }

    /// Whether only some of its methods were selected.
    pub fn is_partial(&self) -> bool {
        !self.only_methods.is_empty() || !self.except_methods.is_empty()
    }
}

pub struct Selection {
    /// The classes to write tests for, the most complex first.
    pub targets: Vec<Target>,
    pub passed_over: Vec<(ClassName, Skip)>,
    /// Under the `since` option, the lines that have changed in each class of both kinds.
    pub changed_lines: BTreeMap<ClassName, Vec<RangeInclusive<u32>>>,
}

pub fn select(
    selectors: &Selectors,
    project: &ProjectModel,
    checkout: &Checkout,
    index: &ClassIndex,
) -> Result<Selection, EngineError> {
    let parse = |texts: &[String], option| {
        texts.iter().map(|text| Selector::parse(text, option)).collect::<Result<Vec<_>, _>>()
    };
    let (wanted, unwanted) = (parse(&selectors.classes, "classes")?, parse(&selectors.exclude, "exclude")?);
    let changes = selectors.since.as_ref().map(|since| git::changes_since(project, since)).transpose()?;
    let mut used = vec![false; wanted.len()];
    let mut selection = Selection { targets: Vec::new(), passed_over: Vec::new(), changed_lines: BTreeMap::new() };
    let classes = index.names(Origin::Project).into_iter().filter_map(|name| index.class(&name));
    let classes: Vec<_> =
        classes.filter(|class| class.nesting == Nesting::TopLevel && !class.name.local().contains('-')).collect();
    for class in &classes {
        let mut chosen: Vec<(&Selector, Vec<String>)> = Vec::new();
        for (selector, used) in wanted.iter().zip(&mut used) {
            let methods = selector.matches(index, class);
            *used |= methods.is_some();
            chosen.extend(methods.map(|methods| (selector, methods)));
        }
        let excluded: Vec<Vec<String>> =
            unwanted.iter().filter_map(|selector| selector.matches(index, class)).collect();
        if (chosen.is_empty() && !wanted.is_empty()) || excluded.iter().any(Vec::is_empty) {
            continue;
        }
        let source = source_of(class);
        let changed_lines = changes.as_ref().map(|changes| changed_lines(project, changes, &source));
        if changed_lines.as_ref().is_some_and(Vec::is_empty) {
            continue;
        }
        selection.changed_lines.extend(changed_lines.clone().map(|lines| (class.name.clone(), lines)));
        let methods: Vec<MethodCode> = Subject::with_nested(index, &class.name)
            .iter()
            .filter_map(|name| index.code(name))
            .flat_map(|code| code.methods.clone())
            .collect();
        let by_name = chosen.iter().any(|(selector, _)| !selector.text.contains(['*', '?']));
        let is_ignored = |root: &PathBuf| checkout.is_ignored_below(root, &root.join(&source));
        let skip = if project.source_roots.iter().any(is_ignored) {
            Some(Skip::ignored_source())
        } else {
            reason_to_pass_over(project, index, class, &methods, by_name)
        };
        if let Some(skip) = skip {
            selection.passed_over.push((class.name.clone(), skip));
            continue;
        }
        let whole = chosen.iter().any(|(_, methods)| methods.is_empty());
        selection.targets.push(Target {
            class: class.name.clone(),
            only_methods: chosen.into_iter().filter(|_| !whole).flat_map(|(_, methods)| methods).collect(),
            except_methods: excluded.concat(),
            complexity: methods.iter().map(|method| method.complexity).sum(),
            source,
            changed_lines: changed_lines.unwrap_or_default(),
        });
    }
    let mut unused = wanted.iter().zip(&used).filter(|(_, used)| !**used).map(|(selector, _)| selector).peekable();
    if unused.peek().is_some() {
        let elsewhere = OtherModules::list(&project.other_source_roots);
        if let Some(selector) = unused.find(|selector| !elsewhere.may_match(&selector.class, project)) {
            return Err(selector.unmatched(index, &classes, &elsewhere));
        }
    }
    selection.targets.sort_by_key(|target| std::cmp::Reverse(target.complexity));
    Ok(selection)
}

fn source_of(class: &ClassInfo) -> String {
    let file = class.source_file.as_deref().map_or_else(|| format!("{}.java", class.name.local()), str::to_owned);
    format!("{}/{file}", class.name.package()).trim_start_matches('/').to_owned()
}

fn changed_lines(project: &ProjectModel, changes: &git::Changes, source: &str) -> Vec<RangeInclusive<u32>> {
    if let Some(lines) = changes.get(source) {
        return lines.clone();
    }
    if project.source_roots.iter().any(|root| root.join(source).is_file()) {
        return Vec::new();
    }
    // Look for the file by its name alone, since javac does not insist that it lies in its package's folder.
    let namesakes = changes.iter().filter(|(file, _)| file.rsplit('/').next() == source.rsplit('/').next());
    namesakes.flat_map(|(_, lines)| lines.clone()).collect()
}

fn reason_to_pass_over(
    project: &ProjectModel,
    index: &ClassIndex,
    class: &ClassInfo,
    methods: &[MethodCode],
    by_name: bool,
) -> Option<Skip> {
    let source = class.source_file.as_deref();
    if let Some(file) = source.filter(|file| !file.ends_with(".java")) {
        return Some(Skip::not_java(file));
    }
    let is_generated = class.annotations.iter().any(|annotation| annotation.local() == "Generated")
        || source.is_some_and(|file| {
            project.generated_source_roots.iter().any(|root| root.join(class.name.package()).join(file).is_file())
        });
    match () {
        () if !is_generated && may_have_queries(project, index, class) => None,
        () if methods.is_empty() => Some(Skip::no_code()),
        () if by_name => None,
        () if is_generated => Some(Skip::generated(&class.name)),
        () if mockless_rules::has_no_logic(index, &Subject::with_nested(index, &class.name)) => {
            Some(Skip::bare_accessors(&class.name))
        }
        () => None,
    }
}

/// Whether the class is an interface that Spring Data or MyBatis may implement on an embedded database.
fn may_have_queries(project: &ProjectModel, index: &ClassIndex, class: &ClassInfo) -> bool {
    if !class.flags.is_interface() || !class.type_params.is_empty() {
        return false;
    }
    let has_jar = |start: &&str| {
        project
            .test_runtime_classpath
            .iter()
            .any(|it| it.file_name().is_some_and(|it| it.to_string_lossy().starts_with(start)))
    };
    let is_mapper = || {
        let mut annotations = class.methods.iter().flat_map(|it| &it.annotations).chain(&class.annotations);
        ["Mapper", "Dao", "DAO"].iter().any(|ending| class.name.local().ends_with(ending))
            || annotations.any(|it| it.name.package() == "org/apache/ibatis/annotations")
    };
    let is_repository =
        index.is_subclass(&class.name, &ClassName::new("org/springframework/data/repository/Repository"));
    (is_repository || (has_jar(&"mybatis-") && is_mapper())) && ["h2-", "hsqldb-", "derby-"].iter().any(has_jar)
}

/// One pattern of the `classes` or `exclude` option, such as `Foo`, `com.acme.*` or `Foo#bar`.
struct Selector {
    text: String,
    class: GlobMatcher,
    method: Option<GlobMatcher>,
}

impl Selector {
    fn parse(text: &str, option: &str) -> Result<Selector, EngineError> {
        let glob = |pattern: &str| {
            // A class name has no folders, so `**` means the same as `*`.
            let glob = Glob::new(&pattern.trim().replace("**", "*").replace('$', ".")).map_err(|error| {
                EngineError::Input(format!(
                    "\"{text}\" in {{option:{option}}} is not a pattern: {}. Write Foo, com.acme.* or Foo#bar.",
                    error.kind()
                ))
            })?;
            Ok(glob.compile_matcher())
        };
        let (class, method) = text.split_once('#').map_or((text, None), |(class, method)| (class, Some(method)));
        let method = method.map(|method| glob(method.split('(').next().unwrap_or(method))).transpose()?;
        Ok(Selector { text: text.to_owned(), class: glob(class)?, method })
    }

    /// Returns the methods that the selector names in a class, an empty list for the whole class, or None for no match.
    fn matches(&self, index: &ClassIndex, class: &ClassInfo) -> Option<Vec<String>> {
        let target_classes: Vec<_> = self.named_in(index, class).collect();
        let Some(pattern) = &self.method else { return (!target_classes.is_empty()).then(Vec::new) };
        let methods = target_classes.iter().flat_map(|class| class.methods.iter().map(move |method| (class, method)));
        let named = methods.filter(|(class, method)| {
            pattern.is_match(&*method.name) || (method.is_constructor() && pattern.is_match(class.simple_name()))
        });
        let names: Vec<String> = named.map(|(_, method)| method.name.to_string()).collect();
        (!names.is_empty()).then_some(names)
    }

    /// Returns the class and those nested in it, as far as the selector names them. Wildcards match no nested class.
    fn named_in(&self, index: &ClassIndex, class: &ClassInfo) -> impl Iterator<Item = Arc<ClassInfo>> {
        let exact = !self.class.glob().glob().contains(['*', '?']);
        let target_classes = if exact { Subject::with_nested(index, &class.name) } else { vec![class.name.clone()] };
        target_classes.into_iter().filter_map(|name| index.class(&name)).filter(|class| {
            [class.name.binary(), class.name.local().to_owned(), class.simple_name().to_owned()]
                .iter()
                .any(|name| self.class.is_match(name.replace('$', ".")))
        })
    }

    fn unmatched(&self, index: &ClassIndex, classes: &[Arc<ClassInfo>], elsewhere: &OtherModules) -> EngineError {
        let mut known = Vec::new();
        for class in classes.iter().flat_map(|class| self.named_in(index, class)) {
            let methods = class.methods.iter().filter(|it| !it.flags.is_synthetic() && !it.name.starts_with('<'));
            known.extend(methods.map(|method| format!("{}#{}", class.name, method.name)));
        }
        if known.is_empty() {
            known = classes.iter().map(|class| class.name.binary()).chain(elsewhere.names()).collect();
        }
        let simple = |name: &str| name.rsplit('.').next().unwrap_or(name).to_lowercase();
        known.sort();
        known.dedup();
        known.sort_by_cached_key(|name| {
            strsim::damerau_levenshtein(&simple(name), &simple(&self.text))
                .min(strsim::damerau_levenshtein(name, &self.text))
        });
        known.truncate(3);
        let advice = if known.is_empty() {
            "The module has no compiled classes.".to_owned()
        } else {
            format!("Did you mean {}?", known.join(", "))
        };
        let place = if elsewhere.names().next().is_some() { "any module of this run" } else { "this module" };
        EngineError::Input(format!("\"{}\" in {{option:classes}} matches nothing in {place}. {advice}", self.text))
    }
}

#[cfg(test)]
mod tests;
