//! Which rules a root's steps and work have gone to, for the report of an overrun.

use std::cmp::Reverse;

use super::{Driver, Machine, queue::Task};
use crate::{Limit, format::FunctionId, limits, state::State};

/// The most rules in a report.
const MOST_REPORTED: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Account {
    pub runs: u64,
    pub queued: u64,
    /// Steps and work.
    pub spent: [i64; 2],
}

/// A root's own block has no account, so an order that sets nothing off pays nothing for these.
#[derive(Default)]
pub(crate) struct Accounts {
    running: Option<FunctionId>,
    /// What was left when that began or went on.
    left: [i64; 2],
    by_function: Vec<Account>,
    used: Vec<FunctionId>,
}

impl Accounts {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn clear(&mut self) {
        while let Some(function) = self.used.pop() {
            (self.by_function[function as usize], self.running) = (Account::default(), None);
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn of(&mut self, function: FunctionId) -> &mut Account {
        if self.by_function.len() <= function as usize {
            crate::hint::cold();
            self.by_function.resize(function as usize + 1, Account::default());
        }
        let account = &mut self.by_function[function as usize];
        if account.runs | account.queued == 0 {
            self.used.push(function);
        }
        account
    }

    /// Books what has been spent so far, and says to whom. The rest goes to `next`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn switch(&mut self, next: Option<FunctionId>, left: [i64; 2]) -> Option<FunctionId> {
        if let Some(function) = self.running {
            let spent = &mut self.by_function[function as usize].spent;
            *spent = [0, 1].map(|at| spent[at] + self.left[at] - left[at]);
        }
        self.left = left;
        std::mem::replace(&mut self.running, next)
    }
}

/// The latest overrun of a world.
#[derive(Clone, Debug)]
pub(crate) struct OverrunReport {
    pub limit: Limit,
    pub most: u64,
    /// The dearest first.
    pub rules: Vec<(FunctionId, Account)>,
}

impl<D: Driver> Machine<'_, D> {
    /// A queue's entry is a step of the rule that is queued, and not of the one that is running.
    fn left(&self) -> [i64; 2] {
        [self.work.steps_left + self.work.queue.entries().0.len() as i64, self.work_left()]
    }

    /// Engines may take several charges as one, so how far the last went past the limit is left out.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn work_left(&self) -> i64 {
        self.work.work_budget.max(-1)
    }

    /// Books what follows to a rule that begins, and gives the one that was running.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn open_account(&mut self, function: FunctionId) -> Option<FunctionId> {
        if D::CAN_PAUSE {
            return None;
        }
        self.work.accounts.of(function).runs += 1;
        self.return_to_account(Some(function))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn return_to_account(&mut self, function: Option<FunctionId>) -> Option<FunctionId> {
        let left = self.left();
        self.work.accounts.switch(function, left)
    }

    /// The function that a queue's entry runs.
    pub(super) fn function_of(&self, task: &Task) -> FunctionId {
        match *task {
            Task::Trigger { function, .. } | Task::Later { function, .. } | Task::Pace { function, .. } => function,
            Task::Order { ability, .. } => self.program.ability(ability).function,
        }
    }

    /// What a root that has just overrun ran out of.
    pub fn exhausted(&self) -> Limit {
        match () {
            () if self.work.work_budget < 0 => Limit::Work,
            () if self.work.steps_left < 0 => Limit::Steps,
            () if self.work.bytes_made > limits::MADE_BYTES => Limit::Memory,
            () => Limit::Units,
        }
    }
}

impl<D: Driver<Store = State>> Machine<'_, D> {
    /// Keeps the report of a root that has just overrun. What no rule has spent is its `own` block's.
    #[cold]
    pub fn overrun_report(&mut self, own: Option<FunctionId>) {
        let (limit, left) = (self.exhausted(), self.left());
        self.return_to_account(None);
        for at in 0..self.work.queue.entries().0.len() {
            let function = self.function_of(&self.work.queue.entries().0[at].task);
            self.work.accounts.of(function).queued += 1;
        }
        let (accounts, began) = (&mut self.work.accounts, [self.store.step_limit as i64, self.store.work_budget]);
        if let Some(own) = own {
            let booked =
                |at: usize| accounts.used.iter().map(|&id| accounts.by_function[id as usize].spent[at]).sum::<i64>();
            let rest = [0, 1].map(|at| began[at] - left[at] - booked(at));
            let account = accounts.of(own);
            (account.runs, account.spent) = (account.runs + 1, [0, 1].map(|at| account.spent[at] + rest[at]));
        }
        let mut rules: Vec<_> = accounts.used.iter().map(|&id| (id, accounts.by_function[id as usize])).collect();
        rules.iter_mut().for_each(|(_, own)| own.spent[0] = own.spent[0].max(0) + own.queued as i64);
        rules.sort_by_key(|&(id, own)| (Reverse(own.spent[usize::from(limit == Limit::Work)]), id));
        rules.truncate(MOST_REPORTED);
        self.work.overrun_report = Some(Box::new(OverrunReport { limit, most: self.store.most(limit), rules }));
    }
}
