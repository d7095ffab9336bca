//! Short lists that are kept in order.

/// Where the item with this key is in a sorted list, or would go.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn position_in<T, K: Ord>(list: &[T], key_of: fn(&T) -> K, key: K) -> usize {
    if list.len() > 8 {
        return list.partition_point(|own| key_of(own) < key);
    }
    list.iter().position(|own| key_of(own) >= key).unwrap_or(list.len())
}

/// Sets or removes the item of a sorted list that has this key, and gives the one that was there.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn put_sorted<T: Copy, K: Ord + Copy>(
    list: &mut Short<T>,
    key_of: fn(&T) -> K,
    key: K,
    item: Option<T>,
) -> Option<T> {
    let at = position_in(list, key_of, key);
    let old = list.get(at).filter(|own| key_of(own) == key).copied();
    match (old, item) {
        (Some(_), Some(item)) => list[at] = item,
        (None, Some(item)) => list.insert(at, item),
        (Some(_), None) => drop(list.remove(at)),
        (None, None) => {}
    }
    old
}

/// A unit's list, in declaration order. Most are short, and then cost no allocation and no second cache miss.
pub(crate) type Short<T> = smallvec::SmallVec<[T; 2]>;
