//! The one cache of results: a program's records, each under a key of its own. A record is appended
//! to a file as it arrives, so a killed run loses none; a line that is damaged is passed over.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cache::{Cache, Key};

pub struct ResultCache<'a> {
    cache: &'a Cache,
    /// `None` for a program that cannot be told by its content, and so is never cached.
    file: Option<(Key, PathBuf)>,
    /// As JSON.
    known: HashMap<String, String>,
}

impl<'a> ResultCache<'a> {
    pub fn open(cache: &'a Cache, key: Option<Key>) -> Self {
        let file = key.map(|key| (key.clone(), cache.journal(&key)));
        let mut known = HashMap::new();
        if let Some((key, path)) = &file {
            let bytes = std::fs::read(path).unwrap_or_default();
            for line in String::from_utf8_lossy(&bytes).lines() {
                let (check, record) = line.split_once(' ').unwrap_or_default();
                if let Some((test, value)) = record.split_once(' ')
                    && check == key.clone().with(record).hex()
                {
                    // The first stands, so that a grade does not change by being read again.
                    known.entry(test.to_owned()).or_insert_with(|| value.to_owned());
                }
            }
        }
        Self { cache, file, known }
    }

    pub fn lookup<T: DeserializeOwned>(&self, test: &Key) -> Option<T> {
        serde_json::from_str(self.known.get(&test.hex())?).ok()
    }

    /// Appends a record. One that cannot be written is only made again next time.
    pub fn store(&self, test: &Key, value: &impl Serialize) {
        let (Some((key, path)), Ok(value)) = (&self.file, serde_json::to_string(value)) else {
            return;
        };
        let record = format!("{} {value}", test.hex());
        let line = format!("\n{} {record}", key.clone().with(&record).hex());
        let _ = File::options()
            .create(true)
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(line.as_bytes()));
        self.cache.note_growth(line.len() as u64);
    }
}
