//! The data directory of an exported file.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use awaken_assets::core::{Bytes, Result};
use awaken_assets::{ProjectBundle, TexturePng};

use crate::MemoryFiles;
use crate::checks::asset;
use crate::files::folded;
use crate::ids::{Ids, readable};
use crate::rig::convert::data_path;
use crate::rig::preserved::PreservedFile;
use crate::rig::{Object, Texture};
use crate::stage::LeftOut;

pub(super) struct DataDirectory<'a> {
    directory: &'a str,
    project: &'a ProjectBundle,
    preserved: &'a PreservedFile,
    /// The files that an object may name, by their paths from the rig file's folder.
    files: BTreeMap<String, Bytes>,
    /// The paths of the preserved files, in one letter case.
    old_paths: BTreeSet<String>,
    /// The path in the directory of each texture that was given a new one.
    new_names: HashMap<String, String>,
    names: Ids,
}

impl<'a> DataDirectory<'a> {
    pub(super) fn new(directory: &'a str, project: &'a ProjectBundle, preserved: &'a PreservedFile) -> Self {
        let old_paths = preserved.files.keys().chain(preserved.textures.values()).map(|path| folded(path)).collect();
        let (files, new_names, names) = (preserved.files.clone(), HashMap::new(), Ids::default());
        DataDirectory { directory, project, preserved, files, old_paths, new_names, names }
    }

    /// Makes the texture `id`, which may be empty, the object's first with this role.
    pub(super) fn set_texture(
        &mut self,
        object: &mut Object,
        role: &str,
        id: &str,
        left_out: &mut LeftOut,
    ) -> Result<()> {
        let position = object.textures.iter().position(|texture| texture.role == role);
        let old_path = position.and_then(|at| data_path(self.directory, &object.textures[at].path).ok());
        let Some(texture) = self.texture(id, left_out) else {
            // An image that could not be read never was a texture, so its absence is no edit.
            if self.preserved.textures.values().any(|path| Some(path) == old_path.as_ref()) {
                position.into_iter().for_each(|at| drop(object.textures.remove(at)));
            }
            return Ok(());
        };
        if old_path
            .filter(|path| self.preserved.textures.get(id) == Some(path))
            .is_some_and(|path| self.keep(path, &texture))
        {
            return Ok(());
        }
        let path = self.add(id, texture)?;
        match position {
            Some(at) => object.textures[at].path = path,
            None => object.textures.push(Texture { role: role.to_owned(), path }),
        }
        Ok(())
    }

    fn texture(&self, id: &str, left_out: &mut LeftOut) -> Option<TexturePng> {
        let texture = asset(self.project, id).ok().flatten();
        if texture.is_none() && !id.is_empty() {
            left_out.add("textures that are missing or are no plain image", id);
        }
        texture
    }

    /// Keeps a texture at its old path, unless that holds a file of another format which it no longer equals.
    fn keep(&mut self, path: String, texture: &TexturePng) -> bool {
        match self.preserved.files.get(&path) {
            Some(file) => {
                TexturePng::from_image(file.clone(), "", self.project.limits()).is_ok_and(|old| old.png == texture.png)
            }
            None => {
                self.files.insert(path, texture.png.clone());
                true
            }
        }
    }

    /// Gives a texture a file that no other has, and returns its path in the directory.
    fn add(&mut self, id: &str, texture: TexturePng) -> Result<String> {
        while !self.new_names.contains_key(id) {
            let name = format!("{}.png", self.names.unique(&readable(id, "texture")));
            let path = data_path(self.directory, &name)?;
            if !self.old_paths.contains(&folded(&path)) {
                self.files.insert(path, texture.png.clone());
                self.new_names.insert(id.to_owned(), name);
            }
        }
        Ok(self.new_names[id].clone())
    }

    /// The files that `objects` name.
    pub(super) fn finish(self, objects: &[Object]) -> MemoryFiles {
        let named = objects.iter().flat_map(|object| object.textures.iter().map(|it| &it.path).chain(&object.files));
        let paths = named.filter_map(|name| data_path(self.directory, name).ok());
        paths.filter_map(|path| self.files.get(&path).cloned().map(|file| (path, file))).collect()
    }
}
