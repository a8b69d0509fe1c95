//! Distributes work over requests of a bounded size.

/// Groups `items` in order. An item that is larger than `max_bytes` gets a group of its own.
pub(crate) fn batches<T>(
    items: Vec<T>,
    bytes: impl Fn(&T) -> usize,
    max_bytes: usize,
    max_items: usize,
) -> Vec<Vec<T>> {
    let mut batches: Vec<Vec<T>> = Vec::new();
    let mut filled = 0;
    for item in items {
        filled += bytes(&item);
        match batches.last_mut() {
            Some(batch) if filled <= max_bytes && batch.len() < max_items => batch.push(item),
            _ => {
                filled = bytes(&item);
                batches.push(vec![item]);
            }
        }
    }
    batches
}
