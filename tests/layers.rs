//! Imports point downward: `lib.rs` lists the modules in layers, from the top. Inside a folder, no
//! files import each other in a circle, and no command imports another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

/// For each module of a folder, the others that it imports.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each file below `top`, with its module's path and its text less its comments and tests.
fn files(top: &Path) -> Vec<(Vec<String>, String)> {
    let paths = walkdir::WalkDir::new(top).into_iter().flatten().map(|entry| entry.into_path());
    let file = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let name = path.strip_prefix(source()).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.display().to_string());
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = code.collect::<Vec<_>>().join("\n");
        (parts.filter(|part| part != "mod" && part != "lib").collect::<Vec<_>>(), code)
    };
    let all = paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(file);
    all.filter(|(module, _)| !module.iter().any(|part| part == "tests")).collect()
}

/// The paths from the crate's root that a module's text names.
fn paths(module: &[String], text: &str) -> Vec<Vec<String>> {
    let pattern = "(crate|self|super)((?:::[A-Za-z_0-9]+)*)(?:::[{]([^;]*)[}];)?";
    let split = |path: &str| -> Vec<String> {
        path.split("::")
            .map(|part| part.trim().to_owned())
            .filter(|part| !part.is_empty())
            .collect()
    };
    let mut all = Vec::new();
    for found in Regex::new(pattern).unwrap().captures_iter(text) {
        let base = match &found[1] {
            "crate" => &[],
            "self" => module,
            _ => &module[..module.len().saturating_sub(1)],
        };
        let list = found.get(3).map_or("", |list| list.as_str()).split(',');
        all.extend(list.map(|item| [base.to_vec(), split(&found[2]), split(item)].concat()));
    }
    all
}

/// A name that the folder's `mod.rs` takes from one of its files counts as that file.
fn graph(folder: &[String], files: &[(Vec<String>, String)]) -> Graph {
    let depth = folder.len();
    let inside = || files.iter().filter(|(module, _)| module.starts_with(folder));
    let mut graph: Graph =
        inside().filter_map(|(module, _)| Some((module.get(depth)?.clone(), [].into()))).collect();
    let own = inside().filter(|(module, _)| module.len() == depth);
    let homes: BTreeMap<String, String> = own
        .flat_map(|(module, text)| paths(module, text))
        .filter(|path| path.starts_with(folder) && path.len() == depth + 2)
        .map(|path| (path[depth + 1].clone(), path[depth].clone()))
        .collect();
    for (module, text) in inside().filter(|(module, _)| module.len() > depth) {
        for path in paths(module, text).iter().filter(|path| path.starts_with(folder)) {
            let Some(name) = path.get(depth) else { continue };
            let home = if graph.contains_key(name) { Some(name) } else { homes.get(name) };
            if let Some(home) = home.filter(|home| **home != module[depth]) {
                graph.get_mut(&module[depth]).unwrap().insert(home.clone());
            }
        }
    }
    graph
}

/// What is left when every module that is in no circle has been taken away.
fn circles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|name, imports| {
            imports.retain(|other| before.contains_key(other));
            !imports.is_empty() && before.values().any(|imports| imports.contains(name))
        });
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn no_module_imports_from_a_higher_layer() {
    let declaration = Regex::new(r"(?m)^mod ([a-z_]+);").unwrap();
    let mut layers = BTreeMap::new();
    for (layer, group) in include_str!("../src/lib.rs").split("\n\n").enumerate() {
        layers.extend(declaration.captures_iter(group).map(|found| (found[1].to_owned(), layer)));
    }
    let graph = graph(&[], &files(&source()));
    assert!(graph["commands"].contains("engine"));
    for (module, imports) in &graph {
        for other in imports {
            assert!(layers[other] >= layers[module], "{module} imports {other}, which is above it");
        }
    }
}

#[test]
fn no_command_imports_another() {
    let graph = graph(&["commands".to_owned()], &files(&source().join("commands")));
    assert!(graph.contains_key("grade"));
    assert!(graph.values().all(BTreeSet::is_empty), "{graph:?}");
}

#[test]
fn no_folder_has_an_import_circle() {
    let files = files(&source());
    let folders: BTreeSet<&[String]> =
        files.iter().filter_map(|(module, _)| Some(module.split_last()?.1)).collect();
    assert!(graph(&["engine".to_owned()], &files)["judging"].contains("matrix"));
    let found =
        folders.into_iter().map(|folder| (folder.join("/"), circles(graph(folder, &files))));
    let found: Vec<_> = found.filter(|(_, circle)| !circle.is_empty()).collect();
    assert!(found.is_empty(), "{found:?}");
}
