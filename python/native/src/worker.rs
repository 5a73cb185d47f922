//! Does work on threads of its own, while the caller waits without the GIL and listens for Ctrl-C.
//!
//! Rayon's global pool is never used, since its threads would be gone after a `fork`. No two calls share a
//! pool, so a small request never waits behind a large one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::Failure;

const LISTEN_EVERY: Duration = Duration::from_millis(50);
/// What a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Pools of one thread that wait for work, each with the process that started it. It is locked only with
/// the GIL held, so never during a `fork`.
static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

/// Runs `work` on this many threads, or on one for each core if it is 0. After Ctrl-C it returns at once,
/// and the flag that `work` is given tells it to stop.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(Arc<AtomicBool>) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let pool = if threads == 1 { idle(py).pop() } else { None };
    let pool = pool.map_or_else(|| start(threads), |(_, pool)| Ok(pool))?;
    let (interrupt, (sender, receiver)) = (Arc::<AtomicBool>::default(), sync_channel(1));
    let flag = Arc::clone(&interrupt);
    pool.spawn(move || _ = sender.send(work(flag)));
    let result = wait(py, &receiver.into()).inspect_err(|_| interrupt.store(true, Ordering::Relaxed))?;
    if threads == 1 {
        idle(py).push((std::process::id(), pool));
    }
    Ok(result?)
}

/// Waits for the next message without the GIL, until Ctrl-C.
pub fn wait<T: Send>(py: Python, receiver: &Mutex<Receiver<T>>) -> PyResult<T> {
    loop {
        match py.detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(LISTEN_EVERY))
        {
            Ok(message) => return Ok(message),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("groundrules has a bug; standard error tells where"));
            }
        }
    }
}

pub fn start(threads: usize) -> PyResult<ThreadPool> {
    // Without a handler, a panic would abort the interpreter.
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).panic_handler(drop);
    builder.build().map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))
}

fn idle(_gil: Python) -> MutexGuard<'static, Vec<(u32, ThreadPool)>> {
    let mut pools = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    if pools.first().is_some_and(|&(process, _)| process != std::process::id()) {
        // They are a parent's. Dropping them would wake threads that are not here.
        std::mem::forget(std::mem::take(&mut *pools));
    }
    pools
}
