//! The control channel on Unix: inherited pipes, apart from the standard streams that user code can touch.
//! A frame is its length, as four big-endian bytes, and then its content.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{Broken, CANCEL_CHECK, MAX_FRAME};

pub(super) struct Pipes {
    requests: PipeWriter,
    replies: PipeReader,
    /// Nothing is written to this pipe. The JVM halts when it closes, and so does not outlive a build that is killed.
    _lifeline: PipeWriter,
    /// We keep the reading end open too, so that a write to a dead JVM cannot raise SIGPIPE in the build's process.
    _requests_reader: PipeReader,
}

impl Pipes {
    /// Gives `command` the JVM's ends of the pipes, and names them in its arguments for `Channel.open`.
    pub(super) fn attach(command: &mut Command) -> io::Result<Pipes> {
        let (far_requests, requests) = io::pipe()?;
        let (replies, far_replies) = io::pipe()?;
        let (far_lifeline, lifeline) = io::pipe()?;
        set(requests.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK)?;
        set(replies.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK)?;
        let far: [OwnedFd; 3] = [far_requests.try_clone()?.into(), far_replies.into(), far_lifeline.into()];
        command.args(far.iter().map(|end| format!("/dev/fd/{}", end.as_raw_fd())));
        // SAFETY: the closure only calls fcntl, which is safe between fork and exec.
        unsafe { command.pre_exec(move || far.iter().try_for_each(|end| set(end.as_raw_fd(), libc::F_SETFD, 0))) };
        Ok(Pipes { requests, replies, _lifeline: lifeline, _requests_reader: far_requests })
    }

    /// Returns a closure to call when the JVM has ended. Only Windows needs one; these pipes close by themselves.
    pub(super) fn release(&self) -> impl FnOnce() + Send + 'static {
        || {}
    }

    pub(super) fn send(&mut self, frame: &[u8], deadline: Option<Instant>, cancel: &AtomicBool) -> Result<(), Broken> {
        let length = u32::try_from(frame.len()).map_err(|_| Broken::Closed)?;
        // Send the length and the content in one write, so that the JVM wakes only once.
        let bytes = [&length.to_be_bytes(), frame].concat();
        let mut rest = bytes.as_slice();
        while !rest.is_empty() {
            match self.requests.write(rest) {
                Ok(count) => rest = &rest[count..],
                Err(error) if is_passing(&error) => self.wait(true, deadline, cancel)?,
                Err(_) => return Err(Broken::Closed),
            }
        }
        Ok(())
    }

    pub(super) fn receive(&mut self, deadline: Option<Instant>, cancel: &AtomicBool) -> Result<Vec<u8>, Broken> {
        if cancel.load(Ordering::Relaxed) {
            return Err(Broken::Cancelled);
        }
        let mut header = [0; 4];
        self.fill(&mut header, deadline, cancel)?;
        let length = u32::from_be_bytes(header) as usize;
        if length > MAX_FRAME {
            return Err(Broken::Closed);
        }
        let mut frame = vec![0; length];
        self.fill(&mut frame, deadline, cancel)?;
        Ok(frame)
    }

    fn fill(&mut self, mut rest: &mut [u8], deadline: Option<Instant>, cancel: &AtomicBool) -> Result<(), Broken> {
        while !rest.is_empty() {
            match self.replies.read(rest) {
                Ok(0) => return Err(Broken::Closed),
                Ok(count) => rest = &mut rest[count..],
                Err(error) if is_passing(&error) => self.wait(false, deadline, cancel)?,
                Err(_) => return Err(Broken::Closed),
            }
        }
        Ok(())
    }

    /// Waits until a read or write is worth trying again. A writer notices the JVM's death by the reply pipe closing.
    fn wait(&self, to_write: bool, deadline: Option<Instant>, cancel: &AtomicBool) -> Result<(), Broken> {
        if cancel.load(Ordering::Relaxed) {
            return Err(Broken::Cancelled);
        }
        let left = deadline.map_or(CANCEL_CHECK, |deadline| deadline.saturating_duration_since(Instant::now()));
        if left.is_zero() {
            return Err(Broken::TimedOut);
        }
        let (reply_events, request_events) = if to_write { (0, libc::POLLOUT) } else { (libc::POLLIN, 0) };
        let mut ends = [
            libc::pollfd { fd: self.replies.as_raw_fd(), events: reply_events, revents: 0 },
            libc::pollfd { fd: self.requests.as_raw_fd(), events: request_events, revents: 0 },
        ];
        // SAFETY: the pointer and the count describe `ends`.
        unsafe { libc::poll(ends.as_mut_ptr(), 2, left.min(CANCEL_CHECK).as_millis() as libc::c_int + 1) };
        if to_write && ends[0].revents & libc::POLLHUP != 0 { Err(Broken::Closed) } else { Ok(()) }
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn set(fd: RawFd, what: libc::c_int, flags: libc::c_int) -> io::Result<()> {
    // SAFETY: both commands in use take an integer, and the caller owns the descriptor.
    if unsafe { libc::fcntl(fd, what, flags) } == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
