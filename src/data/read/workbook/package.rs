//! The parts of a zipped workbook. A part's checksum and its true size, which can exceed the stated one, are tested as it
//! is unpacked, so a large sheet is unpacked only once.

use std::collections::HashMap;
use std::io::{Cursor, Read, Take};

use quick_xml::events::BytesStart;
use rayon::prelude::*;
use zip::read::ZipFile;
use zip::{ZipArchive, ZipWriter};

use super::halt::{Halt, Step};
use super::xml::{self, Visitor};
use crate::host::Progress;

/// Bytes that are unpacked at a time. They should still be in the processor's cache when they are parsed.
pub(super) const BLOCK_BYTES: usize = 1 << 19;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) struct Package<'a> {
    archive: Archive<'a>,
    /// Each part's place, by its [`normal`] name.
    places: HashMap<String, usize>,
    /// Whether each part has been unpacked to its end.
    is_checked: Vec<bool>,
    progress: &'a Progress,
    pub block_bytes: usize,
}

/// Programs differ in the case and the slashes of a part's name.
fn normal(name: &str) -> String {
    name.replace('\\', "/").to_ascii_lowercase()
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8], progress: &'a Progress) -> Result<Self, Halt> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).or(Err(Halt::Damaged))?;
        let (mut places, mut total) = (HashMap::new(), 0_u64);
        for place in 0..archive.len() {
            let part = archive.by_index_raw(place).or(Err(Halt::Damaged))?;
            total = total.saturating_add(part.size());
            Halt::unless_within_limits(0, total)?;
            places.insert(normal(&String::from_utf8_lossy(part.name_raw())), place);
        }
        Ok(Self {
            is_checked: vec![false; archive.len()],
            archive,
            places,
            progress,
            block_bytes: BLOCK_BYTES,
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.place(name).is_ok()
    }

    fn place(&self, name: &str) -> Result<usize, Halt> {
        self.places.get(&normal(name)).copied().ok_or(Halt::Damaged)
    }

    pub fn whole(&mut self, name: &str) -> Result<Vec<u8>, Halt> {
        let (place, mut bytes) = (self.place(name)?, vec![]);
        Part::open(&mut self.archive, place, self.progress)?.unpack(usize::MAX, &mut bytes)?;
        self.is_checked[place] = true;
        Ok(bytes)
    }

    /// Takes `visitor` through a part's XML. Each block is unpacked while the one before it is parsed.
    pub fn walk(&mut self, name: &str, visitor: &mut dyn Visitor) -> Step {
        let place = self.place(name)?;
        let mut part = Part::open(&mut self.archive, place, self.progress)?;
        let (mut xml, mut next) = (vec![], vec![]);
        let mut is_last = part.unpack(self.block_bytes, &mut xml)?;
        while !is_last {
            // A text that outgrows the blocks is searched from its start each time, so they grow with it.
            let (size, mut unpacked) = (self.block_bytes.max(xml.len() / 2), Ok(true));
            let parsed = rayon::in_place_scope(|scope| {
                scope.spawn(|_| unpacked = part.unpack(size, &mut next));
                xml::walk(&xml, false, visitor)
            })?;
            is_last = unpacked?;
            xml.drain(..parsed);
            xml.append(&mut next);
        }
        self.is_checked[place] = true;
        xml::walk(&xml, true, visitor).map(drop)
    }

    pub fn each_tag(&mut self, name: &str, visit: &mut dyn FnMut(&BytesStart)) -> Step {
        self.walk(name, &mut xml::Tags(visit))
    }

    /// Copies a part as it is packed.
    pub fn copy(&mut self, name: &str, to: &mut ZipWriter<Cursor<Vec<u8>>>) -> Step {
        let place = self.place(name)?;
        self.archive.by_index_raw(place).and_then(|part| to.raw_copy_file(part)).or(Err(Halt::Damaged))
    }

    /// Tests the parts that nothing has read.
    pub fn check_rest(&mut self) -> Step {
        let check = |&place: &usize| -> Step {
            let (mut archive, mut block) = (self.archive.clone(), vec![]);
            let mut part = Part::open(&mut archive, place, self.progress)?;
            while !part.unpack(BLOCK_BYTES, &mut block)? {
                block.clear();
            }
            Ok(())
        };
        let rest = Vec::from_iter((0..self.is_checked.len()).filter(|&place| !self.is_checked[place]));
        match self.archive.decompressed_size() {
            Some(bytes) if bytes < BLOCK_BYTES as u128 => rest.iter().try_for_each(check)?,
            _ => rest.par_iter().try_for_each(check)?,
        }
        self.is_checked.fill(true);
        Ok(())
    }
}

struct Part<'a, 'b> {
    /// It ends one byte past its stated size.
    content: Take<ZipFile<'a, Cursor<&'b [u8]>>>,
    progress: &'a Progress,
}

impl<'a, 'b> Part<'a, 'b> {
    fn open(archive: &'a mut Archive<'b>, place: usize, progress: &'a Progress) -> Result<Self, Halt> {
        let file = archive.by_index(place).or(Err(Halt::Damaged))?;
        let most = file.size() + 1;
        Ok(Self { content: file.take(most), progress })
    }

    /// Adds up to `size` bytes to `block`, and returns whether they were the last.
    fn unpack(&mut self, size: usize, block: &mut Vec<u8>) -> Result<bool, Halt> {
        if self.progress.is_stopped() {
            return Err(Halt::Interrupted);
        }
        match (&mut self.content).take(size as u64).read_to_end(block) {
            Ok(read) if read == size => Ok(false),
            Ok(_) if self.content.limit() == 1 => Ok(true),
            _ => Err(Halt::Damaged),
        }
    }
}
