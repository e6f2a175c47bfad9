//! The data directory of an exported file.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use awaken_assets::TexturePng;
use awaken_assets::core::{Bytes, Result};
use awaken_assets::names::fold;

use crate::MemoryFiles;
use crate::converter::ids::{Ids, readable};
use crate::converter::{Notes, Source};
use crate::rig::convert::data_path;
use crate::rig::preserved::PreservedFile;
use crate::rig::{Object, Texture};

pub(super) struct DataDirectory<'a> {
    directory: &'a str,
    source: &'a Source<'a>,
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
    pub(super) fn new(directory: &'a str, source: &'a Source<'a>, preserved: &'a PreservedFile) -> Self {
        let old_paths = preserved.files.keys().chain(preserved.textures.values()).map(|path| fold(path)).collect();
        DataDirectory {
            directory,
            source,
            preserved,
            files: preserved.files.clone(),
            old_paths,
            new_names: HashMap::new(),
            names: Ids::default(),
        }
    }

    /// Makes the texture `id`, which may be empty, the object's first with this role.
    pub(super) fn set_texture(&mut self, object: &mut Object, role: &str, id: &str, notes: &mut Notes) -> Result<()> {
        let position = object.textures.iter().position(|texture| texture.role == role);
        let old_path = position.and_then(|at| data_path(self.directory, &object.textures[at].path).ok());
        let Some(texture) = self.source.texture(id, notes)? else {
            // An image that could not be read never was a texture, so its absence is no edit.
            if let Some(at) = position
                && self.preserved.textures.values().any(|path| Some(path) == old_path.as_ref())
            {
                object.textures.remove(at);
            }
            return Ok(());
        };
        if let Some(path) = old_path
            && self.preserved.textures.get(id) == Some(&path)
        {
            // A file of another format stays only while the texture still equals it.
            match self.preserved.files.get(&path) {
                Some(file) if self.is_same_image(file, &texture) => return Ok(()),
                Some(_) => {}
                None => {
                    self.files.insert(path, texture.png);
                    return Ok(());
                }
            }
        }
        let path = self.add(id, texture)?;
        match position {
            Some(at) => object.textures[at].path = path,
            None => object.textures.push(Texture { role: role.to_owned(), path }),
        }
        Ok(())
    }

    fn is_same_image(&self, file: &Bytes, texture: &TexturePng) -> bool {
        TexturePng::from_image(file.clone(), "", self.source.project.limits()).is_ok_and(|old| old.png == texture.png)
    }

    /// Gives a texture a file that no other has, and returns its path in the directory.
    fn add(&mut self, id: &str, texture: TexturePng) -> Result<String> {
        while !self.new_names.contains_key(id) {
            let name = format!("{}.png", self.names.unique_file_stem(&readable(id, "texture")));
            let path = data_path(self.directory, &name)?;
            if !self.old_paths.contains(&fold(&path)) {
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
