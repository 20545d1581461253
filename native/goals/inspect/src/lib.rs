//! The `inspect` goal: prints how a class can be built, its paths and its call order.

use std::sync::atomic::AtomicBool;

use mockless_agents::context::{self, Names};
use mockless_analysis::{INIT, Knowledge, Protocol};
use mockless_index::ClassIndex;
use mockless_jvm::worker::Worker;
use mockless_model::{Block, ClassName, Code, Literal, Origin, Piece};
use mockless_project::{EngineError, Event, Events, Settings, files};
use mockless_search::{SampleFile, Subject};
use mockless_supply::{Fakes, Supply};

/// The most items that one printed list shows. A longer list ends in a count of the rest.
const MAX_LISTED: usize = 8;

/// Prints what is known about each selected class, and writes its typestate graph to `inspect/CLASS.dot`.
pub fn run(mut settings: Settings, events: Events, cancel: &AtomicBool) -> Result<(), EngineError> {
    let module = mockless_supply::open_module(&mut settings, cancel)?;
    let targets = module.select()?.targets;
    let (module, fakes) = Fakes::add_to(module, &targets)?;
    let supply = Supply::new(&module).with_database_of(&fakes);
    let mut worker = Worker::new(module.settings, cancel, 1);
    for target in &targets {
        worker.warm_up()?;
        let mut subject = Subject::new(&module.index, &target.class);
        let blocks = supply.working_blocks(&mut worker, &mut subject)?;
        let protocol = module.knowledge.protocol(&target.class);
        let dot = module.settings.work_dir.join("inspect").join(format!("{}.dot", target.class));
        files::write(&dot, protocol.to_dot().as_bytes())?;
        let mut text = describe(&module.index, &module.knowledge, &protocol, &target.class, &blocks);
        text += &format!("  Graph: {}\n{}", dot.display(), sample_files(&subject.sample_files));
        text.lines().for_each(|line| events(Event::Info { message: line.to_owned() }));
    }
    Ok(())
}

fn sample_files(files: &[SampleFile]) -> String {
    if files.is_empty() {
        return String::new();
    }
    let items = files.iter().map(|file| format!("{}, {} bytes", file.name, file.content.len())).collect();
    let lines: String = shortened(items).iter().map(|line| format!("  {line}\n")).collect();
    format!("\nSample files\n{lines}")
}

fn shortened(mut items: Vec<String>) -> Vec<String> {
    if items.len() > MAX_LISTED {
        let rest = items.split_off(MAX_LISTED);
        items.push(format!("and {} more", rest.len()));
    }
    items
}

fn describe(
    index: &ClassIndex,
    knowledge: &Knowledge,
    protocol: &Protocol,
    target: &ClassName,
    confirmed: &[Block],
) -> String {
    let mut page = Page { index, package: target.package(), text: format!("{}\n", index.source_name(target)) };
    let mut unlisted: Vec<&Block> = confirmed.iter().collect();
    for class in std::iter::once(target.clone()).chain(knowledge.dependencies(target)) {
        let builds =
            |block: &mut &Block| block.returns.class_name().is_some_and(|built| index.is_subclass(built, &class));
        let blocks: Vec<&Block> = unlisted.extract_if(.., builds).collect();
        let is_jdk = index.class(&class).is_some_and(|info| info.origin == Origin::Jdk);
        if !is_jdk || !blocks.is_empty() {
            page.ways_to_build(&class, class == *target, &blocks);
        }
    }
    page.paths(knowledge, target);
    page.slices(knowledge, target);
    page.call_order(protocol);
    page.text
}

struct Page<'a> {
    index: &'a ClassIndex,
    package: &'a str,
    text: String,
}

impl Page<'_> {
    fn ways_to_build(&mut self, class: &ClassName, is_target: bool, blocks: &[&Block]) {
        let role = if is_target { "" } else { "its dependency " };
        self.line(0, &format!("\nWays to build {role}{}", Names(self.index).class(class)));
        let signatures = context::ways_to_build(self.index, class, self.package);
        if signatures.is_empty() && blocks.is_empty() {
            self.line(
                1,
                "None found: no accessible constructor, factory, constant or implementation, and no usage that ran.",
            );
        }
        shortened(signatures).iter().for_each(|signature| self.line(1, signature));
        blocks.iter().for_each(|block| self.block(block));
    }

    fn block(&mut self, block: &Block) {
        let heading = block.kind.origin();
        let params = block.params.iter().map(|param| {
            let original = param.original.as_ref().map_or_else(String::new, |value| format!(" = {}", show(value)));
            format!("{} {}{original}", Names(self.index).ty(&param.ty), param.name)
        });
        let params = params.collect::<Vec<_>>().join(", ");
        self.line(1, &if params.is_empty() { format!("{heading}:") } else { format!("{heading}, given {params}:") });
        for code in std::iter::once(&block.body).chain(&block.declarations) {
            self.code(code).lines().for_each(|line| self.line(3, line));
        }
    }

    fn paths(&mut self, knowledge: &Knowledge, target: &ClassName) {
        self.line(0, "\nControl-flow paths");
        let methods = knowledge.paths(target);
        if methods.is_empty() {
            self.line(1, "None: no method has source that could be analysed.");
        }
        let Some(info) = self.index.class(target) else { return };
        for method in methods {
            let Some(declared) = info.method(&method.member.name, &method.member.descriptor) else { continue };
            let heading = format!("{}, line {}", Names(self.index).signature(target, declared), method.line);
            match &method.paths[..] {
                [] => self.line(1, &format!("{heading}: not analysed, as it has a syntax error or is too large")),
                [only] if only.decisions.is_empty() => self.line(1, &format!("{heading}: one path")),
                paths => {
                    self.line(1, &heading);
                    for (number, path) in (1..).zip(paths) {
                        let decisions: Vec<_> =
                            path.decisions.iter().map(|(line, decision)| format!("{decision} ({line})")).collect();
                        self.line(2, &format!("{number}. {} -> {}", decisions.join(", "), path.outcome));
                    }
                }
            }
            if method.is_cut_short {
                self.line(2, "and more");
            }
        }
    }

    fn slices(&mut self, knowledge: &Knowledge, target: &ClassName) {
        for method in context::methods(knowledge, target).iter().filter(|method| method.is_complex()) {
            self.line(0, &format!("\nSlices of {}, of complexity {}", method.signature, method.complexity));
            for slice in context::structural_slices(knowledge, &method.member) {
                self.line(1, &format!("Lines {}-{}, {}", slice.lines.start(), slice.lines.end(), slice.description));
            }
        }
    }

    fn call_order(&mut self, protocol: &Protocol) {
        self.line(0, "\nCall order");
        let length = self.text.len();
        for method in protocol.methods() {
            if let [first, others @ ..] = &protocol.required_before(method)[..] {
                let others = if others.is_empty() { String::new() } else { format!(" (or {})", others.join(", ")) };
                self.line(1, &format!("{first} comes before {method}{others}"));
            }
        }
        let states = || std::iter::once(None).chain(protocol.methods().map(|method| Some(&**method)));
        let when = |last: Option<&str>| {
            last.map_or_else(|| format!("On a new object ({INIT})"), |last| format!("After {last}"))
        };
        for last in states() {
            let blocked: Vec<&str> =
                protocol.methods().map(|next| &**next).filter(|next| protocol.is_blocked(last, next)).collect();
            if !blocked.is_empty() {
                self.line(1, &format!("{}, blocked: {}", when(last), blocked.join(", ")));
            }
        }
        for last in states() {
            let seen = protocol.successors(last).into_iter().filter(|(next, _)| protocol.count(last, next) > 0);
            let seen: Vec<_> =
                seen.take(MAX_LISTED).map(|(next, probability)| format!("{next} {probability:.2}")).collect();
            if !seen.is_empty() {
                self.line(1, &format!("{}, seen: {}", when(last), seen.join(", ")));
            }
        }
        if self.text.len() == length {
            self.line(1, "Any: no guard on a field and no sequence of calls was found.");
        }
    }

    fn code(&self, code: &Code) -> String {
        let pieces = code.0.iter().map(|piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Type(ty) => Names(self.index).ty(ty),
        });
        pieces.collect()
    }

    fn line(&mut self, level: usize, text: &str) {
        self.text.push_str(format!("{}{text}", "  ".repeat(level)).trim_end());
        self.text.push('\n');
    }
}

fn show(value: &Literal) -> String {
    match value {
        Literal::String(text) => format!("{text:?}"),
        Literal::Boolean(flag) => flag.to_string(),
        Literal::Char(unit) => format!("{:?}", char::from_u32(u32::from(*unit)).unwrap_or(char::REPLACEMENT_CHARACTER)),
        Literal::Float(number) => number.to_string(),
        Literal::Double(number) => number.to_string(),
        other => other.bits().map_or_else(|| format!("{other:?}"), |(_, bits)| bits.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use mockless_analysis::Sources;
    use mockless_index::fixtures::Fixture;

    use super::*;

    #[test]
    fn shows_ways_to_build_paths_and_call_order() {
        let fixture = Fixture::compile(&[
            "package p; public class Ink { private Ink() {} public static Ink of(String colour) { return new Ink(); } }",
            r#"package p; public class Pen {
                   private String name;
                   public Pen(Ink ink) {}
                   static Pen blue() { return new Pen(Ink.of("blue")); }
                   public void name(String name) { this.name = name; }
                   public void write() { if (name == null) throw new IllegalStateException(); }
               }"#,
        ]);
        let sources = Sources {
            main_roots: vec![fixture.source_root.clone()],
            base_dir: fixture.base_dir.clone(),
            ..Sources::default()
        };
        let (knowledge, pen) = (Knowledge::new(fixture.index.clone(), sources), ClassName::new("p/Pen"));

        let text = describe(&fixture.index, &knowledge, &knowledge.protocol(&pen), &pen, &knowledge.usages(&pen));

        let expected = r#"p.Pen

Ways to build Pen
  new Pen(Ink)
  Pen.blue()
  From src/main/java/p/Pen.java:4, given String colour = "blue":
      return new Pen(Ink.of(colour));

Ways to build its dependency Ink
  Ink.of(String)
  From src/main/java/p/Pen.java:4, given String colour = "blue":
      return Ink.of(colour);

Control-flow paths
  Pen(Ink), line 3: one path
  blue(), line 4: one path
  name(String), line 5: one path
  write(), line 6
    1. name == null is true (6) -> throw new IllegalStateException()
    2. name == null is false (6) -> end

Call order
  name comes before write
  On a new object (__INIT__), blocked: write
"#;
        assert_eq!(text, expected);
    }

    #[test]
    fn shows_the_slices_of_a_complex_method() {
        let tests: String = (0..11).map(|n| format!("if (n == {n}) return {n};\n")).collect();
        let fixture = Fixture::compile(&[&format!("public class Big {{ int f(int n) {{\n{tests}return -1; }} }}")]);
        let sources = Sources { main_roots: vec![fixture.source_root.clone()], ..Sources::default() };
        let (knowledge, big) = (Knowledge::new(fixture.index.clone(), sources), ClassName::new("Big"));

        let text = describe(&fixture.index, &knowledge, &knowledge.protocol(&big), &big, &[]);

        let expected = "Slices of f(int), of complexity 12\n  Lines 2-6, from `if (n == 0) return 0;`\n  Lines 7-11,";
        assert!(text.contains(expected), "{text}");
    }
}
