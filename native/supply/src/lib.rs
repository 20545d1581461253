//! What an application's classes need around them in a test: fakes, wiring and a database, and no container.

mod database;
mod fakes;
mod reflection;
mod resources;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mockless_jvm::source::CompiledBlock;
use mockless_jvm::worker::{Failure, Loaded, Session, Worker};
use mockless_model::{Block, BlockKind, ClassName, Piece, Skip, Type};
use mockless_module::{Module, destination};
use mockless_project::checkout::Checkout;
use mockless_project::{EngineError, Feature, Settings};
use mockless_search::{Subject, wiring};

use database::Database;
pub use fakes::Fakes;
use resources::Resources;

/// Each starts a Spring context, which takes seconds and wants the network.
pub const CONTAINER_STARTS: [&str; 2] = [
    "org.springframework.boot.SpringApplication#run",
    "org.springframework.context.support.AbstractApplicationContext#refresh",
];

/// Enough to try each of a class's slices many times over.
const EXECUTIONS_TO_CONFIRM: u64 = 3_000;

/// Opens a module in which tests can be searched for: its classpath has a folder for fakes, and no container can start.
pub fn open_module<'a>(settings: &'a mut Settings, cancel: &'a AtomicBool) -> Result<Module<'a>, EngineError> {
    settings.guard.never_call.extend(CONTAINER_STARTS.map(str::to_owned));
    if settings.search.fakes {
        fakes::add_folder_to_classpath(settings)?;
    }
    Module::open(settings, cancel)
}

/// The sources of objects that a module has.
pub struct Supply<'a> {
    pub module: &'a Module<'a>,
    pub resources: Resources,
    database: Option<Database>,
}

impl<'a> Supply<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        let project = &module.settings.project;
        let resources = Resources::read(&project.test_resource_dirs, &Checkout::of(module.settings));
        Supply { module, resources, database: Database::find(project) }
    }

    /// The source snippets that the subject's search may call. The subject is given the values that go with them.
    pub fn blocks(&self, subject: &mut Subject) -> Vec<Block> {
        let module = self.module;
        let package = &subject.target.package().to_owned();
        if module.uses(Feature::Usages) {
            subject.block_values = module.knowledge.usages_with_values(&subject.target);
            subject.block_values.retain(|(block, _)| !picks_locks(module, block));
        }
        for values in subject.block_values.iter_mut().flat_map(|(_, values)| values) {
            if let Some(names) = self.resources.names_like(values) {
                subject.file_names.extend(names.iter().cloned());
                *values = names;
            }
        }
        if let Some(test_class) = destination::existing_test(module.settings, &subject.target).and_then(Result::ok) {
            subject.block_values.extend(module.knowledge.fixtures(&subject.target, &test_class));
        }
        let mut blocks: Vec<Block> = subject.block_values.iter().map(|(block, _)| block.clone()).collect();
        if module.uses(Feature::Usages) {
            subject.arguments = module.knowledge.arguments(&subject.target);
            let file_names: Vec<_>;
            (file_names, subject.seeds) =
                module.knowledge.seeds(&subject.target).into_iter().partition(|seed| self.resources.is_name(seed));
            if mockless_search::takes_bytes(subject) {
                blocks.extend(mockless_search::offer_files(subject, self.resources.samples(&file_names)));
            }
        }
        blocks.extend(wiring::blocks(subject, may_inject(module)));
        blocks.extend(self.database.iter().flat_map(|database| database.blocks(subject)));
        let mut missing = mockless_search::unimplemented_types(subject);
        missing.retain(|ty| !Database::supplies(&blocks, ty));
        for ty in missing {
            let is_target = ty.class_name() == Some(&subject.target);
            let mut stand_ins = mockless_emit::subclass_blocks(&module.index, &ty, package);
            // Anything but a minimal subclass of the target stands in for a collaborator.
            stand_ins
                .iter_mut()
                .for_each(|block| block.kind = if is_target { BlockKind::Subclass } else { BlockKind::Fake });
            blocks.extend(stand_ins.into_iter().filter(|_| is_target || module.settings.search.fakes));
        }
        blocks.extend(mockless_search::samples(subject));
        for ty in mockless_search::file_types(subject) {
            blocks.extend(mockless_emit::file_blocks(&module.index, module.settings.project.framework, &ty));
        }
        blocks
    }

    /// Gives the subject those of the blocks that compile, and returns their code.
    pub fn add_blocks(
        &self,
        subject: &mut Subject,
        blocks: Vec<Block>,
    ) -> Result<Vec<(Arc<Block>, CompiledBlock)>, EngineError> {
        let module = self.module;
        let compiled =
            module.compiler.compile_blocks(&module.index, subject.target.package(), &blocks, module.cancel)?;
        let compiled: Vec<_> = blocks
            .into_iter()
            .zip(compiled)
            .filter_map(|(block, compiled)| Some((Arc::new(block), compiled?)))
            .collect();
        subject.blocks = compiled.iter().map(|(block, _)| block.clone()).collect();
        Ok(compiled)
    }

    /// The target's building blocks that compile and, under the guard, give an object.
    pub fn working_blocks(&self, worker: &mut Worker, subject: &mut Subject) -> Result<Vec<Block>, EngineError> {
        let class = &subject.target.clone();
        let mut session = Session::new(worker, subject.target_classes.clone());
        let layout = match session.load() {
            Ok(Loaded { initializer_hangs: true, .. }) => return Ok(Vec::new()),
            Ok(loaded) => loaded.layout,
            Err(Failure::Fatal(error)) => return Err(error),
            Err(_) => return Ok(Vec::new()),
        };
        let blocks = self.blocks(subject);
        session.add_blocks(self.add_blocks(subject, blocks)?);
        let blocks = mockless_search::working_blocks(
            subject,
            &layout,
            &mut session,
            self.module.seed(class),
            EXECUTIONS_TO_CONFIRM,
        );
        match (blocks, session.failure) {
            (Err(_), Some(Failure::Fatal(error))) => Err(error),
            (blocks, _) => Ok(blocks.unwrap_or_default()),
        }
    }
}

pub fn may_inject(module: &Module) -> bool {
    module.settings.search.inject_fields && module.index.class(&ClassName::new(wiring::SPRING_TEST)).is_some()
}

/// Why some collaborator, and which, stays without what a container would have given it.
pub fn unwired(module: &Module, subject: &Subject) -> Option<(ClassName, Skip)> {
    let (class, fields) = wiring::hidden_fields(subject).filter(|_| !may_inject(module))?;
    let has_spring_test = module.index.class(&ClassName::new(wiring::SPRING_TEST)).is_some();
    let skip = Skip::injected_fields((class != subject.target).then_some(&class), &fields, has_spring_test);
    Some((class, skip))
}

/// Whether a block from the project's tests reflects into private members in a way that the user has not allowed.
pub fn picks_locks(module: &Module, block: &Block) -> bool {
    reflection::opens_private_members(&module.index, block, may_inject(module))
}

/// A model may not, whatever the search is allowed.
pub fn reflects(block: &Block) -> bool {
    block.body.0.contains(&Piece::Type(Type::class(wiring::SPRING_TEST)))
}
