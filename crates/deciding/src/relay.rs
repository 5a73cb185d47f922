//! Runs jobs on all threads, while each gets one turn at a shared state, in the jobs' order.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A job's one turn at the state. A job that drops its turn ends the relay.
pub struct Turn<'s, S> {
    from: Receiver<&'s mut S>,
    to: SyncSender<&'s mut S>,
}

impl<S> Turn<'_, S> {
    /// Waits for all earlier jobs' turns. Gives `None` if one of them ended the relay.
    pub fn take<R>(self, work: impl FnOnce(&mut S) -> R) -> Option<R> {
        let state = self.from.recv().ok()?;
        let result = work(state);
        // After the last job nobody may be listening.
        self.to.send(state).ok();
        Some(result)
    }
}

/// Calls `work` for each job, until one gives `None`. A single job starts no thread.
///
/// The threads are not rayon's: one of those could pick up a later job in passing, and wait for its own turn.
pub fn relay<'s, J: Send, S: Send>(
    jobs: impl Iterator<Item = J> + Send,
    state: &'s mut S,
    work: impl Fn(J, Turn<'s, S>) -> Option<()> + Sync,
) {
    let (first, mut latest) = sync_channel(1);
    first.send(state).ok();
    let mut turns = jobs.fuse().map(move |job| {
        let (to, next) = sync_channel(1);
        (job, Turn { from: std::mem::replace(&mut latest, next), to })
    });
    // Where there are several, one more takes the core of whichever waits for its turn.
    let threads = rayon::current_num_threads();
    let ahead = Vec::from_iter(turns.by_ref().take(threads + usize::from(threads > 1)));
    let (threads, turns) = (ahead.len(), Mutex::new(ahead.into_iter().chain(turns)));
    let next = || turns.lock().ok()?.next();
    let run = || std::iter::from_fn(next).try_for_each(|(job, turn)| work(job, turn));
    std::thread::scope(|scope| {
        (1..threads).for_each(|_| _ = scope.spawn(run));
        run();
    });
}

/// Jobs of up to `size` items each.
pub fn in_groups<T>(mut items: impl Iterator<Item = T>, size: usize) -> impl Iterator<Item = Vec<T>> {
    std::iter::from_fn(move || {
        Some(items.by_ref().take(size).collect::<Vec<_>>()).filter(|group| !group.is_empty())
    })
}

/// Does some work in a pool of one thread, so that its data stays in one cache and no loop waits for another thread.
pub fn on_one_thread<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread_local!(static POOL: Option<ThreadPool> = ThreadPoolBuilder::new().num_threads(1).build().ok());
    POOL.with(|pool| match pool {
        Some(pool) => pool.install(work),
        None => work(),
    })
}
