//! A record for each row or column, in memory that the entries justify.

use std::collections::HashMap;

use sparsely_std::{Settings, StorageMut};

use crate::failure::Failure;

/// The records are in a map until there are enough entries for an array. They start as the default.
#[derive(Default)]
pub struct Table<R> {
    few: HashMap<u64, R>,
    all: Vec<R>,
}

impl<R: Copy + Default> Table<R> {
    /// Prepares for a batch that brings a table of `len` records to `entries` entries.
    pub fn make_room(
        &mut self,
        len: u64,
        entries: u64,
        settings: &Settings,
    ) -> Result<(), Failure> {
        if !self.all.is_empty() {
            return Ok(());
        }
        if entries < len / 32 {
            return Ok(
                settings.check_memory((self.few.len() * size_of::<(u64, R)>() * 5 / 2) as u64)?
            );
        }
        settings.check_memory(len.saturating_mul(size_of::<R>() as u64))?;
        self.all.try_resize(len.try_into().unwrap_or(usize::MAX), R::default())?;
        std::mem::take(&mut self.few)
            .into_iter()
            .for_each(|(at, record)| self.all[at as usize] = record);
        Ok(())
    }

    #[inline]
    pub fn at(&mut self, at: u64) -> &mut R {
        match self.all.get_mut(at as usize) {
            Some(record) => record,
            None => self.few.entry(at).or_default(),
        }
    }

    pub fn get(&self, at: u64) -> R {
        self.all.get(at as usize).or_else(|| self.few.get(&at)).copied().unwrap_or_default()
    }

    /// Every record that has been changed, with its number, and perhaps others.
    pub fn records(&self) -> impl Iterator<Item = (u64, R)> + Clone {
        self.few
            .iter()
            .map(|(&at, &record)| (at, record))
            .chain((0..).zip(self.all.iter().copied()))
    }
}
