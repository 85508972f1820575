//! The modules that Python source imports, read from its text: nothing here runs it.

/// A module that may be imported. `from a import b` gives `a.b`, whether or not `b` is a module.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Import {
    /// The dots in front of a relative import.
    pub level: usize,
    pub parts: Vec<String>,
}

impl Import {
    pub fn parse(dotted: &str) -> Self {
        let name = dotted.trim_start_matches('.');
        let parts = name.split('.').filter(|part| !part.is_empty());
        Self {
            level: dotted.len() - name.len(),
            parts: parts.map(String::from).collect(),
        }
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// Dotted names, and every other character that is not a space. Each line ends with `;`.
fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for line in source.split(['\n', '\r']).filter(|line| !line.is_empty()) {
        let code = line.split('#').next().unwrap_or_default().trim();
        let mut rest = code.trim_end_matches('\\');
        while let Some(first) = rest.chars().next() {
            let name_end = rest.find(|c| !is_name_char(c)).unwrap_or(rest.len());
            let (token, after) = rest.split_at(name_end.max(first.len_utf8()));
            tokens.push(token);
            rest = after.trim_start();
        }
        tokens.extend((!code.ends_with('\\')).then_some(";"));
    }
    tokens
}

/// The names that follow `import`, without their aliases.
fn listed<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let is_in_brackets = tokens.first() == Some(&"(");
    let (mut names, mut before) = (Vec::new(), ",");
    for &token in &tokens[usize::from(is_in_brackets)..] {
        match token {
            ";" if is_in_brackets => continue,
            "," | "as" => {}
            name if name.starts_with(is_name_char) && before == "," => names.push(name),
            _ if before == "as" => {}
            _ => break,
        }
        before = token;
    }
    names
}

/// Those of its `import` statements, and of its calls of `import_module` with a plain string.
pub fn imports(source: &str) -> Vec<Import> {
    let (tokens, mut found) = (tokens(source), Vec::new());
    for at in 0..tokens.len() {
        match (&tokens[..at], &tokens[at..]) {
            ([.., "from", module], ["import", names @ ..]) => {
                let dot = if module.ends_with('.') { "" } else { "." };
                let names = listed(names).into_iter();
                found.push(Import::parse(module));
                found.extend(names.map(|name| Import::parse(&format!("{module}{dot}{name}"))));
            }
            (_, ["import", names @ ..]) => {
                found.extend(listed(names).into_iter().map(Import::parse));
            }
            (_, [call, "(", "\"" | "'", module, ..])
                if call.ends_with("import_module") || *call == "__import__" =>
            {
                found.push(Import::parse(module));
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_an_import_gives_its_modules_and_nothing_else() {
        for (source, expected) in [
            ("import a, b.c as d, e\nf = g", "a b.c e"),
            ("\u{feff}import a; import b  # import c", "a b"),
            ("if x: import a\r\nelse: from b import *\r\n", "a b"),
            ("from a import (b as x,\n  c,  # d\n)\ne", "a a.b a.c"),
            ("from a import b, \\\r\n  c\r\nd", "a a.b a.c"),
            ("from . import a\nfrom ..b import c", ". .a ..b ..b.c"),
            ("importlib.import_module('a.b'); __import__(\"c\")", "a.b c"),
            ("yield from a\nimport b\nimportant = c", "b"),
        ] {
            let text = |it: &Import| ".".repeat(it.level) + &it.parts.join(".");
            let found: Vec<String> = imports(source).iter().map(text).collect();
            assert_eq!(found.join(" "), expected, "{source}");
        }
    }
}
