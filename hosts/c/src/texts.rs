//! Texts that C is lent for as long as their owner lives.

use std::{
    collections::HashMap,
    ffi::{CString, c_char},
    ptr,
};

use ledger_vm::{Bundle, RuleId, SourceLine};

use crate::{error::c_string, values::LedgerLine};

/// A rule, or none. Its texts are good until the world is freed.
#[repr(C)]
pub struct LedgerRule {
    /// For people, such as "`on ally died` of Soldier". Null if there is no rule.
    pub name: *const c_char,
    pub line: LedgerLine,
}

impl Default for LedgerRule {
    fn default() -> Self {
        Self { name: ptr::null(), line: LedgerLine::default() }
    }
}

/// Each text is kept once, so they take no more room than the rules that they come from.
#[derive(Default)]
pub struct Texts(HashMap<Box<str>, CString>);

impl Texts {
    pub fn lend(&mut self, text: &str) -> *const c_char {
        if !self.0.contains_key(text) {
            self.0.insert(text.into(), c_string(text));
        }
        self.0[text].as_ptr()
    }

    pub fn line(&mut self, bundle: &Bundle, line: Option<SourceLine>) -> LedgerLine {
        line.map_or_else(LedgerLine::default, |SourceLine { file, number, .. }| LedgerLine {
            file: self.lend(bundle.file_name(file).unwrap_or_default()),
            number,
        })
    }

    pub fn rule(&mut self, bundle: &Bundle, rule: Option<RuleId>) -> LedgerRule {
        let name = rule.and_then(|rule| bundle.rule_name(rule)).map_or(ptr::null(), |name| self.lend(name));
        LedgerRule { name, line: self.line(bundle, rule.and_then(|rule| bundle.rule_line(rule))) }
    }
}
