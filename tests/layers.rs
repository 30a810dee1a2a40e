//! Imports point downward: `lib.rs` lists the modules in layers, from the top.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

fn layers() -> BTreeMap<String, usize> {
    let declaration = Regex::new(r"(?m)^mod ([a-z_]+);").unwrap();
    let groups = include_str!("../src/lib.rs").split("\n\n").enumerate();
    groups
        .flat_map(|(layer, group)| {
            declaration.captures_iter(group).map(move |found| (found[1].to_owned(), layer))
        })
        .collect()
}

fn imports(module: &str) -> BTreeSet<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module);
    let files = walkdir::WalkDir::new(&source).into_iter().flatten().map(|entry| entry.into_path());
    let text: String = files
        .chain([source.with_extension("rs")])
        .filter_map(|file| std::fs::read_to_string(file).ok())
        .collect();
    assert!(!text.is_empty(), "{module} was not read");
    let paths = Regex::new("crate::(?:([a-z_]+)|[{]([^}]*)[}])").unwrap();
    let lists =
        paths.captures_iter(&text).map(|found| found.get(1).or(found.get(2)).unwrap().as_str());
    let names = lists
        .flat_map(|list| list.split(','))
        .map(|path| path.trim().split(':').next().unwrap().to_owned());
    names.filter(|name| name != module && !name.is_empty()).collect()
}

#[test]
fn no_module_imports_from_a_higher_layer_or_in_a_circle() {
    let layers = layers();
    let mut graph: BTreeMap<&String, BTreeSet<String>> =
        layers.keys().map(|module| (module, imports(module))).collect();
    assert!(graph[&"cli".to_owned()].contains("layout"));
    for (module, imported) in &graph {
        for other in imported {
            assert!(
                layers[other] >= layers[*module],
                "{module} imports {other}, which is above it"
            );
        }
    }
    while let Some(leaf) = graph
        .iter()
        .find(|(_, imported)| imported.iter().all(|other| !graph.contains_key(other)))
        .map(|(module, _)| *module)
    {
        graph.remove(leaf);
    }
    assert!(graph.is_empty(), "these import each other in a circle: {:?}", graph.keys());
}
