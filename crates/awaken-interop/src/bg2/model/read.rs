//! Reading a model.
//!
//! Invariant: bytes are taken only through `Reader::take`, so no count is trusted past the end of the file.

use std::collections::BTreeMap;

use awaken_assets::core::{self, Diagnostic, Field, Limits, Position, json};

use super::*;
use crate::bg2::dialect;

/// What follows the projector's texture name: one float and two matrices.
const PROJECTOR_BYTES: u64 = 132;

pub(super) fn model(file: &[u8], limits: &Limits) -> Result<Outcome<Model>> {
    json::check_real_content(file)?;
    limits.check_asset_bytes(file.len() as u64)?;
    let mut reader = Reader { file, offset: 0, limits, diagnostics: Vec::new() };
    let (mut model, stated_lists) = reader.header()?;
    reader.blocks(&mut model)?;
    if model.poly_lists.len() as u64 != stated_lists {
        let cause = format!("the header counts {stated_lists} poly lists, but the file has {}", model.poly_lists.len());
        return Err(damaged(cause).at_position(Position::Byte(8)));
    }
    if reader.rest().starts_with(COMPONENTS) {
        reader.offset += COMPONENTS.len();
        let components = reader.json::<Vec<SceneData>>("the components")?.unwrap_or_default();
        model.components = Some(components.into_iter().map(dialect::normalize).collect());
    }
    if let rest @ [_, ..] = reader.rest() {
        let message = format!("{} bytes follow the end of the model, and are ignored", rest.len());
        let note = Diagnostic::info(codes::TRAILING_BYTES, message).at_position(Position::Byte(reader.offset));
        reader.diagnostics.push(note);
    }
    Ok(Outcome::new(model, reader.diagnostics))
}

struct Reader<'a> {
    file: &'a [u8],
    offset: usize,
    limits: &'a Limits,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn header(&mut self) -> Result<(Model, u64)> {
        let [byte_order, version @ ..] = self.word("the header")?;
        if self.word("the header")? != *HEADER {
            let message = "this is no bg2 model, since it lacks the tag `hedr`";
            return Err(Error::new(core::codes::WRONG_KIND, message)
                .with_remedy("name a .bg2 or .vwglb file")
                .at_position(Position::Byte(4)));
        }
        if byte_order != 0 {
            let cause = format!("the byte order is {byte_order}, and bg2 reads only 0, big-endian");
            return Err(damaged(cause).at_position(Position::Byte(0)));
        }
        Ok((Model { version, ..Model::default() }, self.count("the header")?))
    }

    /// Reads up to and including the end tag.
    fn blocks(&mut self, model: &mut Model) -> Result<()> {
        loop {
            let start = self.offset;
            match &self.word("the next tag")? {
                MATERIALS => model.materials.extend(self.json::<Vec<Material>>("the materials")?.unwrap_or_default()),
                JOINTS => model.joints = Some(self.json("the joints")?.unwrap_or_default()),
                PROJECTOR => {
                    self.text("the projector")?;
                    self.take(PROJECTOR_BYTES, "the projector")?;
                    model.projector = self.file.get(start..self.offset).map(Bytes::from);
                }
                POLY_LIST => model.poly_lists.push(self.poly_list()?),
                END => return Ok(()),
                other => {
                    let cause = format!("the tag `{}` is unknown or out of place", other.escape_ascii());
                    return Err(damaged(cause).at_position(Position::Byte(start)));
                }
            }
        }
    }

    /// Reads blocks until one is not a list's.
    fn poly_list(&mut self) -> Result<PolyList> {
        let mut list = PolyList::default();
        let mut starts = BTreeMap::new();
        loop {
            let start = self.offset;
            let tag = self.word("the next tag")?;
            let uv_set = UV_SETS.iter().zip(&mut list.uv_sets).find(|(known, _)| ***known == tag);
            match (&tag, uv_set) {
                (_, Some((_, uvs))) => *uvs = self.vectors("the texture coordinates")?,
                (LIST_NAME, _) => list.name = self.text("a poly list's name")?,
                (MATERIAL_NAME, _) => list.material = self.text("a material's name")?,
                (POSITIONS, _) => list.positions = self.vectors("the positions")?,
                (NORMALS, _) => list.normals = self.vectors("the normals")?,
                (INDICES, _) => {
                    list.indices = self.words("the indices")?.iter().map(|w| u32::from_be_bytes(*w)).collect()
                }
                _ => {
                    self.offset = start;
                    break;
                }
            }
            starts.insert(tag, start);
        }
        let place = |tag| Position::Byte(starts.get(tag).copied().unwrap_or(self.offset));
        list.check().map_err(|(tag, error)| error.at_position(place(tag)))?;
        Ok(list)
    }

    fn rest(&self) -> &'a [u8] {
        &self.file[self.offset..]
    }

    fn take(&mut self, length: u64, what: &str) -> Result<&'a [u8]> {
        let taken = usize::try_from(length).ok().and_then(|length| self.rest().get(..length)).ok_or_else(|| {
            let cause = format!("{length} bytes are needed for {what}, but {} remain", self.rest().len());
            Error::new(core::codes::CUT_SHORT, format!("the file is cut short: {cause}"))
                .with_remedy("restore it from a copy")
                .at_position(Position::Byte(self.offset))
        })?;
        self.offset += taken.len();
        Ok(taken)
    }

    fn word(&mut self, what: &str) -> Result<[u8; 4]> {
        let mut word = [0; 4];
        word.copy_from_slice(self.take(4, what)?);
        Ok(word)
    }

    fn count(&mut self, what: &str) -> Result<u64> {
        Ok(u32::from_be_bytes(self.word(what)?).into())
    }

    fn words(&mut self, what: &str) -> Result<&'a [[u8; 4]]> {
        let length = self.count(what)? * 4;
        Ok(self.take(length, what)?.as_chunks().0)
    }

    fn vectors<const N: usize>(&mut self, what: &str) -> Result<Vec<[f32; N]>> {
        let start = Position::Byte(self.offset);
        let words = self.words(what)?;
        match words.as_chunks::<N>() {
            (vectors, []) => Ok(vectors.iter().map(|vector| vector.map(f32::from_be_bytes)).collect()),
            _ => {
                Err(damaged(format_args!("{what} are {} numbers, no multiple of {N}", words.len())).at_position(start))
            }
        }
    }

    /// UTF-8, or else Latin-1, which is what bg2 1.4 takes every string for.
    fn text(&mut self, what: &str) -> Result<String> {
        let length = self.count(what)?;
        let bytes = self.take(length, what)?;
        Ok(str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), String::from))
    }

    /// `None` for a block with no text.
    fn json<T: Field>(&mut self, what: &str) -> Result<Option<T>> {
        let start = Position::Byte(self.offset);
        let place = |mut found: Diagnostic| {
            let line = found.position.map(|position| format!(", {position}")).unwrap_or_default();
            found.message = format!("in {what}{line}: {}", found.message);
            found.at_position(start)
        };
        let text = self.text(what)?;
        if text.trim().is_empty() {
            return Ok(None);
        }
        let parsed = dialect::parse_json(text.as_bytes(), self.limits).map_err(|error| error.map_diagnostic(place))?;
        self.diagnostics.extend(parsed.diagnostics.into_iter().map(place));
        Option::<T>::read(parsed.value.view()).map_err(|error| error.map_diagnostic(place))
    }
}
