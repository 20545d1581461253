//! Starts the test database in a worker, to learn what works on it or to have it warm before a search.

use std::time::Duration;

use mockless_model::ClassName;

use super::codes::Command;
use super::wire::{Frame, Reader};
use super::{Failure, Worker};

/// Hibernate and a long series of migrations may take this long to start on a busy machine.
const START_TIMEOUT: Duration = Duration::from_secs(120);

/// A method of the test database, and the class to pass to it.
pub type DatabaseCall = (&'static str, ClassName);

pub struct DatabaseTrial {
    /// Why the database did not start. It is empty if it did.
    pub problem: String,
    /// For each call, why it failed, or an empty text.
    pub failures: Vec<String>,
    /// The columns of all tables, as `Columns.java` writes them.
    pub columns: Vec<String>,
}

impl Worker<'_> {
    /// Starts the database from these class files, or else from the classpath, makes the calls and lists its tables.
    pub fn try_database(
        &mut self,
        class: &ClassName,
        files: &[(ClassName, Vec<u8>)],
        calls: &[DatabaseCall],
    ) -> Result<DatabaseTrial, Failure> {
        self.start()?;
        let mut frame = Frame::new(Command::AddClasses);
        frame.class_files(files.iter());
        self.call(&frame, |_| Some(()))?;
        self.start_database(class, calls, true)
    }

    pub(super) fn start_database(
        &mut self,
        class: &ClassName,
        calls: &[DatabaseCall],
        lists_tables: bool,
    ) -> Result<DatabaseTrial, Failure> {
        let words: Vec<&str> = calls.iter().flat_map(|(method, argument)| [*method, argument.as_str()]).collect();
        let mut frame = Frame::new(Command::TryDatabase);
        frame.text(class.as_str()).texts(words.into_iter()).u8(u8::from(lists_tables));
        self.call_within(START_TIMEOUT, &frame, |reader| {
            let problem = reader.string()?;
            Some(DatabaseTrial {
                problem,
                failures: reader.list(Reader::string)?,
                columns: reader.list(Reader::string)?,
            })
        })
    }
}
