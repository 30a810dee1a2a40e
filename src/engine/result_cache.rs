//! One program's results, by the hash of each test. Each is appended to a file in the cache as
//! it arrives, so a killed run loses none; a line that is torn or damaged is passed over.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::marker::PhantomData;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cache::{Cache, Key};

pub struct ResultCache<'a, T> {
    cache: &'a Cache,
    /// `None` for a program that cannot be told by its content, and so is never cached.
    file: Option<(Key, PathBuf)>,
    /// As JSON.
    known: HashMap<String, String>,
    value: PhantomData<fn(T) -> T>,
}

impl<'a, T: Serialize + DeserializeOwned> ResultCache<'a, T> {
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
        Self { cache, file, known, value: PhantomData }
    }

    pub fn get(&self, test: &Key) -> Option<T> {
        serde_json::from_str(self.known.get(&test.hex())?).ok()
    }

    /// A result that cannot be stored is only run again.
    pub fn put(&self, test: &Key, value: &T) {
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
