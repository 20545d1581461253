//! The module's test sources, and the classes of those that generated tests need. The build's own test classes cannot
//! serve, since they may be missing or out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use globset::{Glob, GlobMatcher};
use mockless_gate::{Need, Original, TestJvms};
use mockless_java::syntax::Tree;
use mockless_java::{Encoding, EncodingError, FileKind, Record, imports, tokens};
use mockless_jvm::source::wire::{self, ClassFiles, Source, Unit};
use mockless_model::ClassName;
use mockless_project::{EngineError, ProjectModel, Settings, files};
use walkdir::WalkDir;

use super::foreign::{ForeignFile, foreign_files};

const FILES_PER_COMPILATION: usize = 64;

pub(super) struct TestSource {
    pub path: PathBuf,
    pub class: ClassName,
    pub text: String,
    pub sha256: String,
    /// What was generated in the file, or why the file must be left alone.
    pub record: Result<Record, String>,
    /// The tag that the run gives to test classes.
    pub tag: Option<String>,
    is_selected: bool,
    encoding: Result<Encoding, EncodingError>,
    /// Whether it imports from Lombok, so that plain javac cannot compile it.
    uses_lombok: bool,
    /// The simple names of its top-level classes.
    declares: Vec<String>,
    /// The positions in [`Sources::all`] of the other sources that it names.
    names: Vec<usize>,
}

impl TestSource {
    pub fn original(&self) -> Original {
        Original {
            file: self.path.clone(),
            class: self.class.clone(),
            encoding: self.encoding.clone(),
            sha256: self.sha256.clone(),
        }
    }
}

pub(super) struct Sources {
    pub all: Vec<TestSource>,
    /// The name of each file that is not in the build's encoding, and what is wrong with it.
    pub undecodable: Vec<(String, EncodingError)>,
    pub foreign: Vec<ForeignFile>,
    pub project: ProjectModel,
    classes: PathBuf,
    /// Whether the run covers all files, as no selector narrows it.
    is_whole: bool,
}

impl Sources {
    /// Reads all test sources. Their class files will go into the folder `classes`.
    pub fn read(settings: &Settings, classes: PathBuf) -> Result<Sources, EngineError> {
        let is_wanted = selection(settings)?;
        let (mut all, mut undecodable, mut foreign) = (Vec::new(), Vec::new(), Vec::new());
        let roots = settings.project.test_source_roots.iter().chain([&settings.output.dir]);
        for path in BTreeSet::from_iter(files::java_files(roots)) {
            let bytes = fs::read(&path).map_err(EngineError::io("read", &path))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let text = match settings.project.decode(&bytes) {
                Ok(text) => text,
                Err(why) => {
                    // Keep the words of an undecodable file, since a generated member that it uses has to stay.
                    foreign.push(ForeignFile::of(&path, &bytes));
                    undecodable.push((name, why));
                    continue;
                }
            };
            let encoding = settings.project.source_encoding().and_then(|it| Ok(it.decode_for_editing(&bytes)?.1));
            let tree = Tree::parse(text.clone()).ok();
            let package = tree.as_ref().map(Tree::package).unwrap_or_default();
            let class = ClassName::new(format!("{package}.{name}").trim_start_matches('.'));
            let uses_lombok = tree.iter().flat_map(imports::of).any(|(import, _)| import.is_from("lombok"));
            let declares = tree.iter().flat_map(Tree::classes).map(|class| class.name().to_owned()).collect();
            let record = mockless_analysis::read_record(&path, &text);
            // A file whose record cannot be read is selected too, so that the user learns why it is left alone.
            let has_tests = !record.as_ref().is_ok_and(|it| matches!(it.kind, FileKind::HandWritten | FileKind::Fake));
            let is_selected = has_tests && is_wanted(&class);
            let (sha256, tag) = (files::sha256(&bytes), settings.output.tag.clone());
            all.push(TestSource {
                record,
                path,
                class,
                text,
                sha256,
                tag,
                is_selected,
                encoding,
                uses_lombok,
                declares,
                names: Vec::new(),
            });
        }
        link(&mut all);
        let ours: Vec<&str> = all.iter().filter(|it| it.is_made_by_us()).map(|it| it.class.local()).collect();
        foreign.extend(foreign_files(settings, &ours));
        let is_whole = settings.selectors.classes.is_empty() && settings.selectors.exclude.is_empty();
        Ok(Sources { all, undecodable, foreign, project: settings.project.clone(), classes, is_whole })
    }

    /// The files to refresh, each after those that it needs.
    pub fn selected(&self) -> Vec<usize> {
        let mut selected: Vec<usize> = (0..self.all.len()).filter(|&at| self.all[at].is_selected).collect();
        selected.sort_by_cached_key(|&at| self.reach(&[at]).len());
        selected
    }

    /// The fakes whose members nobody has edited.
    pub fn fakes(&self) -> Vec<usize> {
        let is_fake = |source: &TestSource| source.record.as_ref().is_ok_and(|it| it.kind == FileKind::Fake);
        let needed = self.reach(&self.selected());
        (0..self.all.len()).filter(|at| (self.is_whole || needed.contains(at)) && is_fake(&self.all[*at])).collect()
    }

    /// Every word in the files that we made.
    pub fn generated_words(&self) -> BTreeSet<String> {
        let ours = self.all.iter().filter(|source| source.is_made_by_us());
        ours.flat_map(|source| tokens::words(&source.text)).map(str::to_owned).collect()
    }

    /// Makes the other files stop depending on one that is to be deleted.
    pub fn forget(&mut self, at: usize) {
        self.all.iter_mut().for_each(|source| source.names.retain(|&other| other != at));
    }

    /// Returns the other sources that the build must compile together with a file.
    pub fn needs_for_gate(&self, at: usize) -> Vec<Need> {
        let need = |it: &TestSource| Need {
            file: it.path.clone(),
            path: files::path_of(&it.class),
            text: Some(it.path.clone()),
        };
        self.needs_of(at).into_iter().map(need).collect()
    }

    pub fn needs_of(&self, at: usize) -> Vec<&TestSource> {
        self.reach(&[at]).into_iter().filter(|&other| other != at).map(|other| &self.all[other]).collect()
    }

    /// Compiles against our class folder in place of the build's test classes. Those stay at run time, for resources.
    pub fn put_on_classpath(&self, settings: &mut Settings) -> Result<(), EngineError> {
        files::clear(&self.classes)?;
        fs::create_dir_all(&self.classes).map_err(EngineError::io("create", &self.classes))?;
        self.borrow_classes(settings)?;
        let project = &mut settings.project;
        project.test_compile_classpath.retain(|entry| !project.test_class_dirs.contains(entry));
        project.test_compile_classpath.insert(0, self.classes.clone());
        project.test_runtime_classpath.insert(0, self.classes.clone());
        project.test_class_dirs = vec![self.classes.clone()];
        Ok(())
    }

    /// Compiles these files with all that they need, and gives the units of those that compiled.
    pub fn compile(
        &self,
        files: &[usize],
        jvms: &dyn TestJvms,
        cancel: &AtomicBool,
    ) -> Result<BTreeMap<usize, Unit>, EngineError> {
        let mut units = BTreeMap::new();
        for some in files.chunks(FILES_PER_COMPILATION) {
            let batch = self.unbuilt(some);
            for (at, unit) in batch.iter().zip(self.build(&batch, jvms, cancel)?) {
                if unit.errors.is_empty() {
                    units.insert(*at, unit);
                }
            }
        }
        Ok(units)
    }

    /// Compiles the sources that a file needs. If one does not compile, returns the reason to leave the file alone.
    pub fn build_needs_of(
        &self,
        at: usize,
        jvms: &dyn TestJvms,
        cancel: &AtomicBool,
    ) -> Result<Option<String>, EngineError> {
        let words: BTreeSet<&str> =
            self.reach(&[at]).iter().flat_map(|&it| tokens::words(&self.all[it].text)).collect();
        if let Some((name, why)) = self.undecodable.iter().find(|(name, _)| words.contains(name.as_str())) {
            return Ok(Some(format!("it needs {name}.java, and {why}")));
        }
        let mut batch = self.unbuilt(&[at]);
        batch.retain(|&other| other != at);
        let units = self.build(&batch, jvms, cancel)?;
        let reason = |other: usize, why: &str| {
            let name = self.all[other].class.local();
            format!("it needs {name}.java, which does not compile ({why}). Fix that, and refresh again")
        };
        if let Some(other) = self.reach(&[at]).into_iter().find(|&it| self.all[it].uses_lombok && !self.is_built(it)) {
            return Ok(Some(reason(other, "it takes Lombok, and the build has left no class of it")));
        }
        let failed = batch.iter().zip(&units).filter_map(|(&other, unit)| Some((other, unit.errors.first()?)));
        let first = failed.min_by_key(|(other, _)| self.reach(&[*other]).len());
        Ok(first.map(|(other, error)| reason(other, &format!("line {}: {}", error.line, super::plain(&error.message)))))
    }

    pub fn keep_classes(&self, classes: &ClassFiles) -> Result<(), EngineError> {
        let file = |name: &str| self.classes.join(format!("{}.class", ClassName::new(name).as_str()));
        classes.iter().try_for_each(|(name, bytes)| files::write(&file(name), &wire::from_base64(bytes)?))
    }

    fn build(&self, batch: &[usize], jvms: &dyn TestJvms, cancel: &AtomicBool) -> Result<Vec<Unit>, EngineError> {
        let source = |&at: &usize| Source { name: self.all[at].class.as_str(), text: &self.all[at].text };
        let units = jvms.compile(&batch.iter().map(source).collect::<Vec<_>>(), cancel)?;
        units.iter().try_for_each(|unit| self.keep_classes(&unit.classes))?;
        Ok(units)
    }

    fn unbuilt(&self, files: &[usize]) -> Vec<usize> {
        self.reach(files).into_iter().filter(|&at| !self.is_built(at) && !self.all[at].uses_lombok).collect()
    }

    fn is_built(&self, at: usize) -> bool {
        self.classes.join(format!("{}.class", self.all[at].class.as_str())).exists()
    }

    fn reach(&self, from: &[usize]) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), from.to_vec());
        while let Some(at) = pending.pop() {
            if reached.insert(at) {
                pending.extend(&self.all[at].names);
            }
        }
        reached
    }

    /// Copies the Lombok, Kotlin and Groovy classes from the build's last output, since plain javac cannot make them.
    fn borrow_classes(&self, settings: &Settings) -> Result<(), EngineError> {
        let processed = self.all.iter().filter(|it| it.uses_lombok).map(|it| it.class.as_str().to_owned());
        let processed: BTreeSet<String> = processed.collect();
        for folder in &settings.project.test_class_dirs {
            for file in WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path) {
                let relative = file.strip_prefix(folder).unwrap_or(&file);
                let name = relative.to_string_lossy().replace('\\', "/");
                let Some(top_level) = name.strip_suffix(".class").and_then(|it| it.split('$').next()) else { continue };
                let bytes = fs::read(&file).map_err(EngineError::io("read", &file))?;
                let has = |text: &[u8]| bytes.windows(text.len()).any(|window| window == text);
                if processed.contains(top_level) || has(b"Lkotlin/Metadata;") || has(b"groovy/lang/") {
                    files::write(&self.classes.join(relative), &bytes)?;
                }
            }
        }
        Ok(())
    }
}

/// Finds the other sources that each one names. It goes by words, since a file that does not compile has no types.
/// A simple name counts if its class is in the file's package, or if the file spells that package.
fn link(all: &mut [TestSource]) {
    let mut declared: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, source) in all.iter().enumerate() {
        for name in source.declares.iter().map(String::as_str).chain([source.class.local()]) {
            declared.entry(name.to_owned()).or_default().push(at);
        }
    }
    for at in 0..all.len() {
        let source = &all[at];
        let is_in_view = |word: &str, other: usize| {
            let package = all[other].class.package();
            let is_spelt = |last: &str| source.text.contains(&format!("{}.{last}", package.replace('/', ".")));
            package == source.class.package() || is_spelt(word) || is_spelt("*")
        };
        let named = tokens::words(&source.text).into_iter().flat_map(|word| {
            let declarers = declared.get(word).into_iter().flatten().copied();
            declarers.filter(move |&other| other != at && is_in_view(word, other))
        });
        all[at].names = named.collect();
    }
}

/// Returns whether the user's `classes` and `exclude` patterns select a test class. The name of the class under test
/// is derived from the test's, because that class may be gone.
fn selection(settings: &Settings) -> Result<impl Fn(&ClassName) -> bool, EngineError> {
    let glob = |text: &String| {
        let pattern = text.split('#').next().unwrap_or_default().trim().replace("**", "*").replace('$', "_");
        Glob::new(&pattern).map(|glob| glob.compile_matcher()).map_err(|error| {
            EngineError::Input(format!("\"{text}\" is not a pattern: {}. Write Foo or com.acme.*.", error.kind()))
        })
    };
    let wanted: Vec<GlobMatcher> = settings.selectors.classes.iter().map(glob).collect::<Result<_, _>>()?;
    let unwanted: Vec<GlobMatcher> =
        settings.selectors.exclude.iter().filter(|it| !it.contains('#')).map(glob).collect::<Result<_, _>>()?;
    Ok(move |class: &ClassName| {
        let (binary, local) = (class.binary(), class.local());
        let mut suffixes = [&*settings.output.test_suffix, "MocklessTest", "Test", "Tests", "TestCase"].into_iter();
        let subject = suffixes.find_map(|it| local.strip_suffix(it)).unwrap_or(local.trim_start_matches("Test"));
        let full = format!("{}{subject}", &binary[..binary.len() - local.len()]);
        let matches = |globs: &[GlobMatcher]| globs.iter().any(|glob| glob.is_match(subject) || glob.is_match(&full));
        (wanted.is_empty() || matches(&wanted)) && !matches(&unwanted)
    })
}
