//! Tables of text, for the terminal and for a page.

use super::markup::{self, escape};
use crate::output::{DIM, plain, say};

/// A table of the terminal is cut after so many rows, if it [may be](Table::print_start).
const MOST_ROWS: usize = 40;

/// Its heads are as [`print_table`] takes them.
pub struct Table {
    pub title: &'static str,
    pub heads: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &'static str, heads: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self { title, heads: heads.iter().map(|&head| head.to_owned()).collect(), rows: rows.collect() }
    }

    pub fn print(&self) {
        print_table(&Vec::from_iter(self.heads.iter().map(String::as_str)), self.rows.iter().cloned());
    }

    pub fn print_start(mut self) {
        let more = self.rows.drain(MOST_ROWS.min(self.rows.len())..).count();
        self.print();
        if more > 0 {
            say!("  {DIM}and {more} more, in --html and --json{DIM:#}");
        }
    }

    /// With no rows, it is nothing.
    pub fn card(&self, class: &str) -> String {
        let filled =
            Vec::from_iter((0..self.heads.len()).filter(|&at| self.rows.iter().any(|row| !row[at].is_empty())));
        let column =
            |&at: &usize| (title_of(&self.heads[at]), if self.heads[at].starts_with('<') { "left long" } else { "" });
        let rows = self.rows.iter().map(|row| filled.iter().map(|&at| escape(&row[at])).collect());
        let table = markup::table(&Vec::from_iter(filled.iter().map(column)), rows);
        if filled.is_empty() { String::new() } else { markup::card(class, self.title, table) }
    }
}

fn title_of(head: &str) -> &str {
    head.strip_prefix(['<', '>']).unwrap_or(head)
}

/// A head that starts with `<` has its column set to the left, and a designer's own text follows a `>`. Empty columns and empty tables are left out.
pub fn print_table(heads: &[&str], rows: impl Iterator<Item = Vec<String>> + Clone) {
    if rows.clone().next().is_none() {
        return;
    }
    let titles: Vec<String> = heads.iter().map(|head| title_of(head).to_owned()).collect();
    let mut widest = vec![0; heads.len()];
    for row in rows.clone() {
        widest.iter_mut().zip(&row).for_each(|(widest, cell)| *widest = cell.chars().count().max(*widest));
    }
    let width = |(widest, title): (usize, &String)| (widest > 0).then(|| widest.max(title.chars().count()));
    let widths: Vec<Option<usize>> = widest.into_iter().zip(&titles).map(width).collect();
    let line = |row: &[String]| {
        let cells = row.iter().zip(heads).zip(&widths).filter_map(|((cell, head), &width)| {
            let (cell, width) = (plain(cell), width?);
            Some(if head.starts_with('<') { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") })
        });
        cells.collect::<String>().trim_end().to_owned()
    };
    say!("\n{DIM}{}{DIM:#}", line(&titles));
    rows.for_each(|row| say!("{}", line(&row)));
}
