//! What a `module-info` says (JVMS 4.7.25 to 4.7.27).

use crate::class::{ClassFile, table};
use crate::{Result, descriptor};
use ristretto_classfile::Constant;
use ristretto_classfile::byte_reader::ByteReader;

/// The name of the module that this constant stands for.
pub fn name_at(file: &ClassFile<'_>, index: u16) -> Result<Option<String>> {
    match file.pool.get(index)? {
        Constant::Module(name) => Ok(Some(file.pool.text(name)?.into())),
        _ => Ok(None),
    }
}

pub fn name(file: &ClassFile<'_>) -> Result<Option<String>> {
    file.attribute("Module").map_or(Ok(None), |module| name_at(file, module.word(0)?))
}

/// The services of a module, as `Class` constants.
#[derive(Default)]
pub struct Services {
    pub used: Vec<u16>,
    /// Each with the classes that provide it.
    pub provided: Vec<(u16, Vec<u16>)>,
}

pub fn services(file: &ClassFile<'_>) -> Result<Services> {
    let Some(module) = file.attribute("Module") else { return Ok(Services::default()) };
    let reader = &mut ByteReader::new(module.data);
    let indexes = |reader: &mut ByteReader<'_>| table(reader, |reader| Ok(reader.read_u16()?));
    // The name, flags and version, then `requires`, `exports` and `opens`.
    reader.skip(6)?;
    table(reader, |reader| Ok(reader.skip(6)?))?;
    for _ in 0..2 {
        table(reader, |reader| reader.skip(4).map_err(Into::into).and_then(|()| indexes(reader)))?;
    }
    let used = indexes(reader)?;
    let provided = table(reader, |reader| Ok((reader.read_u16()?, indexes(reader)?)))?;
    Ok(Services { used, provided })
}

/// Whether the module seems to be the one that has this main class. A fat jar often has the
/// `module-info` of one of its libraries.
pub fn is_home_of(file: &ClassFile<'_>, main_class: &str) -> Result<bool> {
    let main_class = descriptor::internal_name(main_class);
    let is_its_package = |index| match file.pool.get(index) {
        Ok(Constant::Package(name)) => {
            file.pool.text(name).is_ok_and(|name| name == descriptor::package_of(&main_class))
        }
        _ => false,
    };
    let is_prefix =
        |name: String| main_class.starts_with(&(descriptor::internal_name(&name) + "/"));
    Ok(name(file)?.is_some_and(is_prefix) || (1..file.pool_count).any(is_its_package))
}
