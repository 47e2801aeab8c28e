use crate::Symbol;

/// A value for each of some names. Its size follows its own entries, however many names the process
/// has interned.
///
/// The hot loop looks up several names for every step. Symbols are small numbers, mostly
/// consecutive, so one multiplication spreads them, and the first slot tried is nearly always right.
#[derive(Clone, Debug)]
pub struct SymbolMap<T> {
    /// A power of two in length, and at most half full, so that every search ends.
    slots: Vec<Option<(Symbol, T)>>,
    len: usize,
}

impl<T> Default for SymbolMap<T> {
    fn default() -> Self {
        Self { slots: free_slots(2), len: 0 }
    }
}

impl<T> SymbolMap<T> {
    /// The value for `name`.
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&T> {
        self.slots[self.find(name).ok()?].as_ref().map(|(_, value)| value)
    }

    /// The value for `name`, which `first` makes if there is none yet.
    #[inline(always)]
    pub fn get_or_insert_with(&mut self, name: Symbol, first: impl FnOnce() -> T) -> &mut T {
        let slot = self.find(name).unwrap_or_else(|_| self.make_room(name));
        &mut self.slots[slot].get_or_insert_with(|| (name, first())).1
    }

    /// Sets the value for `name`.
    pub fn insert(&mut self, name: Symbol, value: T) {
        let slot = self.find(name).unwrap_or_else(|_| self.make_room(name));
        self.slots[slot] = Some((name, value));
    }

    /// Every entry, in an order that differs from run to run.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &T)> {
        self.slots.iter().flatten().map(|(name, value)| (*name, value))
    }

    /// The bytes that a copy allocates, apart from what the values own.
    pub fn footprint(&self) -> usize {
        size_of_val(&*self.slots)
    }

    /// The slot that holds `name`, or else the free one where it belongs.
    #[inline(always)]
    fn find(&self, name: Symbol) -> Result<usize, usize> {
        let hash = (name.index() as u32).wrapping_mul(0x9e37_79b9);
        let mut slot = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        loop {
            match &self.slots[slot] {
                Some((other, _)) if *other == name => return Ok(slot),
                Some(_) => slot = (slot + 1) & (self.slots.len() - 1),
                None => return Err(slot),
            }
        }
    }

    /// Counts a name that is not here yet, and returns its slot.
    #[cold]
    fn make_room(&mut self, name: Symbol) -> usize {
        self.len += 1;
        if 2 * self.len > self.slots.len() {
            let larger = free_slots(2 * self.slots.len());
            for entry in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
                let (Ok(slot) | Err(slot)) = self.find(entry.0);
                self.slots[slot] = Some(entry);
            }
        }
        let (Ok(slot) | Err(slot)) = self.find(name);
        slot
    }
}

fn free_slots<T>(count: usize) -> Vec<Option<T>> {
    std::iter::repeat_with(|| None).take(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_was_put_in_and_is_sized_by_that() {
        let names: Vec<_> = (0..5000).map(|n| Symbol::new(&format!("map_{n}"))).collect();
        let mut map = SymbolMap::default();
        for (place, &name) in names.iter().enumerate().rev().step_by(7) {
            map.insert(name, 0);
            map.insert(name, place);
            *map.get_or_insert_with(name, || 0) += 1;
            assert!(map.footprint() <= 4 * 16 * map.iter().count());
        }
        for (place, &name) in names.iter().enumerate() {
            assert_eq!(map.get(name), (place % 7 == 4999 % 7).then_some(&(place + 1)));
        }
    }
}
