//! The control channel on Windows: named pipes for one client each, apart from the standard streams that user code can
//! touch. A frame is its length, as four big-endian bytes, and then its content.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_ACCESS_DUPLEX};
use windows_sys::Win32::System::Pipes::{ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};

use super::{Broken, CANCEL_CHECK, MAX_FRAME};

const BUFFER_BYTES: u32 = 1 << 16;

/// Each direction has a thread, because a named pipe cannot be waited for with a time limit.
pub(super) struct Pipes {
    requests: Sender<Vec<u8>>,
    replies: Receiver<Vec<u8>>,
    names: [String; 3],
    /// Nothing is written to this pipe. The JVM halts when it closes, and so does not outlive a build that is killed.
    _lifeline: File,
}

impl Pipes {
    /// Creates the pipes and names them in the arguments of `command`, where the JVM's `Channel.open` finds them.
    pub(super) fn attach(command: &mut Command) -> io::Result<Pipes> {
        let chance = RandomState::new().hash_one(process::id());
        let names =
            ["requests", "replies", "lifeline"].map(|role| format!(r"\\.\pipe\mocklesstester-{chance:x}-{role}"));
        let (mut outward, mut inward, lifeline) = (create(&names[0])?, create(&names[1])?, create(&names[2])?);
        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        let (read, replies) = mpsc::channel();
        thread::Builder::new().name("mockless-jvm-requests".to_owned()).spawn(move || {
            await_client(&outward);
            to_write.iter().try_for_each(|bytes| outward.write_all(&bytes))
        })?;
        thread::Builder::new().name("mockless-jvm-replies".to_owned()).spawn(move || {
            await_client(&inward);
            std::iter::from_fn(|| read_frame(&mut inward)).try_for_each(|frame| read.send(frame))
        })?;
        command.args(&names);
        Ok(Pipes { requests, replies, names, _lifeline: lifeline })
    }

    /// Returns a closure to call when the JVM has ended. It connects to the pipes, so that our threads stop waiting.
    pub(super) fn release(&self) -> impl FnOnce() + Send + 'static {
        let names = self.names.clone();
        move || names.iter().for_each(|name| drop(File::open(name)))
    }

    pub(super) fn send(&mut self, frame: &[u8], _: Option<Instant>, _: &AtomicBool) -> Result<(), Broken> {
        let length = u32::try_from(frame.len()).map_err(|_| Broken::Closed)?;
        self.requests.send([&length.to_be_bytes(), frame].concat()).map_err(|_| Broken::Closed)
    }

    pub(super) fn receive(&mut self, deadline: Option<Instant>, cancel: &AtomicBool) -> Result<Vec<u8>, Broken> {
        while !cancel.load(Ordering::Relaxed) {
            let left = deadline.map_or(CANCEL_CHECK, |deadline| deadline.saturating_duration_since(Instant::now()));
            match self.replies.recv_timeout(left.min(CANCEL_CHECK)) {
                Ok(frame) => return Ok(frame),
                Err(RecvTimeoutError::Disconnected) => return Err(Broken::Closed),
                Err(RecvTimeoutError::Timeout) if left == Duration::ZERO => return Err(Broken::TimedOut),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Broken::Cancelled)
    }
}

fn create(name: &str) -> io::Result<File> {
    let name: Vec<u16> = name.encode_utf16().chain([0]).collect();
    let access = PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE;
    // SAFETY: the name ends in a zero, and the attributes may be null.
    let handle = unsafe {
        CreateNamedPipeW(
            name.as_ptr(),
            access,
            PIPE_REJECT_REMOTE_CLIENTS,
            1,
            BUFFER_BYTES,
            BUFFER_BYTES,
            0,
            ptr::null(),
        )
    };
    // SAFETY: the handle is new, and nothing else owns it.
    if handle == INVALID_HANDLE_VALUE {
        Err(io::Error::last_os_error())
    } else {
        Ok(unsafe { File::from_raw_handle(handle) })
    }
}

/// Waits until the JVM connects. The result is ignored: the call fails if the JVM is connected already, and any other
/// failure shows in the first read or write.
fn await_client(pipe: &File) {
    // SAFETY: the handle is open, and was not made for overlapped use.
    unsafe { ConnectNamedPipe(pipe.as_raw_handle(), ptr::null_mut()) };
}

fn read_frame(pipe: &mut File) -> Option<Vec<u8>> {
    let mut header = [0; 4];
    pipe.read_exact(&mut header).ok()?;
    let mut frame = vec![0; Some(u32::from_be_bytes(header) as usize).filter(|length| *length <= MAX_FRAME)?];
    pipe.read_exact(&mut frame).ok().map(|()| frame)
}
