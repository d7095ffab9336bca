//! The thread that compiles hot functions. It lives only while there are any.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
};

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Shared {
    jobs: VecDeque<Job>,
    is_running: bool,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
pub(crate) struct Worker(Arc<Mutex<Shared>>);

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Worker {
    /// If no thread can be started, the job waits for the next attempt and its function stays interpreted.
    pub fn add(&self, job: Job) {
        let (mut shared, theirs) = (lock(&self.0), self.0.clone());
        shared.jobs.push_back(job);
        if !shared.is_running {
            let next = move || {
                let mut shared = lock(&theirs);
                shared.is_running = !shared.jobs.is_empty();
                shared.jobs.pop_front()
            };
            let work = move || std::iter::from_fn(next).for_each(|job| job());
            shared.thread = thread::Builder::new().name("ledger-jit".to_owned()).spawn(work).ok();
            shared.is_running = shared.thread.is_some();
        }
    }
}

impl Drop for Worker {
    /// Waits for the function in hand, so that a library can be unloaded once its bundles are freed.
    fn drop(&mut self) {
        let Shared { thread, .. } = std::mem::take(&mut *lock(&self.0));
        if let Some(thread) = thread {
            _ = thread.join();
        }
    }
}
