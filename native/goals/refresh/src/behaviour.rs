//! Follows each failing test from one failure to the next, noting the old and the new behaviour, and rewriting the test
//! to expect the new one. Without the `accept` option, the rewritten file is thrown away.

use std::collections::{BTreeMap, BTreeSet};

use mockless_emit::{Restater, Rewording, Style};
use mockless_gate::{Question, TestResult, Tests};
use mockless_java::assertion::Check;
use mockless_java::syntax::{Kind, Node, Tree};
use mockless_java::{Edit, LineEnding, tokens};
use mockless_jvm::source::wire::Failure;
use mockless_model::{Expected, Literal, Type};
use mockless_module::Module;
use mockless_project::EngineError;
use mockless_repair::{Guesses, is_named_for};

use super::answer::Answer;
use super::failing_statement::{self, FailingStatement, Reading};
use super::record::Change;
use super::repairs;
use super::revision::{Remark, Revision};
use super::sandbox::{Sandbox, TestResults};
use super::table::Table;

pub(super) fn follow(
    sandbox: &mut Sandbox,
    file: &mut Revision,
    mut results: TestResults,
    style: &Style,
) -> Result<Vec<Change>, EngineError> {
    let no_guesses = Guesses { choice: &|_| usize::MAX, renames: None };
    let (mut changes, mut reached) = (Vec::new(), BTreeMap::new());
    let (start, mut followed) = (file.clone(), BTreeSet::new());
    loop {
        results.retain(|_, result| result.went_wrong());
        let Ok(tree) = Tree::parse(file.masked_text()) else { break };
        let index = &sandbox.module.index.clone();
        let mut round = Round {
            restater: Restater::new(index, style, &start.class, tree.text()),
            style,
            file,
            changes: &mut changes,
            reached: &mut reached,
            edits: Vec::new(),
            to_remove: BTreeMap::new(),
            again: Vec::new(),
        };
        round.advance(sandbox, &tree, &results)?;
        let imports = round.restater.imports();
        let Round { edits, to_remove, mut again, .. } = round;
        file.edit(edits, &imports, style);
        file.remove(&to_remove);
        let known = file.removed.len();
        let Ok(classes) = repairs::make_compile(sandbox, file, &no_guesses, style)? else {
            *file = start;
            changes.iter_mut().for_each(|change| change.can_be_updated = false);
            break;
        };
        file.removed[known..].iter_mut().for_each(|removed| removed.why = None);
        again.retain(|test| !file.is_removed(test));
        followed.extend(again.iter().cloned());
        if again.is_empty() {
            let updated: Vec<String> = followed.iter().filter(|test| !file.is_removed(test)).cloned().collect();
            let flaky = sandbox.tester.find_flaky(Tests::new(&file.class, &classes, &updated))?;
            file.remove(&flaky.into_keys().map(|test| (test, None)).collect());
            break;
        }
        results = sandbox.run(file, &classes, &again)?;
    }
    changes.iter_mut().for_each(|change| change.can_be_updated &= !file.is_removed(&change.test));
    changes.sort_by(|a, b| a.test.cmp(&b.test));
    Ok(changes)
}

/// One round, which gets each failing test past its next failing statement.
struct Round<'a> {
    style: &'a Style,
    restater: Restater<'a>,
    file: &'a mut Revision,
    changes: &'a mut Vec<Change>,
    /// For each test, how many statements precede the one that was rewritten last.
    reached: &'a mut BTreeMap<String, usize>,
    edits: Vec<Edit>,
    to_remove: BTreeMap<String, Option<String>>,
    again: Vec<String>,
}

/// A failing test whose statement could be read.
struct Case<'t> {
    method: Node<'t>,
    failing: FailingStatement<'t>,
    failure: &'t Failure,
    /// The rows of a parameterised test that fail at this statement. Any other test counts as one row.
    rows: Vec<usize>,
}

impl Round<'_> {
    fn advance(&mut self, sandbox: &mut Sandbox, tree: &Tree, results: &TestResults) -> Result<(), EngineError> {
        let class = tree.classes().find(|it| it.name() == self.file.class.local());
        let members: Vec<Node> = class.into_iter().flat_map(Node::members).collect();
        let cases: Vec<Case> = results.iter().filter_map(|(test, result)| self.read(&members, test, result)).collect();
        let questions = cases.iter().map(|case| Question {
            test: case.method.name(),
            offset: case.failing.statement.range().start,
            expression: &case.failing.subject,
        });
        let actual = sandbox.tester.actual_values(&self.file.class, tree.text(), questions.collect())?;
        for case in &cases {
            let test = case.method.name();
            let answer = |&row: &usize| Some(Answer::of(sandbox.module, actual.get(test)?.get(row)?.clone()?));
            let answers: Option<Vec<Answer>> = case.rows.iter().map(answer).collect();
            match (answers, case.method.parameter_names().next()) {
                (Some(answers), None) => self.update(case, &answers[0], sandbox.module),
                (Some(answers), Some(_)) => self.update_rows(case, &answers, sandbox.module),
                (None, _) => self.give_up(test, format!("fails: {}", case.failure.message)),
            }
        }
        Ok(())
    }

    fn read<'t>(&mut self, members: &[Node<'t>], test: &str, result: &'t TestResult) -> Option<Case<'t>> {
        let method = members.iter().copied().find(|it| it.is(Kind::Method) && it.name() == test);
        let own_line = |failure: &Failure| {
            failure.lines.iter().copied().find(|line| method.is_some_and(|it| it.lines().contains(line)))
        };
        let rows = match result {
            TestResult::Failed(rows) => rows,
            TestResult::Misbehaved(how) => return self.ended(test, how.to_string()),
            _ => return None,
        };
        let failure = rows.iter().filter_map(|row| row.first()).min_by_key(|failure| own_line(failure))?;
        let is_on_stack = |member: &&Node| failure.lines.iter().any(|line| member.lines().contains(line));
        if let Some(theirs) = members.iter().filter(is_on_stack).find(|it| !self.file.ours.contains(it.name())) {
            let why = format!("It fails in {}, which is a person's: {}", theirs.name(), failure.message);
            self.file.left.push(Remark::new(test, why));
            return None;
        }
        let place = method.zip(own_line(failure));
        let reading = place.and_then(|(method, line)| failing_statement::at(method, line, self.style.framework));
        let (method, failing) = match method.zip(reading) {
            Some((method, Reading::One(failing))) => (method, failing),
            Some((_, Reading::Several(statement, apart))) if !apart.is_empty() => {
                let between = LineEnding::of(self.file.text()).apply(&format!("\n{}", statement.margin()));
                self.edits.push((statement.range(), apart.join(&between)));
                self.again.push(test.to_owned());
                return None;
            }
            _ => return self.ended(test, format!("fails: {}", failure.message)),
        };
        let position = method.subtree().filter(|it| it.kind().is_statement() && it.id < failing.statement.id).count();
        if self.reached.insert(test.to_owned(), position).is_some_and(|last| position <= last) {
            // The test fails again where it was just updated, so its value differs from run to run. Remove it.
            self.to_remove.insert(test.to_owned(), None);
            return None;
        }
        let fails_here = |row: &usize| {
            rows[*row].first().and_then(own_line).is_some_and(|line| failing.statement.lines().contains(&line))
        };
        Some(Case { method, rows: (0..rows.len()).filter(fails_here).collect(), failing, failure })
    }

    fn ended<T>(&mut self, test: &str, how: String) -> Option<T> {
        self.give_up(test, how);
        None
    }

    fn give_up(&mut self, test: &str, after: String) {
        let (test, before) = (test.to_owned(), "passes".to_owned());
        self.to_remove.insert(test.clone(), None);
        self.changes.push(Change { test, expression: None, row: None, before, after, can_be_updated: false });
    }

    fn note(&mut self, case: &Case, row: Option<String>, before: String, answer: &Answer, can_be_updated: bool) {
        let (test, expression) = (case.method.name().to_owned(), Some(case.failing.subject.clone()));
        self.changes.push(Change { test, expression, row, before, after: answer.shown(), can_be_updated });
    }

    fn update(&mut self, case: &Case, answer: &Answer, module: &Module) {
        let test = case.method.name().to_owned();
        self.note(case, None, case.failing.expectation.clone(), answer, true);
        let edits = match answer.in_own_words(module, &case.failing) {
            Some(own) => self.rewrite(case, &own),
            None => Some(vec![(case.failing.statement.range(), String::new())]),
        };
        let Some(edits) = edits else {
            self.to_remove.insert(test, None);
            return;
        };
        self.edits.extend(edits);
        let subject = &case.failing.subject;
        let rewording = if subject.ends_with(".getMessage()") {
            Rewording::Message
        } else {
            let is_outcome = answer.is_exception() || case.failing.check == Check::Throws;
            let is_named = calls_in(subject).last().map_or(!subject.contains('.'), |last| is_named_for(&test, last));
            let is_main = is_outcome || is_named;
            let getters = calls_in(subject).into_iter().map(str::to_owned).collect();
            Rewording::Result { old: case.failing.value(), new: answer.expected.clone(), is_main, getters }
        };
        self.file.rewordings.entry(test.clone()).or_default().push(rewording);
        self.again.push(test);
    }

    /// Returns the edits that make the test expect the new behaviour, or `None` if that would not be a sound test.
    fn rewrite(&mut self, case: &Case, answer: &Answer) -> Option<Vec<Edit>> {
        let FailingStatement { statement, subject, check, .. } = &case.failing;
        let (mut answer, mut variable) = (answer.clone(), None);
        let mut obsolete: Vec<Node> = failing_statement::later(*statement).collect();
        match check {
            Check::Throws => {
                variable = case.failing.variable;
                obsolete.retain(|later| statement.is(Kind::LocalDecl) && variable.is_some_and(|it| names(*later, it)));
                if let Some(Expected::Throws { message, .. }) = &mut answer.expected
                    && !case.failing.checks_message
                {
                    *message = None;
                }
            }
            _ if answer.is_exception() => {}
            // The old assertion only described the object, so the new one asserts its class and not its text.
            Check::Describes if answer.is_object() => (answer.text, obsolete) = Default::default(),
            _ => obsolete.clear(),
        }
        // The old assertion checked only the sign of a comparison, so the new one does too.
        if let (Check::Describes, Some(Expected::Equals(Literal::Int(order)))) = (check, &answer.expected)
            && *order != 0
            && calls_in(subject).iter().any(|call| call.starts_with("compare"))
        {
            answer.expected = Some(Expected::Sign(order.signum() as i8));
        }
        if !self.is_sound(case, &answer, &obsolete) {
            return None;
        }
        let variable =
            variable.or(["thrown", "exception", "failure"].into_iter().find(|it| !names(case.method, it)))?;
        let (subject, ty, expected) = match answer.text {
            Some(text) => {
                (format!("{subject}.toString()"), Type::string(), Some(Expected::Equals(Literal::String(text))))
            }
            None => (subject.clone(), answer.ty, answer.expected),
        };
        let text = self.restater.statements(&subject, &ty, expected.as_ref(), statement.margin(), variable);
        Some(obsolete.into_iter().map(|it| (it.range(), String::new())).chain([(statement.range(), text)]).collect())
    }

    /// Whether `generate` might have written the test if it asserted `answer`, and lacked the `obsolete` statements.
    fn is_sound(&self, case: &Case, answer: &Answer, obsolete: &[Node]) -> bool {
        let FailingStatement { statement, subject, check, .. } = &case.failing;
        let title = case.method.name();
        let is_construction = subject.starts_with("new ") && calls_in(subject).is_empty();
        let stays = |node: &Node| obsolete.iter().chain([statement]).all(|gone| !gone.contains(node.id));
        let asserts_more = || case.method.subtree().any(|node| node.name().starts_with("assert") && stays(&node));
        match (check, &answer.expected) {
            (Check::Throws, Some(Expected::Throws { class, .. })) => {
                !answer.is_accident || case.failing.expected.is_some_and(|old| old.text() == class.local())
            }
            (Check::Throws, None) => asserts_more(),
            (Check::Throws, _) if answer.is_object() && answer.text.is_none() && is_construction => asserts_more(),
            (Check::Throws, _) => true,
            // Expect a new exception only from the call that the test is named for, never from its set-up.
            (_, Some(Expected::Throws { .. })) => {
                let act = calls_in(subject).into_iter().find(|call| is_named_for(title, call));
                let is_last = |act: &str| !obsolete.iter().any(|later| calls_in(later.text()).contains(&act));
                !answer.is_accident
                    && (act.is_some_and(is_last) || (is_construction && is_named_for(title, "constructor")))
            }
            (Check::Equals | Check::True | Check::False, _) if answer.is_object() => false,
            // If the test compared two results, and they are no longer equal, a literal in place of one would hide that.
            (Check::Equals, _) => {
                let is_compared = |variable: Node| case.failing.expected.is_some_and(|it| names(it, variable.name()));
                !case.method.tree().root().subtree().any(|it| it.is(Kind::Declarator) && is_compared(it))
            }
            (Check::True | Check::False | Check::Null | Check::Describes, _) => true,
            _ => false,
        }
    }

    /// Gives each failing row of a parameterised test its new value, or removes it if no column holds just that value.
    fn update_rows(&mut self, case: &Case, answers: &[Answer], module: &Module) {
        let (test, named) = (case.method.name(), self.file.named_by_a_person());
        let table = Table::of(case.method)
            .filter(|it| !named.contains(it.holder) && case.rows.iter().all(|&row| row < it.rows.len()));
        let Some(table) = table else {
            let why = format!("A person has edited its rows or uses them, and it fails: {}", case.failure.message);
            return self.file.left.push(Remark::new(test, why));
        };
        let is_used_once =
            |name: &str| case.method.subtree().filter(|it| it.is(Kind::Name) && it.text() == name).count() == 2;
        let column = match (case.failing.check, case.failing.expected) {
            (Check::Equals, Some(expected)) => {
                let is_expected = |name: &str| expected.subtree().any(|part| part.text() == name);
                case.method.parameter_names().position(|it| is_expected(it.text()) && is_used_once(it.text()))
            }
            _ => None,
        };
        if column.is_none() && case.rows.len() == table.rows.len() && answers.iter().all(|it| *it == answers[0]) {
            return self.update(case, &answers[0], module);
        }
        let mut changed = BTreeMap::new();
        for (&row, answer) in case.rows.iter().zip(answers) {
            let new =
                column.and_then(|column| table.with_cell(row, column, answer.expected.as_ref()?, &mut self.restater));
            let before =
                column.and_then(|column| table.cell(row, column)).unwrap_or_else(|| case.failing.expectation.clone());
            self.note(case, Some(table.rows[row].text().to_owned()), before, answer, new.is_some());
            changed.insert(row, new);
        }
        match table.edit(&changed) {
            Some(edit) => {
                self.edits.push(edit);
                self.again.push(test.to_owned());
            }
            None => _ = self.to_remove.insert(test.to_owned(), None),
        }
    }
}

/// The names of the methods that are called outside any brackets, in order.
fn calls_in(code: &str) -> Vec<&str> {
    let words = tokens::texts(code);
    let mut depth = 0;
    let outermost = words.windows(2).filter(|pair| {
        depth += i32::from(pair[0] == "(") - i32::from(pair[0] == ")");
        pair[1] == "(" && pair[0].starts_with(char::is_lowercase) && (depth == 0 || words[0].starts_with("assert"))
    });
    outermost.map(|pair| pair[0]).collect()
}

fn names(code: Node, name: &str) -> bool {
    tokens::used_names(&tokens::code(code.text())).contains(name)
}
