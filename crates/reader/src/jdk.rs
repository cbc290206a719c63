//! The JDK's own classes: `lib/modules` from Java 9 on, `rt.jar` before.

use crate::archive::Archive;
use crate::{Malformed, Result, descriptor, limits};
use rawzip::{FileReader, ReaderAt};
use std::borrow::Cow;
use std::fs::File;
use std::path::Path;

pub(crate) enum Jdk {
    Image(Image),
    Jars(Vec<Archive>),
}

impl Jdk {
    pub(crate) fn find() -> Result<Self> {
        let home = threadcheck_jdk::home()?;
        Self::open(&home).map_err(|why| Malformed::new(format!("{}: {why}", home.display())))
    }

    fn open(home: &Path) -> Result<Self> {
        let image = home.join("lib/modules");
        if image.is_file() {
            return Image::open(&image).map(Self::Image);
        }
        let lib = ["jre/lib", "lib"].map(|lib| home.join(lib));
        let lib = lib.iter().find(|lib| lib.join("rt.jar").is_file());
        let lib = lib.ok_or_else(|| Malformed::new("it has neither lib/modules nor rt.jar"))?;
        let jars = ["rt.jar", "jce.jar", "jsse.jar", "ext/jfxrt.jar"].map(|jar| lib.join(jar));
        let jars = jars.iter().filter(|jar| jar.is_file()).map(|jar| Archive::open(jar));
        jars.collect::<Result<_>>().map(Self::Jars)
    }

    /// The classes of `java.base`, or of Java 8, that are right in these packages.
    pub(crate) fn classes_in(&self, packages: &[&str]) -> Result<Vec<String>> {
        let mut classes = match self {
            Self::Image(image) => image.classes()?,
            Self::Jars(jars) => {
                let names =
                    jars.iter().flat_map(|jar| jar.entries.iter().map(|entry| jar.name(entry)));
                names
                    .filter_map(|name| {
                        Some(String::from_utf8_lossy(name).strip_suffix(".class")?.into())
                    })
                    .collect()
            }
        };
        classes.retain(|class| packages.contains(&descriptor::package_of(class)));
        classes.sort_unstable();
        Ok(classes)
    }

    pub(crate) fn load(&self, class: &str) -> Option<Result<Vec<u8>>> {
        match self {
            Self::Image(image) => image.class(class).transpose(),
            Self::Jars(jars) => jars.iter().find_map(|jar| {
                let entry = jar.find(format!("{class}.class").as_bytes())?;
                Some(jar.contents(entry, limits::CLASS_SIZE))
            }),
        }
    }
}

/// A jimage file: a header, a perfect hash table of locations, their strings, and the contents.
/// `ristretto_jimage` 0.31 cannot look up a package's module, and panics on a compressed image.
pub(crate) struct Image {
    file: FileReader,
    /// All that comes before the contents. It has 1 to 2 MB, and a lookup reads a dozen places in it.
    index: Vec<u8>,
    table_length: u64,
    locations: u64,
    strings: u64,
    contents: u64,
}

/// A location's attributes, by kind.
type Location = [u64; 8];
const MODULE: usize = 1;
const PARENT: usize = 2;
const BASE: usize = 3;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

const HEADER_SIZE: u8 = 28;
const HASH_SEED: u32 = 0x0100_0193;

fn damaged() -> Malformed {
    Malformed::new("its lib/modules is damaged")
}

fn decode(bytes: &[u8]) -> Location {
    let (mut location, mut rest) = (Location::default(), bytes);
    while let [tag @ 8..=255, tail @ ..] = rest
        && let Some((value, tail)) = tail.split_at_checked(usize::from(tag & 7) + 1)
    {
        if let Some(attribute) = location.get_mut(usize::from(tag >> 3)) {
            *attribute = value.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        }
        rest = tail;
    }
    location
}

impl Image {
    fn open(path: &Path) -> Result<Self> {
        let file = FileReader::from(File::open(path)?);
        let mut index = vec![0; HEADER_SIZE.into()];
        file.read_exact_at(&mut index, 0)?;
        let mut image =
            Self { file, index, table_length: 0, locations: 0, strings: 0, contents: 0 };
        image.table_length = image.word(16)?.into();
        if image.word(0)? != 0xCAFE_DADA || image.word(4)? >> 16 != 1 || image.table_length == 0 {
            return Err(Malformed::new("its lib/modules has an unknown format"));
        }
        image.locations = u64::from(HEADER_SIZE) + 8 * image.table_length;
        image.strings = image.locations + u64::from(image.word(20)?);
        image.contents = image.strings + u64::from(image.word(24)?);
        let size =
            usize::try_from(image.contents).ok().filter(|_| image.contents <= limits::CLASS_SIZE);
        image.index.resize(size.ok_or_else(damaged)?, 0);
        image.file.read_exact_at(&mut image.index, 0)?;
        Ok(image)
    }

    /// The index from this offset on.
    fn at(&self, offset: u64) -> Result<&[u8]> {
        usize::try_from(offset).ok().and_then(|start| self.index.get(start..)).ok_or_else(damaged)
    }

    /// An image has the byte order of the machine that it runs on.
    fn word(&self, offset: u64) -> Result<u32> {
        Ok(u32::from_ne_bytes(*self.at(offset)?.first_chunk().ok_or_else(damaged)?))
    }

    fn string(&self, offset: u64) -> Result<Cow<'_, str>> {
        let bytes = self.at(self.strings.saturating_add(offset))?;
        Ok(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()))
    }

    fn location(&self, number: u64) -> Result<Location> {
        let offset = self.word(u64::from(HEADER_SIZE) + 4 * (self.table_length + number))?;
        Ok(decode(self.at(self.locations + u64::from(offset))?))
    }

    /// The only location that can have this name. The caller checks that it does.
    fn locate(&self, name: &str) -> Result<Location> {
        let slot = |seed: u32| {
            let hash =
                name.bytes().fold(seed, |h, byte| h.wrapping_mul(HASH_SEED) ^ u32::from(byte));
            u64::from(hash & 0x7FFF_FFFF) % self.table_length
        };
        let redirect = self.word(u64::from(HEADER_SIZE) + 4 * slot(HASH_SEED))?;
        self.location(if redirect.cast_signed() < 0 {
            u64::from(!redirect)
        } else {
            slot(redirect)
        })
    }

    fn classes(&self) -> Result<Vec<String>> {
        let mut classes = Vec::new();
        for number in 0..self.table_length {
            let location = self.location(number)?;
            let part = |kind: usize| self.string(location[kind]);
            if part(EXTENSION)? == "class" && part(MODULE)? == "java.base" {
                classes.push(format!("{}/{}", part(PARENT)?, part(BASE)?));
            }
        }
        Ok(classes)
    }

    fn read(&self, location: &Location) -> Result<Vec<u8>> {
        let size = usize::try_from(location[SIZE]).ok().filter(|&s| s as u64 <= limits::CLASS_SIZE);
        let Some(size) = size.filter(|_| location[COMPRESSED_SIZE] == 0) else {
            return Err(Malformed::new(
                "this JDK's image is compressed; set JAVA_HOME to a full JDK",
            ));
        };
        let mut bytes = vec![0; size];
        self.file.read_exact_at(&mut bytes, self.contents.saturating_add(location[OFFSET]))?;
        Ok(bytes)
    }

    fn class(&self, class: &str) -> Result<Option<Vec<u8>>> {
        let Some((package, simple_name)) = class.rsplit_once('/') else { return Ok(None) };
        let listing = format!("/packages/{}", package.replace('/', "."));
        let modules = self.locate(&listing)?;
        if !listing.ends_with(&*self.string(modules[BASE])?) || modules[PARENT] != 0 {
            return Ok(None);
        }
        // Each row is a word of flags and the offset of a module's name.
        for row in self.read(&modules)?.as_chunks::<4>().0.iter().skip(1).step_by(2) {
            let module = self.string(u32::from_ne_bytes(*row).into())?;
            let location = self.locate(&format!("/{module}/{class}.class"))?;
            if self.string(location[BASE])? == simple_name
                && self.string(location[PARENT])? == package
            {
                return self.read(&location).map(Some);
            }
        }
        Ok(None)
    }
}
