//! Stores the index as a file, of which a query reads only what it needs.
//!
//! The file holds a stamp, the header's length, the header, the sorted postings and the chunks.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use evidence::{Digest, Language};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    entry::Chunk,
    index::{ChunkHead, Index, Posting},
    succession::Succession,
    terms::Term,
};

const NUMBER_BYTES: u64 = size_of::<u64>() as u64;
const WRITE_BUFFER_BYTES: usize = 1 << 18;

/// A damaged file can name any length, so no more than this is allocated before it is read.
const MAX_RESERVED_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    languages: Vec<Language>,
    heads: Vec<ChunkHead>,
    succession: Succession,
    postings: u64,
}

pub(super) fn write(index: &Index, stamp: Digest, out: impl Write) -> io::Result<()> {
    let header = Header {
        languages: index.languages.iter().copied().collect(),
        heads: index.heads.clone(),
        succession: index.succession.clone(),
        postings: index.postings.len() as u64,
    };
    let header = postcard::to_stdvec(&header).map_err(io::Error::other)?;
    let mut out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, out);
    out.write_all(&stamp.number().to_le_bytes())?;
    out.write_all(&(header.len() as u64).to_le_bytes())?;
    out.write_all(&header)?;
    for posting in &index.postings {
        out.write_all(&posting.0.to_le_bytes())?;
    }
    out.write_all(&index.stored)?;
    out.flush()
}

pub(super) struct IndexFile<R> {
    file: R,
    header: Header,
    postings_start: u64,
}

impl<R: Read + Seek> IndexFile<R> {
    /// Fails if the file is damaged or was not written with `stamp`.
    pub(super) fn open(mut file: R, stamp: Digest) -> io::Result<Self> {
        let opening = read_numbers(&mut file, 0, 2)?;
        let (written_with, header_bytes) = (opening[0], opening[1]);
        if written_with != stamp.number() {
            return Err(io::Error::other("the index is out of date"));
        }
        let header = decode(&read_at(&mut file, 2 * NUMBER_BYTES, header_bytes)?)?;
        Ok(Self {
            file,
            header,
            postings_start: 2 * NUMBER_BYTES + header_bytes,
        })
    }

    pub(super) fn languages(&self) -> &[Language] {
        &self.header.languages
    }

    pub(super) fn heads(&self) -> &[ChunkHead] {
        &self.header.heads
    }

    pub(super) fn succession(&self) -> &Succession {
        &self.header.succession
    }

    /// The chunks that have `term`, each with how often.
    pub(super) fn postings(&mut self, term: Term) -> io::Result<Vec<Posting>> {
        let start = self.count_below(Posting::new(term, 0, 0))?;
        let end = self.count_below(Posting::last_of(term))?;
        let numbers = read_numbers(
            &mut self.file,
            self.postings_start + start * NUMBER_BYTES,
            end.saturating_sub(start),
        )?;
        Ok(numbers
            .into_iter()
            .map(Posting)
            .filter(|posting| posting.chunk() < self.header.heads.len())
            .collect())
    }

    /// Finds by binary search how many postings sort before `posting`.
    fn count_below(&mut self, posting: Posting) -> io::Result<u64> {
        let (mut low, mut high) = (0, self.header.postings);
        while low < high {
            let middle = low.midpoint(high);
            let found = read_numbers(
                &mut self.file,
                self.postings_start + middle * NUMBER_BYTES,
                1,
            )?[0];
            if Posting(found) < posting {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    pub(super) fn chunk(&mut self, index: usize) -> io::Result<Chunk> {
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.header.heads[previous].end);
        let stored_start = self.postings_start + self.header.postings * NUMBER_BYTES;
        decode(&read_at(
            &mut self.file,
            stored_start + start,
            self.header.heads[index].end.saturating_sub(start),
        )?)
    }
}

fn read_at(file: &mut (impl Read + Seek), offset: u64, length: u64) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::with_capacity(length.min(MAX_RESERVED_BYTES) as usize);
    file.take(length).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == length {
        Ok(bytes)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

fn read_numbers(file: &mut (impl Read + Seek), offset: u64, count: u64) -> io::Result<Vec<u64>> {
    Ok(read_at(file, offset, count * NUMBER_BYTES)?
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u64::from_le_bytes)
        .collect())
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(io::Error::other)
}
