//! Finds a name among a fixed few in one or two steps, with a table made at compile time.

const SLOTS: usize = 256;

/// For each slot, the place of a name plus one; or zero.
#[derive(Debug)]
pub struct NameIndex([u8; SLOTS]);

impl NameIndex {
    pub const EMPTY: Self = Self([0; SLOTS]);

    pub const fn new(names: &[&str]) -> Self {
        assert!(names.len() < SLOTS / 2, "a search ends at a free slot, so there must be plenty");
        let (mut slots, mut index) = ([0; SLOTS], 0);
        while index < names.len() {
            let mut slot = first_slot(names[index]);
            while slots[slot] != 0 {
                slot = (slot + 1) % SLOTS;
            }
            index += 1;
            slots[slot] = index as u8;
        }
        Self(slots)
    }

    /// The item called `name`, where `items` are in the order of the names that were indexed.
    #[inline(always)]
    pub fn find<'a, T>(&self, items: &'a [T], name: &str, name_of: impl Fn(&T) -> &str) -> Option<&'a T> {
        let mut slot = first_slot(name);
        loop {
            let item = items.get(usize::from(self.0[slot]).checked_sub(1)?)?;
            if name_of(item) == name {
                return Some(item);
            }
            slot = (slot + 1) % SLOTS;
        }
    }
}

#[inline]
const fn first_slot(name: &str) -> usize {
    crate::scan::glance(name.as_bytes()) % SLOTS
}
