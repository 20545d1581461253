//! The Validator agent, which checks a test against the rules for generated tests, compiles it, and runs it alone.

use mockless_java::frameworks::is_plain_test;
use mockless_java::syntax::{Kind, Node, Role, Tree};
use mockless_model::SourceTest;

use crate::jvm::{Diagnostic, Fault, Halted, Passed};
use crate::measures::Failure;
use crate::team::Team;

const MOST_ERRORS: usize = 6;
const MESSAGE_CHARS: usize = 500;

impl Team<'_> {
    /// Checks, compiles and runs a test, and learns from the run which order of calls is legal.
    pub fn validate(&self, source: &str) -> Result<Result<Passed, Fault>, Halted> {
        let checker = &self.assignment.checker;
        let test = match self.admit(source) {
            Ok(test) => test,
            // For a syntax error, prefer javac's messages, which say best what is wrong.
            Err(fault) if Tree::parse(source.to_owned()).is_ok_and(|tree| tree.first_error().is_some()) => {
                let errors = self.jvm.compile(source)?;
                return Ok(Err(if errors.is_empty() { fault } else { Fault::Compile(errors) }));
            }
            Err(fault) => return Ok(Err(fault)),
        };
        let result = self.jvm.run(&test)?;
        match &result {
            Ok(_) => checker.passed(source),
            Err(Fault::Exception(thrown)) => checker.failed(source, &thrown.message, &thrown.lines),
            Err(_) => {}
        }
        Ok(result.map(|exec| Passed { test, exec }))
    }

    fn admit(&self, source: &str) -> Result<SourceTest, Fault> {
        let at = |line, message: &str| Diagnostic { lines: vec![line], message: message.to_owned(), trace: Vec::new() };
        let tree = Tree::parse(source.to_owned()).ok();
        let Some(method) = tree.as_ref().and_then(|tree| tree.root().subtree().find(|node| is_plain_test(*node)))
        else {
            return Err(Fault::Compile(vec![at(0, "No @Test method can be read in this file.")]));
        };
        let findings = self.assignment.checker.check(source).into_iter().filter(|finding| finding.is_binding());
        let mut broken: Vec<Diagnostic> =
            findings.map(|found| at(found.line, &format!("{} {}", found.problem, found.remedy))).collect();
        let has_attributes = method.annotations().any(|(name, it)| name == "Test" && it.text().contains('='));
        if has_attributes || method.parameter_names().next().is_some() {
            broken.push(at(method.line(), "The test must have no parameters, and @Test no attributes."));
        }
        let fakes: Vec<Node> = method.tree().root().subtree().filter(|node| self.is_fake(*node)).collect();
        if let Some(fake) = fakes.first().filter(|_| !self.assignment.settings.fakes) {
            broken.push(at(fake.line(), "This project allows no stand-in for a collaborator. Use a real class."));
        }
        if !self.assignment.settings.inject_fields && !self.assignment.checker.injections(source).is_empty() {
            broken.push(at(method.line(), "This project allows no test to set a private field."));
        }
        if broken.is_empty() {
            let worthless = self.assignment.checker.worthless(source).into_iter();
            broken.extend(worthless.map(|found| at(found.line, &format!("{} {}", found.problem, found.remedy))));
        }
        if !broken.is_empty() {
            return Err(Fault::Rule(broken));
        }
        Ok(SourceTest { name: method.name().to_owned(), source: source.to_owned(), fakes: fakes.len() })
    }

    /// Whether the node is a class that extends or implements anything but the class under test.
    fn is_fake(&self, node: Node) -> bool {
        let supertypes: Vec<Node> = match node.kind() {
            Kind::New if node.child_of(Kind::ClassBody).is_some() => Vec::from_iter(node.child(Role::Type)),
            Kind::ClassDecl if node.name() != self.skeleton.class.local() => node.supertypes().collect(),
            _ => return false,
        };
        let target = self.assignment.checker.target.local();
        !supertypes.is_empty() && !supertypes.iter().flat_map(|ty| ty.subtree()).any(|part| part.text() == target)
    }
}

impl Fault {
    pub(crate) fn kind(&self) -> Failure {
        match self {
            Fault::Compile(_) => Failure::Compile,
            Fault::Rule(_) => Failure::Rule,
            _ => Failure::Runtime,
        }
    }

    /// Returns the first error's message, by which the agents' memory recognises a fault that it has seen before.
    pub(crate) fn headline(&self) -> String {
        match self {
            Fault::Conduct(what) => format!("The test {what}"),
            _ => self.diagnostics().first().map(|first| shortened(&first.message)).unwrap_or_default(),
        }
    }

    /// Returns the line that does not compile or that threw, or 0 for other faults, which have no one line to blame.
    pub(crate) fn blamed_line(&self) -> u32 {
        if !matches!(self, Fault::Compile(_) | Fault::Exception(_)) {
            return 0;
        }
        self.diagnostics().first().and_then(|first| first.lines.first()).copied().unwrap_or(0)
    }

    /// Describes the fault for a prompt.
    pub(crate) fn report(&self) -> String {
        let mut text = match self {
            Fault::Compile(_) => "It does not compile.".to_owned(),
            Fault::Assertion(_) => "An assertion failed.".to_owned(),
            Fault::Exception(_) => "It threw an exception.".to_owned(),
            Fault::Unsteady(_) => {
                "It passed once, but failed when repeated under another locale, zone, date and hash order.".to_owned()
            }
            Fault::Conduct(what) => format!("The test {what}."),
            Fault::Rule(_) => "It breaks a rule.".to_owned(),
            Fault::Review(_) => "It passes, but a reviewer would ask for a change.".to_owned(),
        };
        for diagnostic in self.diagnostics().iter().take(MOST_ERRORS) {
            let line = diagnostic.lines.first().filter(|line| **line > 0);
            let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
            text += &format!("\n- {place}{}", shortened(&diagnostic.message));
            diagnostic.trace.iter().for_each(|frame| text += &format!("\n    {frame}"));
        }
        text
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Fault::Compile(all) | Fault::Rule(all) | Fault::Review(all) => all,
            Fault::Assertion(one) | Fault::Exception(one) | Fault::Unsteady(one) => std::slice::from_ref(one),
            Fault::Conduct(_) => &[],
        }
    }
}

fn shortened(message: &str) -> String {
    let message = message.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t");
    match message.char_indices().nth(MESSAGE_CHARS) {
        Some((at, _)) => format!("{}...", &message[..at]),
        None => message,
    }
}
