//! The native side of `dev.mocklesstester.core.engine.NativeEngine`: start, poll, cancel and close.
//!
//! Only the calling Java thread touches the JVM. Errors and panics leave as a `RuntimeException`. The signatures use
//! the types of `jni.h`, so that a C compiler can check `include/mockless_jni.h` against the output of `javac -h`.

mod run;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::JByteArray;
use jni::sys::{JNIEnv, jbyteArray, jclass, jint, jlong};
use jni::{Env, EnvUnowned};
use mockless_engine::request::Request;
use once_cell::sync::Lazy;

use run::Run;

/// # Safety
/// Only the JVM may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Java_dev_mocklesstester_core_engine_NativeEngine_start(
    env: *mut JNIEnv,
    _class: jclass,
    request: jbyteArray,
) -> jlong {
    let start = |env: &mut Env<'_>| {
        // SAFETY: the Java declaration makes this a local reference to a byte[], or null.
        let request = unsafe { JByteArray::from_raw(env, request) };
        let request: Request = serde_json::from_slice(&env.convert_byte_array(&request)?)?;
        let run = Run::start(move |events, cancel| mockless_engine::run(&request, events, cancel))?;
        let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
        runs().insert(handle, Arc::new(run));
        Ok(handle)
    };
    unsafe { throwing(env, start) }
}

/// # Safety
/// Only the JVM may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Java_dev_mocklesstester_core_engine_NativeEngine_poll(
    env: *mut JNIEnv,
    _class: jclass,
    handle: jlong,
    timeout_millis: jint,
) -> jbyteArray {
    let timeout = Duration::from_millis(timeout_millis.try_into().unwrap_or(0));
    let poll = |env: &mut Env<'_>| match find(handle)?.poll(timeout)? {
        Some(event) => Ok(env.byte_array_from_slice(event.as_bytes())?.into_raw()),
        None => Ok(std::ptr::null_mut()),
    };
    unsafe { throwing(env, poll) }
}

/// # Safety
/// Only the JVM may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Java_dev_mocklesstester_core_engine_NativeEngine_cancel(
    env: *mut JNIEnv,
    _class: jclass,
    handle: jlong,
) {
    unsafe { throwing(env, |_| find(handle).map(|run| run.cancel())) }
}

/// # Safety
/// Only the JVM may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Java_dev_mocklesstester_core_engine_NativeEngine_close(
    env: *mut JNIEnv,
    _class: jclass,
    handle: jlong,
) {
    let close = |_: &mut Env<'_>| {
        // The handle stays valid until the run has ended, since a shutdown hook closes it while the build still polls.
        if let Ok(run) = find(handle) {
            run.stop();
            runs().remove(&handle);
        }
        Ok(())
    };
    unsafe { throwing(env, close) }
}

#[derive(Debug, thiserror::Error)]
enum BridgeError {
    #[error("the engine does not understand the plugin's request ({0}); are they of the same version?")]
    Request(#[from] serde_json::Error),
    #[error("the engine's thread did not start: {0}")]
    Thread(#[from] std::io::Error),
    #[error("there is no run with the handle {0}")]
    UnknownHandle(jlong),
    #[error(transparent)]
    Panic(#[from] run::Panic),
    #[error(transparent)]
    Jni(#[from] jni::errors::Error),
}

/// Handles are looked up, never dereferenced, so a stale one is an exception and not a dead build daemon.
static RUNS: Lazy<Mutex<BTreeMap<jlong, Arc<Run>>>> = Lazy::new(Mutex::default);
static NEXT_HANDLE: AtomicI64 = AtomicI64::new(1);

fn runs() -> MutexGuard<'static, BTreeMap<jlong, Arc<Run>>> {
    RUNS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn find(handle: jlong) -> Result<Arc<Run>, BridgeError> {
    runs().get(&handle).cloned().ok_or(BridgeError::UnknownHandle(handle))
}

/// # Safety
/// `env` must be what the JVM passed to the current native call.
unsafe fn throwing<T: Default>(env: *mut JNIEnv, body: impl FnOnce(&mut Env<'_>) -> Result<T, BridgeError>) -> T {
    unsafe { EnvUnowned::from_raw(env) }.with_env(body).resolve::<ThrowRuntimeExAndDefault>()
}
