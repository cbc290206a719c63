//! The jar for `-javaagent`, with what it needs to start this binary.

use crate::server::wire;
use std::io::{self, Cursor, Write};
use threadcheck_reader::descriptor::binary_name;
use threadcheck_runtime::{AGENT_JAR, VERSION};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The longest line of a manifest, in bytes.
const LINE_LENGTH: usize = 72;

/// The agent's `Setup` reads all but the name.
#[derive(Default)]
pub struct Agent {
    /// The name of the jar's file, by which its manifest puts it on the boot class path.
    pub file_name: String,
    /// For `threadcheck run`, its log and the folder in which it was started.
    pub log: String,
    pub folder: String,
    /// Whether own code may be named by patterns.
    pub has_patterns: bool,
    /// The program and arguments that start the class server.
    pub server: Vec<String>,
    /// The archives that are own code wherever they lie.
    pub own_files: Vec<String>,
    /// For `threadcheck explore`, the file of [`crate::JdkPatch::sites`].
    pub patched_sites: String,
}

impl Agent {
    pub fn jar(&self) -> io::Result<Vec<u8>> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(zip::DateTime::DEFAULT);
        let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
        jar.start_file(MANIFEST, options)?;
        jar.write_all(self.manifest().as_bytes())?;

        jar.start_file("threadcheck/agent/setup", options)?;
        wire::write_bytes(&mut jar, self.log.as_bytes())?;
        wire::write_bytes(&mut jar, self.folder.as_bytes())?;
        jar.write_all(&[self.has_patterns.into()])?;
        wire::write_texts(&mut jar, &self.server)?;

        let mut classes = ZipArchive::new(Cursor::new(AGENT_JAR))?;
        // The agent loads all these before any hook can need one.
        let hooks = classes
            .file_names()
            .flatten()
            .filter(|name| name.starts_with(threadcheck_events::PACKAGE));
        let hooks = hooks.filter_map(|name| name.strip_suffix(".class").map(binary_name));
        wire::write_texts(&mut jar, &Vec::from_iter(hooks))?;
        wire::write_texts(&mut jar, &self.own_files)?;
        wire::write_bytes(&mut jar, self.patched_sites.as_bytes())?;
        let packages = threadcheck_events::patched_packages().into_iter().map(String::from);
        wire::write_texts(&mut jar, &Vec::from_iter(packages))?;

        for index in 0..classes.len() {
            let entry = classes.by_index_raw(index)?;
            if entry.name_raw() != MANIFEST.as_bytes() {
                jar.raw_copy_file(entry)?;
            }
        }
        Ok(jar.finish()?.into_inner())
    }

    fn manifest(&self) -> String {
        // The value is the path of a URI.
        let escape = |byte: u8| match byte {
            b'-' | b'.' | b'_' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let mut rest =
            format!("Boot-Class-Path: {}", String::from_iter(self.file_name.bytes().map(escape)));
        let mut lines = Vec::new();
        while rest.len() > LINE_LENGTH {
            let next = format!(" {}", rest.split_off(LINE_LENGTH));
            lines.push(std::mem::replace(&mut rest, next));
        }
        lines.push(rest);
        format!(
            "Manifest-Version: 1.0\r\nImplementation-Version: {VERSION}\r\nPremain-Class: threadcheck.agent.Agent\r\n\
             Can-Retransform-Classes: true\r\n{}\r\n\r\n",
            lines.join("\r\n")
        )
    }
}
