//! Where the objects in a test come from when no constructor will do: the project's own usages, wiring, a database,
//! subclasses, fakes, samples and files.

mod adapters;
mod ambient;
mod call_graph;
mod collaborators;
mod components;
mod database;
mod fakes;
mod ops;
mod properties;
mod readme;
mod reflection;
mod resources;
mod sample_files;
mod samples;
mod subclasses;
mod support;
mod team;
mod temp_files;
mod usages;
mod web;
mod wiring;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use mockless_analysis::Knowledge;
use mockless_emit::Fake;
use mockless_jvm::CompiledBlock;
use mockless_jvm::worker::{Failure, Loaded, Session, Worker};
use mockless_model::{Block, BlockKind, ClassName, Piece, Skip, Type};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::{EngineError, Settings};
use mockless_search::Subject;

use database::TestDatabase;
pub use fakes::Fakes;
use properties::Properties;
use resources::Resources;

/// The guard stops these methods, because they start a Spring context, which takes seconds and wants the network.
const CONTAINER_STARTS: [(&str, &str); 2] = [
    ("org.springframework.boot.SpringApplication", "run"),
    ("org.springframework.context.support.AbstractApplicationContext", "refresh"),
];

/// How many programs [`Supply::working_blocks`] may run. It is enough to try each block many times over.
const EXECUTIONS_TO_CONFIRM: u64 = 3_000;

/// The sources' order affects which tests a seed gives, so add a new one last unless another must see its blocks.
const SOURCES: &[&dyn ObjectSource] = &[
    &team::TeamSetUp,
    &ambient::AmbientState,
    &usages::Usages,
    &sample_files::SampleFiles,
    &web::Web,
    &database::DatabaseObjects,
    &wiring::Wiring,
    &subclasses::Subclasses,
    &samples::Samples,
    &temp_files::TempFiles,
];

/// One way to get objects that the search cannot build by calling constructors and factories.
trait ObjectSource: Sync {
    /// Returns blocks of Java that each give one object, and may give the subject values to go with them.
    /// A block that does not compile is dropped later.
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block>;

    /// Returns the [support classes](support) that its blocks will name. It is asked once, before any search.
    fn support_classes(&self, _module: &Module, _targets: &[Target]) -> Vec<Fake> {
        Vec::new()
    }
}

struct SourceContext<'a> {
    module: &'a Module<'a>,
    /// The analysis of the project's source. If the search goes on from a model's tests, they replace the project's.
    knowledge: &'a Knowledge,
    resources: &'a Resources,
    properties: &'a Properties,
    database: Option<&'a TestDatabase>,
    /// The blocks that the earlier entries of [`SOURCES`] have given.
    earlier: &'a [Block],
}

/// Opens a module for the search: its classpath gets a folder for fakes, and its code may not start a Spring context.
pub fn open_module<'a>(settings: &'a mut Settings, cancel: &'a AtomicBool) -> Result<Module<'a>, EngineError> {
    fakes::add_folder_to_classpath(settings)?;
    let (index, indexing) = mockless_module::build_index(&settings.project)?;
    mockless_module::team::check(settings, &index)?;
    for (class, method) in CONTAINER_STARTS {
        if index.class(&ClassName::new(class)).is_some() {
            settings.guard.never_call.push(format!("{class}#{method}"));
        }
    }
    settings.guard.namesakes = database::SUPPORT.namesakes(&index);
    Ok(Module::new(settings, (index, indexing), cancel))
}

/// Returns the entries that [`open_module`] has added to `neverCall`, and that the user has not also named.
pub fn container_starts(settings: &Settings) -> Vec<String> {
    let is_ours = |entry: &String| settings.guard.never_call.iter().filter(|other| *other == entry).count() == 1;
    CONTAINER_STARTS.iter().map(|(class, method)| format!("{class}#{method}")).filter(is_ours).collect()
}

/// Collects from each of [`SOURCES`] the blocks, or helper methods, that build objects for a class's tests.
pub struct Supply<'a> {
    module: &'a Module<'a>,
    pub resources: Resources,
    properties: Properties,
    database: Option<&'a TestDatabase>,
}

impl<'a> Supply<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        let (project, checkout) = (&module.settings.project, module.settings.checkout());
        let mut resources = Resources::read(&project.test_resource_dirs, checkout);
        resources.seeds.splice(0..0, readme::examples(&[&project.base_dir, checkout.root()], checkout));
        Supply { module, resources, properties: Properties::read(module), database: None }
    }

    /// Lets the blocks use the test database, if one was started along with the fakes.
    pub fn with_database_of(self, fakes: &'a Fakes) -> Self {
        Supply { database: fakes.database.as_ref(), ..self }
    }

    /// Whether the class is a repository or a mapper that works on the test database.
    pub fn has_queries(&self, class: &ClassName) -> bool {
        self.database.is_some_and(|database| database.stores().any(|(_, store)| store == *class))
    }

    /// Starts the test database in the session, if the subject uses it. Returns how long that took.
    pub fn warm_up_database(&self, session: &mut Session, subject: &Subject) -> Duration {
        let warm_up = self.database.and_then(|database| database.warm_up(subject));
        warm_up.map_or(Duration::ZERO, |(class, calls)| session.warm_up_database(class, &calls))
    }

    /// Returns the blocks that the subject's search may call, and gives the subject the values that go with them.
    pub fn blocks(&self, knowledge: &Knowledge, subject: &mut Subject) -> Vec<Block> {
        let mut blocks = Vec::new();
        for source in SOURCES {
            let context = SourceContext {
                module: self.module,
                knowledge,
                resources: &self.resources,
                properties: &self.properties,
                database: self.database,
                earlier: &blocks,
            };
            blocks.extend(source.blocks(&context, subject));
        }
        blocks
    }

    /// Gives the subject those of the blocks that compile, and returns their code.
    pub fn add_blocks(
        &self,
        subject: &mut Subject,
        blocks: Vec<Block>,
    ) -> Result<Vec<(Arc<Block>, CompiledBlock)>, EngineError> {
        // A member of the team's base class has no body, and the worker links it itself.
        let (inherited, blocks): (Vec<Block>, Vec<Block>) =
            blocks.into_iter().partition(|block| matches!(block.kind, BlockKind::Inherited { .. }));
        let compiled = compile_blocks(self.module, subject, blocks)?;
        subject.controllers.retain(|controller| subject.blocks.contains(&controller.sender));
        subject.blocks.retain(|block| block.kind != BlockKind::Sender);
        subject.blocks.extend(inherited.into_iter().map(Arc::new));
        Ok(compiled)
    }

    /// Returns those of the subject's blocks that compile and that give an object when they run under the guard.
    pub fn working_blocks(&self, worker: &mut Worker, subject: &mut Subject) -> Result<Vec<Block>, EngineError> {
        let mut session = Session::new(worker, subject.target_classes.clone());
        let layout = match session.load() {
            Ok(Loaded { initializer_hangs: true, .. }) => return Ok(Vec::new()),
            Ok(loaded) => loaded.layout,
            Err(Failure::Fatal(error)) => return Err(error),
            Err(_) => return Ok(Vec::new()),
        };
        let mut blocks = self.blocks(&self.module.knowledge, subject);
        blocks.retain(|block| !matches!(block.kind, BlockKind::Ambient | BlockKind::Inherited { .. }));
        session.add_blocks(self.add_blocks(subject, blocks)?);
        let seed = self.module.seed(&subject.target);
        let blocks = mockless_search::working_blocks(subject, &layout, &mut session, seed, EXECUTIONS_TO_CONFIRM);
        match (blocks, session.failure) {
            (Err(_), Some(Failure::Fatal(error))) => Err(error),
            (blocks, _) => {
                let blocks = blocks.unwrap_or_default().into_iter();
                Ok(blocks.map(|block| as_example(self.module, subject.target.package(), block)).collect())
            }
        }
    }
}

fn compile_blocks(
    module: &Module,
    subject: &mut Subject,
    blocks: Vec<Block>,
) -> Result<Vec<(Arc<Block>, CompiledBlock)>, EngineError> {
    let compiled = module.compiler.compile_blocks(&module.index, subject.target.package(), &blocks, module.cancel)?;
    let offered = blocks.len();
    let pairs = blocks.into_iter().zip(compiled);
    let compiled: Vec<_> = pairs.filter_map(|(block, compiled)| Some((Arc::new(block), compiled?))).collect();
    tracing::debug!(offered, compiled = compiled.len(), "compiled the blocks");
    subject.blocks = compiled.iter().map(|(block, _)| block.clone()).collect();
    Ok(compiled)
}

/// A graph's block as one that returns the first bean, and has a body to show.
pub fn as_example(module: &Module, package: &str, block: Block) -> Block {
    let BlockKind::Graph(graph) = &block.kind else { return block };
    let mut example = Block { returns: graph.program.type_of(graph.beans[0].statement).clone(), ..block.clone() };
    let body = mockless_emit::render_wiring(&module.index, package, &example);
    example.body.text(&body);
    example
}

/// Returns a class whose private fields only a container would fill, if there is one, with the skip that explains it.
pub fn unwired(module: &Module, subject: &Subject) -> Option<(ClassName, Skip)> {
    if module.settings.search.inject_fields {
        return None;
    }
    let (class, fields) = wiring::hidden_fields(subject)?;
    let skip = Skip::injected_fields((class != subject.target).then_some(&class), &fields);
    Some((class, skip))
}

/// Whether a block sets private fields. A language model is not shown such blocks, since its tests may not do that.
pub fn reflects(block: &Block) -> bool {
    wiring::sets_private_fields(block) || block.body.0.contains(&Piece::Type(Type::class(wiring::SPRING_TEST)))
}
