//! Writing a model, in the layout that every bg2 reader takes.

use awaken_assets::core::{self, Field};

use super::*;

pub(super) fn model(model: &Model) -> Result<Vec<u8>> {
    let mut file = File(vec![0]);
    file.0.extend(model.version);
    file.count(HEADER, model.poly_lists.len())?;
    file.json(MATERIALS, &model.materials)?;
    file.0.extend_from_slice(model.projector.as_deref().unwrap_or_default());
    file.json(JOINTS, &model.joints.clone().unwrap_or_default())?;
    for list in &model.poly_lists {
        list.check().map_err(|(_, error)| error)?;
        file.poly_list(list)?;
    }
    file.0.extend(END);
    file.json(COMPONENTS, &model.components.clone().unwrap_or_default())?;
    Ok(file.0)
}

struct File(Vec<u8>);

impl File {
    fn poly_list(&mut self, list: &PolyList) -> Result<()> {
        self.0.extend(POLY_LIST);
        self.text(LIST_NAME, &list.name)?;
        self.text(MATERIAL_NAME, &list.material)?;
        self.floats(POSITIONS, list.positions.as_flattened())?;
        self.floats(NORMALS, list.normals.as_flattened())?;
        for (tag, uvs) in UV_SETS.into_iter().zip(&list.uv_sets) {
            self.floats(tag, uvs.as_flattened())?;
        }
        self.count(INDICES, list.indices.len())?;
        self.0.extend(list.indices.iter().flat_map(|index| index.to_be_bytes()));
        Ok(())
    }

    fn count(&mut self, tag: &Tag, count: usize) -> Result<()> {
        let count = u32::try_from(count).map_err(|_| {
            let message = format!("`{}` would count {count}, past 32 bits", tag.escape_ascii());
            Error::new(core::codes::LIMIT, message).with_remedy("split the model")
        })?;
        self.0.extend(tag);
        self.0.extend(count.to_be_bytes());
        Ok(())
    }

    fn floats(&mut self, tag: &Tag, floats: &[f32]) -> Result<()> {
        if !floats.is_empty() {
            self.count(tag, floats.len())?;
            self.0.extend(floats.iter().flat_map(|float| float.to_be_bytes()));
        }
        Ok(())
    }

    fn text(&mut self, tag: &Tag, text: &str) -> Result<()> {
        self.count(tag, text.len())?;
        self.0.extend(text.as_bytes());
        Ok(())
    }

    fn json(&mut self, tag: &Tag, value: &impl Field) -> Result<()> {
        self.text(tag, &value.to_json()?.to_string())
    }
}
