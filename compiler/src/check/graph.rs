//! Orders things by what they depend on, and reports cycles. Nothing here recurses, so a chain may be of any length.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Checker;
use crate::{
    diagnostic::{Code, wording::quoted},
    syntax::Pos,
};

/// The most links of a cycle that a message shows.
const SHOWN: usize = 6;

/// For each node, the nodes that it depends on and where the text says so.
pub(super) type Edges = Vec<Vec<(usize, Pos)>>;

/// How a message words one kind of cycle.
pub(super) struct Wording<'w> {
    pub verb: &'w str,
    pub hint: &'w str,
}

impl Checker<'_, '_> {
    /// Every node after those that it depends on, each with whether it is in a cycle. Each cycle is reported once.
    pub(super) fn order(&mut self, edges: &Edges, names: &[&str], wording: &Wording<'_>) -> Vec<(usize, bool)> {
        let (order, groups) = components(edges);
        let mut ordered = Vec::with_capacity(order.len());
        for members in order.chunk_by(|&a, &b| groups[a] == groups[b]) {
            let inner = members.iter().flat_map(|&from| edges[from].iter().map(move |&(to, pos)| (pos, from, to)));
            let first = inner.filter(|&(_, from, to)| groups[from] == groups[to]).min();
            if let Some((pos, from, to)) = first {
                let link =
                    |from: usize, to: usize| format!("{} {} {}", quoted(names[from]), wording.verb, quoted(names[to]));
                let report = self.report(Code::Cycle, pos, format!("{} {} itself", quoted(names[from]), wording.verb));
                report.hint(wording.hint);
                if from != to {
                    report.label(link(from, to));
                }
                // The path is listed from its end, so the link that closes the cycle is always shown.
                for (pos, from, to) in path_back(edges, &groups, to, from).into_iter().take(SHOWN) {
                    report.related(pos, link(from, to));
                }
            }
            ordered.extend(members.iter().map(|&node| (node, first.is_some())));
        }
        ordered
    }
}

/// The links of a shortest path from `start` to `end` within their group, last first.
fn path_back(edges: &Edges, groups: &[usize], start: usize, end: usize) -> Vec<(Pos, usize, usize)> {
    let mut reached_by = FxHashMap::default();
    let mut queue = VecDeque::from([start]);
    while let Some(from) = queue.pop_front() {
        for &(to, pos) in edges[from].iter().filter(|&&(to, _)| to != start && groups[to] == groups[start]) {
            reached_by.entry(to).or_insert_with(|| {
                queue.push_back(to);
                (pos, from, to)
            });
        }
    }
    std::iter::successors(reached_by.get(&end), |(_, from, _)| reached_by.get(from)).copied().collect()
}

/// Tarjan's strongly connected components: the nodes with dependencies first and each group together, and each
/// node's group.
fn components(edges: &Edges) -> (Vec<usize>, Vec<usize>) {
    const NONE: usize = usize::MAX;
    let [mut found, mut lowest, mut groups] = [(); 3].map(|()| vec![NONE; edges.len()]);
    let (mut order, mut open, mut count) = (Vec::new(), Vec::new(), 0);
    let mut path = Vec::new();
    for root in 0..edges.len() {
        path.extend((found[root] == NONE).then_some((root, 0)));
        while let Some((node, next)) = path.pop() {
            if next == 0 {
                (found[node], lowest[node]) = (count, count);
                count += 1;
                open.push(node);
            }
            if let Some(&(to, _)) = edges[node].get(next) {
                path.push((node, next + 1));
                if found[to] == NONE {
                    path.push((to, 0));
                } else if groups[to] == NONE {
                    lowest[node] = lowest[node].min(found[to]);
                }
                continue;
            }
            if let Some(&(parent, _)) = path.last() {
                lowest[parent] = lowest[parent].min(lowest[node]);
            }
            while lowest[node] == found[node] && groups[node] == NONE {
                let member = open.pop().unwrap_or(node);
                groups[member] = node;
                order.push(member);
            }
        }
    }
    (order, groups)
}
