//! GPU objects that looks share.

use anyhow::Result;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Objects that live for as long as some look uses them. Two variants of a benchmark then share all that they can,
/// so that where memory happens to lie cannot favour one.
pub struct Cache<K, V>(Mutex<Vec<(K, Weak<V>)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq + Clone, V> Cache<K, V> {
    pub fn get_or_make(&self, key: &K, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = entries().iter().filter(|(known, _)| known == key).find_map(|(_, value)| value.upgrade()) {
            return Ok(known);
        }
        let made = Arc::new(make()?);
        let mut entries = entries();
        entries.retain(|(_, value)| value.strong_count() > 0);
        entries.push((key.clone(), Arc::downgrade(&made)));
        Ok(made)
    }
}
