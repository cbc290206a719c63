//! The files that a JVM of `explore` starts with: the agent, the JDK's patch, and the class path.

use crate::loading::absolute;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use threadcheck_engine::{Agent, JdkPatch};
use threadcheck_explore::Launch;
use threadcheck_reader::{Diagnostic, Program};
use threadcheck_scratch::TemporaryFile;

const AGENT: &str = "threadcheck-scheduler.jar";
/// The cache keeps the patches of so many pairs of a JDK and a release of threadcheck.
const MOST_PATCHES: usize = 8;
/// The minor version of a class that uses preview features (JVMS 4.1).
const PREVIEW: [u8; 2] = [0xFF, 0xFF];

fn unwritable(why: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot use the temporary folder: {why}"))
}

/// `server` starts the class server, and `folder` is an empty one that lasts as long as the JVMs.
pub(crate) fn prepare(
    program: &Program<'_>,
    server: Vec<String>,
    arguments: Vec<OsString>,
    folder: &Path,
) -> Result<Launch, Diagnostic> {
    let patch = patch(folder)?;
    // A signal would otherwise remove the folder while it is being filled.
    let _delayed = threadcheck_scratch::delay_signals();
    let inputs = program.inputs.iter().map(|input| absolute(&input.path));
    let agent = Agent {
        file_name: AGENT.into(),
        server,
        own_files: inputs.collect::<Result<_, _>>()?,
        patched_sites: absolute(&patch.with_extension("sites"))?,
        has_patterns: true,
        ..Agent::default()
    };
    fs::write(folder.join(AGENT), agent.jar().map_err(unwritable)?).map_err(unwritable)?;

    let misplaced = folder.join("classes");
    let mut has_previews = false;
    for (header, container, item) in program.input_classes() {
        let Ok(class) = container.load(item) else { continue };
        has_previews |= class.bytes.get(4..6) == Some(&PREVIEW);
        // A JVM would not find a lone class file, or one in a folder or an archive of another layout.
        let file = format!("{}.class", program.name(header.name));
        let name = container.name(item);
        let is_chosen = program
            .input_item(header.name)
            .is_some_and(|(chosen, at)| std::ptr::eq(chosen, container) && at == item);
        if name != file
            && !name.starts_with("META-INF/")
            && is_chosen
            && !file.split('/').any(|part| matches!(part, "" | ".."))
        {
            let copy = misplaced.join(file);
            copy.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&copy, &class.bytes))
                .map_err(unwritable)?;
        }
    }
    let entries = program
        .paths()
        .filter(|path| path.extension().is_none_or(|end| end != "class") || path.is_dir());
    let class_path = std::env::join_paths(entries.chain(misplaced.is_dir().then_some(&*misplaced)))
        .map_err(|why| {
            Diagnostic::error(format!("a JVM cannot be given this class path: {why}"))
        })?;
    Ok(Launch { agent: folder.join(AGENT), patch, class_path, has_previews, arguments })
}

/// The jar, beside which its sites lie. It is kept in the user's cache folder, or else made in `fallback` each time.
fn patch(fallback: &Path) -> Result<PathBuf, Diagnostic> {
    let name = format!("jdk-{:016x}.jar", identity());
    let cached = dirs::cache_dir().map(|cache| cache.join("threadcheck").join(&name));
    let is_whole = |jar: &PathBuf| jar.is_file() && jar.with_extension("sites").is_file();
    if let Some(jar) = cached.clone().filter(is_whole) {
        return Ok(jar);
    }
    let patch = JdkPatch::make()?;
    if let Some(jar) = cached.filter(|jar| store(&patch, jar).is_ok()) {
        _ = jar.parent().map(remove_oldest);
        return Ok(jar);
    }
    store(&patch, &fallback.join(&name)).map_err(unwritable)?;
    Ok(fallback.join(name))
}

/// Changes with the JDK and with this program.
fn identity() -> u64 {
    let home = threadcheck_jdk::home().unwrap_or_default();
    let of_jdk =
        ["lib/modules", "jre/lib/rt.jar", "lib/rt.jar", "release"].map(|file| home.join(file));
    let mut hasher = DefaultHasher::new();
    for file in of_jdk.into_iter().chain(std::env::current_exe()) {
        let state = file.metadata().ok().map(|state| (state.len(), state.modified().ok()));
        (file.canonicalize().ok(), state).hash(&mut hasher);
    }
    hasher.finish()
}

/// Another run may do the same at once, so each file appears whole.
fn store(patch: &JdkPatch, jar: &Path) -> io::Result<()> {
    let folder = jar.parent().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    for (target, bytes) in [(&*jar.with_extension("sites"), &patch.sites), (jar, &patch.jar)] {
        let (mut file, draft) = TemporaryFile::create(&tempfile::Builder::new(), folder, |path| {
            fs::File::create_new(path)
        })?;
        file.write_all(bytes)?;
        file.sync_all()?;
        draft.rename(target)?;
    }
    Ok(())
}

fn remove_oldest(folder: &Path) -> io::Result<()> {
    let is_patch = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("jdk-") && name.ends_with(".jar")
    };
    let mut jars =
        Vec::from_iter(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).filter(is_patch));
    jars.sort_by_cached_key(|jar| {
        jar.metadata().and_then(|state| state.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
    });
    for jar in jars.iter().rev().skip(MOST_PATCHES) {
        fs::remove_file(jar)?;
        fs::remove_file(jar.with_extension("sites"))?;
    }
    Ok(())
}
