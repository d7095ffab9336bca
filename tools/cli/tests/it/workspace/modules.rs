//! Which modules of a folder use which. It reads tokens and not syntax, to see into macros and the grammar.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Stands for what the folder's `lib.rs` or `mod.rs` itself defines.
const ROOT: &str = "lib";

enum Token {
    Word(String),
    Braces(Vec<Token>),
}

impl Token {
    fn text(&self) -> &str {
        if let Self::Word(word) = self { word } else { "{}" }
    }
}

fn tokens(stream: TokenStream) -> Vec<Token> {
    let convert = |tree| match tree {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => vec![Token::Braces(tokens(group.stream()))],
        TokenTree::Group(group) => [Token::Word("(".into())].into_iter().chain(tokens(group.stream())).collect(),
        other => vec![Token::Word(other.to_string())],
    };
    stream.into_iter().flat_map(convert).collect()
}

fn starts(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().map(Token::text).take(words.len()).eq(words.iter().copied())
}

/// The paths of the `use` tree or plain path that `tokens` start with, each with the name that it goes by.
fn paths(tokens: &[Token]) -> Vec<(Vec<&str>, &str)> {
    match tokens {
        [] => Vec::new(),
        [Token::Braces(inner), ..] => inner.split(|token| token.text() == ",").flat_map(paths).collect(),
        [first, rest @ ..] if starts(rest, &[":", ":"]) => {
            paths(&rest[2..]).into_iter().map(|(path, name)| ([vec![first.text()], path].concat(), name)).collect()
        }
        [first, word, name, ..] if word.text() == "as" => vec![(vec![first.text()], name.text())],
        [first, ..] => vec![(vec![first.text()], first.text())],
    }
}

/// The name in `root` that `path`, written in `module`, goes through.
fn head<'a>(root: &[&'a str], module: &[&'a str], path: &[&'a str]) -> Option<&'a str> {
    let mut whole = module.to_vec();
    for &segment in path {
        match segment {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            name => whole.push(name),
        }
    }
    whole.strip_prefix(root)?.first().copied()
}

#[derive(Default)]
struct Uses<'a> {
    root: Vec<&'a str>,
    /// Each name of the root that is a module or comes from one, with where it comes from.
    homes: BTreeMap<&'a str, &'a str>,
    /// A module of the root, and a name of the root that it uses.
    used: BTreeSet<(&'a str, &'a str)>,
    /// The words of the root's own code, which needs no path to use a name.
    words: BTreeSet<&'a str>,
}

impl<'a> Uses<'a> {
    fn read(&mut self, module: &[&'a str], mut tokens: &'a [Token]) {
        while let [first, rest @ ..] = tokens {
            let (mut length, depth) = (1, self.root.len());
            match (first, rest) {
                // A unit test may use anything.
                _ if starts(tokens, &["#", "(", "cfg", "(", "test", "mod"]) => length = 8,
                (_, [name, body, ..]) if first.text() == "mod" => {
                    let inner = [module, &[name.text()]].concat();
                    self.homes.insert(inner[depth], inner[depth]);
                    if let Token::Braces(body) = body {
                        self.read(&inner, body);
                    }
                    length = 3;
                }
                _ if module.len() == depth && first.text() == "use" => {
                    for (path, name) in paths(rest) {
                        self.homes.entry(name).or_insert(head(&self.root, module, &path).unwrap_or(ROOT));
                    }
                    length = tokens.iter().position(|token| token.text() == ";").unwrap();
                }
                (Token::Braces(inner), _) => self.read(module, inner),
                _ if module.len() == depth => drop(self.words.insert(first.text())),
                _ if matches!(first.text(), "crate" | "super") && starts(rest, &[":", ":"]) => {
                    let heads = paths(tokens).into_iter().filter_map(|(path, _)| head(&self.root, module, &path));
                    self.used.extend(heads.map(|name| (module[depth], name)));
                    length += 3 * rest.chunks(3).take_while(|next| starts(next, &[":", ":"])).count();
                }
                _ => {}
            }
            tokens = &tokens[length.min(tokens.len())..];
        }
    }
}

/// The shortest cycle through each module that is on one, such as `a -> b -> a`. Files are named from `src`.
pub fn cycles(files: &[(String, String)]) -> BTreeSet<String> {
    fn module(path: &str) -> Vec<&str> {
        path.rsplit_once('.').unwrap().0.split('/').filter(|part| ![ROOT, "mod"].contains(part)).collect()
    }
    let files: Vec<_> = files.iter().map(|(path, text)| (module(path), tokens(text.parse().expect(path)))).collect();
    let folders: BTreeSet<_> = files.iter().filter_map(|(module, _)| Some(module.split_last()?.1)).collect();
    folders.into_iter().flat_map(|root| cycles_in(root, &files)).collect()
}

fn cycles_in(root: &[&str], files: &[(Vec<&str>, Vec<Token>)]) -> Vec<String> {
    let mut uses = Uses { root: root.to_vec(), ..Uses::default() };
    files.iter().filter(|(module, _)| module.starts_with(root)).for_each(|(module, tokens)| uses.read(module, tokens));
    assert!(
        !root.is_empty() || uses.homes.get("*").is_none_or(|from| !uses.homes.contains_key(from)),
        "a glob in lib.rs hides where names come from"
    );
    let home = |name| uses.homes.get(name).copied().unwrap_or(ROOT);
    let named = uses.used.iter().copied().chain(uses.words.iter().map(|&word| (ROOT, word)));
    // A folder's files may add methods to the type that its `mod.rs` makes of them.
    let counts = |&(from, to): &(&str, &str)| from != to && (root.is_empty() || from != ROOT);
    let arrows: BTreeSet<_> = named.map(|(from, name)| (from, home(name))).filter(counts).collect();
    arrows.iter().filter_map(|&(start, _)| shortest_cycle(&arrows, start)).collect()
}

fn shortest_cycle(arrows: &BTreeSet<(&str, &str)>, start: &str) -> Option<String> {
    let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(mut route) = routes.pop_front() {
        let last = route[route.len() - 1];
        if arrows.contains(&(last, start)) {
            // So that it reads the same from whichever module it is found.
            let least = (0..route.len()).min_by_key(|&at| route[at])?;
            route.rotate_left(least);
            return Some(format!("{} -> {}", route.join(" -> "), route[0]));
        }
        let onward = arrows.iter().filter(|&&(from, to)| from == last && seen.insert(to));
        routes.extend(onward.map(|&(_, to)| [&route[..], &[to]].concat()));
    }
    None
}
