//! Remembers the results of pure steps from one compile to the next.
//!
//! A result is stored under a digest of all that it depends on, so it can never be out of date. A
//! run that finds none computes it, and a warm compile thus takes the same path as a cold one.

use std::{
    fs,
    io::Write,
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use evidence::Digest;
use foldhash::HashMap;
use project::Cache;
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

/// The results are spread over this many files, so that a small change rewrites few bytes.
const SHARDS: usize = 32;

/// The digest of some inputs. `step` tells apart the steps that have inputs of the same form.
pub(crate) fn key(step: &str, inputs: &impl Serialize) -> Digest {
    let bytes = postcard::to_extend(&(step, inputs), Vec::with_capacity(256));
    Digest::of(bytes.expect("inputs are plain data, and a vector takes all bytes"))
}

/// The stored results of some steps. The default one has none, and keeps none.
#[derive(Default)]
pub(crate) struct Memo {
    shards: Vec<Shard>,
}

#[derive(Default)]
struct Shard {
    /// The key of its file in the cache.
    name: String,
    bytes: Vec<u8>,
    /// The results in `bytes`.
    stored: HashMap<Digest, Stored>,
    added: Mutex<Vec<(Digest, Vec<u8>)>>,
}

struct Stored {
    range: Range<usize>,
    is_used: AtomicBool,
}

impl Memo {
    /// Opens the results in a `folder` of the cache. Unless they are `trusted`, it starts empty.
    pub(crate) fn open(cache: &Cache, folder: &str, trusted: bool) -> Self {
        let open = |number| {
            let name = format!("{folder}/{number}");
            let stored = trusted.then(|| Shard::read(cache, &name)).flatten();
            Shard {
                name,
                ..stored.unwrap_or_default()
            }
        };
        Self {
            shards: (0..SHARDS).into_par_iter().map(open).collect(),
        }
    }

    fn shard(&self, key: Digest) -> Option<&Shard> {
        self.shards.get(key.number() as usize % SHARDS)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let shard = self.shard(key)?;
        let stored = shard.stored.get(&key)?;
        let value = postcard::from_bytes(&shard.bytes[stored.range.clone()]).ok()?;
        stored.is_used.store(true, Ordering::Relaxed);
        Some(value)
    }

    pub(crate) fn put(&self, key: Digest, value: &impl Serialize) {
        if let Some(shard) = self.shard(key)
            && let Ok(bytes) = postcard::to_stdvec(value)
        {
            let mut added = shard.added.lock().unwrap_or_else(PoisonError::into_inner);
            added.push((key, bytes));
        }
    }

    /// The stored result, or else the computed one. Inputs without a key are computed every time.
    pub(crate) fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: Option<Digest>,
        compute: impl FnOnce() -> T,
    ) -> T {
        let Some(key) = key else {
            return compute();
        };
        self.get(key).unwrap_or_else(|| {
            let value = compute();
            self.put(key, &value);
            value
        })
    }

    /// Keeps the results that this run has used or added, and drops all others.
    pub(crate) fn save(self, cache: &Cache) {
        (self.shards.into_par_iter()).for_each(|shard| shard.save(cache));
    }
}

impl Shard {
    /// The file has the build's name, and then each result after its key and its length.
    fn read(cache: &Cache, name: &str) -> Option<Self> {
        let bytes = fs::read(cache.path(name)).ok()?;
        let (build, mut rest): (&str, _) = postcard::take_from_bytes(&bytes).ok()?;
        if build != cache.build() {
            return None;
        }
        let mut stored = Vec::new();
        while !rest.is_empty() {
            let ((key, length), after): ((Digest, usize), _) =
                postcard::take_from_bytes(rest).ok()?;
            let start = bytes.len() - after.len();
            rest = after.get(length..)?;
            let result = Stored {
                range: start..start + length,
                is_used: AtomicBool::new(false),
            };
            stored.push((key, result));
        }
        Some(Self {
            bytes,
            stored: HashMap::from_iter(stored),
            ..Self::default()
        })
    }

    fn save(self, cache: &Cache) {
        let added = (self.added.into_inner()).unwrap_or_else(PoisonError::into_inner);
        #[expect(clippy::disallowed_methods, reason = "the results are sorted below")]
        let used = (self.stored.iter()).filter(|(_, it)| it.is_used.load(Ordering::Relaxed));
        let mut results: Vec<_> = added.iter().map(|(key, it)| (*key, &it[..])).collect();
        results.extend(used.map(|(key, it)| (*key, &self.bytes[it.range.clone()])));
        if results.is_empty() {
            return cache.remove(&self.name);
        }
        if added.is_empty() && results.len() == self.stored.len() {
            return;
        }
        // The sort is stable, so an added result replaces a stored one.
        results.sort_by_key(|(key, _)| *key);
        results.dedup_by_key(|(key, _)| *key);
        cache.put_with(&self.name, |file| {
            let mut bytes = postcard::to_stdvec(cache.build()).map_err(std::io::Error::other)?;
            for (key, value) in results {
                postcard::to_io(&(key, value.len()), &mut bytes).map_err(std::io::Error::other)?;
                bytes.extend(value);
            }
            file.write_all(&bytes)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_run_has_used_outlives_it() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), "build");
        let open = || Memo::open(&cache, "steps", true);
        let (one, two) = (key("double", &1), key("double", &2));
        let first = open();
        first.put(one, &2);
        first.put(two, &4);
        first.save(&cache);

        let second = open();
        assert_eq!(second.get_or(Some(one), || 0), 2);
        second.save(&cache);
        assert_eq!((open().get(one), open().get::<i32>(two)), (Some(2), None));
        assert_eq!(Memo::open(&cache, "steps", false).get::<i32>(one), None);
    }
}
