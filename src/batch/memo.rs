//! One program's results, by the hash of each test, kept in the cache from one run to the next.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cache::{Cache, Key, Kind};

/// Beyond this, results that this run did not use are dropped.
const MOST_KEPT: usize = 5000;

pub struct Memo<'a, T: Serialize> {
    cache: &'a Cache,
    /// `None` for a program that cannot be told by its content, and so is never cached.
    key: Option<Key>,
    old: BTreeMap<String, T>,
    used: Mutex<BTreeMap<String, T>>,
}

impl<'a, T: Clone + Serialize + DeserializeOwned> Memo<'a, T> {
    pub fn open(cache: &'a Cache, key: Option<Key>) -> Self {
        let old =
            key.as_ref().and_then(|key| cache.load(Kind::Results, key)).map(|entry| entry.record);
        Self { cache, key, old: old.unwrap_or_default(), used: Mutex::default() }
    }

    pub fn get(&self, test: &Key) -> Option<T> {
        let known = self.old.get(&test.hex())?;
        self.put(test, known);
        Some(known.clone())
    }

    pub fn put(&self, test: &Key, value: &T) {
        self.used().insert(test.hex(), value.clone());
    }

    fn used(&self) -> MutexGuard<'_, BTreeMap<String, T>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Serialize> Drop for Memo<'_, T> {
    fn drop(&mut self) {
        let mut all = std::mem::take(self.used.get_mut().unwrap_or_else(PoisonError::into_inner));
        let Some(key) =
            self.key.as_ref().filter(|_| all.keys().any(|test| !self.old.contains_key(test)))
        else {
            return;
        };
        if all.len() + self.old.len() <= MOST_KEPT {
            all.append(&mut self.old);
        }
        self.cache.forget(Kind::Results, key);
        let _ = self.cache.save(Kind::Results, key, &all, |_| Ok(()));
    }
}
