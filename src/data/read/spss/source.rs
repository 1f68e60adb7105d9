//! An SPSS file as ambers reads it, without a second copy in memory.

use std::io::{self, Read, Seek, SeekFrom};

use crate::host::OpenFile;

pub(super) struct Source<'a> {
    /// It takes the place of the file's own start, since its encoding may have been put right.
    pub start: &'a [u8],
    pub file: &'a dyn OpenFile,
    pub length: u64,
    pub at: u64,
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.at < self.start.len() as u64 {
            true => (&self.start[self.at as usize..]).read(buffer)?,
            false if self.at >= self.length => 0,
            false => self.file.read_at(buffer, self.at)?,
        };
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for Source<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
            SeekFrom::Current(step) => self.at.checked_add_signed(step),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
