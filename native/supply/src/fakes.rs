//! Fakes are small classes that we write for interfaces which nothing implements. They are compiled before the search,
//! and reach the source tree only with a test that uses them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use mockless_emit::{Fake, Places};
use mockless_gate::{FileEdit, SharedFake};
use mockless_java::{EncodingError, FileKind, Record};
use mockless_model::{ClassName, Origin};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::{EngineError, Settings, files};
use mockless_search::Subject;

use crate::database::{Prepared, TestDatabase};
use crate::support::top_package;

/// The files of one fake: any superclass that it needs, and then the fake itself.
type Draft = Vec<Fake>;

/// The fakes that compiled. Where one did not, the search uses an anonymous class instead.
#[derive(Default)]
pub struct Fakes {
    files: Vec<SharedFake>,
    pub(crate) database: Option<TestDatabase>,
    /// Which classes were found unable to run, and why the test database is not used, for the report.
    pub notes: Vec<String>,
}

/// Puts an empty folder on the test classpath, for the fakes that will be compiled.
pub(super) fn add_folder_to_classpath(settings: &mut Settings) -> Result<(), EngineError> {
    let folder = class_folder(settings);
    files::clear(&folder)?;
    fs::create_dir_all(&folder).map_err(EngineError::io("create", &folder))?;
    let project = &mut settings.project;
    project.test_class_dirs.push(folder.clone());
    project.test_compile_classpath.push(folder.clone());
    project.test_runtime_classpath.push(folder);
    Ok(())
}

fn class_folder(settings: &Settings) -> PathBuf {
    settings.work_dir.join("fakes")
}

/// Writes a fake for each of `needed`, and for each interface that a target needs and nothing implements. The JDK's
/// interfaces get none: a lambda does for the small ones, and the others are too large.
fn draft(
    module: &Module,
    targets: &[Target],
    mut needed: BTreeSet<ClassName>,
    database: Option<&TestDatabase>,
) -> Vec<Draft> {
    let index = &module.index;
    for target in targets {
        let types = crate::collaborators::unimplemented_types(&Subject::new(index, &target.class));
        let is_interface = |name: &ClassName| index.class(name).is_some_and(|it| it.flags.is_interface());
        let names = types.iter().filter_map(|ty| ty.class_name().cloned());
        needed.extend(names.filter(|name| *name != target.class && is_interface(name)));
    }
    needed.retain(|name| mockless_search::fake_of(index, name).is_none());
    needed.retain(|name| database.is_none_or(|database| !database.supplies(index, name)));
    if needed.is_empty() {
        return Vec::new();
    }
    let own = index.names(Origin::Project);
    let shared_package = top_package(&own);
    let style = module.style.style(index, targets.first().map(|target| &target.class));
    let drafts = needed.iter().filter_map(|name| index.class(name)).filter(|it| it.origin != Origin::Jdk).map(|it| {
        let package = if it.origin == Origin::Dependency { shared_package } else { it.name.package() };
        mockless_emit::render_fakes(index, &style, &it.name, Places { package, shared_package })
    });
    drafts.filter(|draft| !draft.is_empty()).collect()
}

impl Fakes {
    /// Writes and compiles the fakes and support classes that the targets need, as test classes of the module.
    pub fn add_to<'a>(module: Module<'a>, targets: &[Target]) -> Result<(Module<'a>, Fakes), EngineError> {
        let Prepared { database, file, mut notes } = crate::database::prepare(&module, targets)?;
        let mut drafts = Vec::new();
        if module.settings.search.fakes && !targets.is_empty() {
            let is_real = |class: &ClassName| database.as_ref().is_some_and(|it| it.supplies(&module.index, class));
            let is_jdbc = |class: &ClassName| class.package().contains("/jdbc") || class.package() == "javax/sql";
            let unusable = crate::adapters::find(&module, targets, &|class| is_real(class) || is_jdbc(class))?;
            drafts = draft(&module, targets, unusable.types, database.as_ref());
            notes.extend(unusable.notes);
        }
        let support = crate::SOURCES.iter().flat_map(|source| source.support_classes(&module, targets));
        drafts.extend(support.chain(file).map(|class| vec![class]));
        if drafts.is_empty() {
            return Ok((module, Fakes { files: Vec::new(), database, notes }));
        }
        let fakes = Fakes::compile(&module, &drafts)?;
        Ok((module.reindex()?, Fakes { database, notes, ..fakes }))
    }

    fn compile(module: &Module, drafts: &[Draft]) -> Result<Fakes, EngineError> {
        let settings = module.settings;
        let folder = class_folder(settings);
        let mut superclasses: Vec<&Fake> = drafts.iter().flat_map(|draft| &draft[..draft.len() - 1]).collect();
        superclasses.sort_by_key(|fake| &fake.class);
        superclasses.dedup_by_key(|fake| &fake.class);
        let mut fakes = Fakes::default();
        let mut log = String::new();
        for wave in [superclasses, drafts.iter().filter_map(|draft| draft.last()).collect()] {
            let mut files = Vec::new();
            for fake in wave {
                match shared_fake(settings, fake) {
                    Ok(file) => files.push(file),
                    Err(why) => log += &format!("{} cannot be used: {why}.\n\n", fake.class),
                }
            }
            let sources: Vec<_> = files.iter().map(|file| (&file.class, file.source.as_str())).collect();
            let results = module.compiler.compile_classes(&sources, module.cancel)?;
            for (file, result) in files.into_iter().zip(results) {
                match result {
                    Ok(compiled) => {
                        for (class, bytes) in compiled.files {
                            files::write(&folder.join(format!("{}.class", class.as_str())), &bytes)?;
                        }
                        fakes.files.push(file);
                    }
                    Err(problem) => log += &format!("{} does not compile: {problem}\n\n{}\n", file.class, file.source),
                }
            }
        }
        if !log.is_empty() {
            files::write(&settings.work_dir.join("logs").join("fakes.log"), log.as_bytes())?;
        }
        Ok(fakes)
    }

    pub fn files(&self) -> &[SharedFake] {
        &self.files
    }
}

/// Prepares a fake's source file. If the file exists in a folder that the build does not compile, it is kept as it is.
fn shared_fake(settings: &Settings, fake: &Fake) -> Result<SharedFake, EncodingError> {
    let encoding = settings.project.source_encoding()?;
    let (source, replaces, bytes) = match fs::read(settings.output.dir.join(files::path_of(&fake.class))) {
        Ok(bytes) => (encoding.decode(&bytes)?, Some(files::sha256(&bytes)), bytes),
        Err(_) => (fake.source.clone(), None, encoding.encode(&fake.source)?),
    };
    let mut edit = FileEdit::of_class(&fake.class, replaces, bytes);
    if edit.replaces.is_none() {
        let record = Record::of_all(FileKind::Fake, &source, fake.class.local());
        edit = edit.with_record(settings, Some(record.print(&source)));
    }
    Ok(SharedFake { class: fake.class.clone(), source, edit })
}
