//! A JVM's standard output and error, in a log that a flood cannot grow without bound.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

const LOG_BYTES: u64 = 1 << 20;
const TAIL_BYTES: usize = 4000;

pub(super) struct Log {
    file: File,
    room: usize,
}

impl Log {
    /// Opens the log for appending, so that a crashed JVM's output survives a restart. A half-full log is emptied.
    pub(super) fn open(path: &Path) -> io::Result<Log> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::options().create(true).append(true).open(path)?;
        if file.metadata()?.len() > LOG_BYTES / 2 {
            file.set_len(0)?;
        }
        let room = LOG_BYTES.saturating_sub(file.metadata()?.len()) as usize;
        Ok(Log { file, room })
    }

    /// Copies the output to the log and returns its end. It reads on past a full log, so that the JVM never blocks.
    pub(super) fn drain(mut self, mut output: impl Read) -> String {
        let mut buffer = vec![0; 1 << 16];
        let mut tail = Vec::new();
        loop {
            let chunk = match output.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return String::from_utf8_lossy(&tail).into_owned(),
                Ok(count) => &buffer[..count],
            };
            let kept = chunk.len().min(self.room);
            self.room -= kept;
            // Ignore a failed write, since the run can go on without its log.
            let _ = self.file.write_all(&chunk[..kept]);
            tail.extend_from_slice(chunk);
            tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
        }
    }
}
