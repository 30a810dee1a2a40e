//! The published JSON Schema, which every report that a test reads must fit.

use std::sync::LazyLock;

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::{Value, json};

use crate::harness::{Folder, SUM_SH};

/// Users must allow fields that are added later. The tests allow none that the schema lacks.
static STRICT: LazyLock<(Schemas, SchemaIndex)> = LazyLock::new(|| {
    let mut schema: Value =
        serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap();
    schema["additionalProperties"] = false.into();
    for part in schema["$defs"].as_object_mut().unwrap().values_mut() {
        if part.get("properties").is_some() {
            part["additionalProperties"] = false.into();
        }
    }
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    compiler.add_resource("urn:gradebench:report", schema).unwrap();
    let index = compiler.compile("urn:gradebench:report", &mut schemas).unwrap();
    (schemas, index)
});

pub fn check(report: &Value) -> Result<(), String> {
    let (schemas, index) = &*STRICT;
    schemas.validate(report, *index).map_err(|fault| format!("{fault:#}"))
}

#[test]
fn a_field_that_is_new_missing_or_of_another_type_does_not_fit() {
    let report = Folder::new().test("1", "1 2\n", "3\n").judge("sum.sh", SUM_SH, "").json;
    assert_eq!(check(&report), Ok(()));
    let changes: [fn(&mut Value); 3] = [
        |case| case["colour"] = json!("red"),
        |case| _ = case.as_object_mut().unwrap().remove("credit"),
        |case| case["cpu_ms"] = json!("1 ms"),
    ];
    for change in changes {
        let mut changed = report.clone();
        change(&mut changed["results"][0]["cases"][0]);
        assert!(check(&changed).is_err(), "{changed}");
    }
}
