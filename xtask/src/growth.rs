//! Inputs of any size, for the tests and the benchmark of how time and memory grow.

use anyhow::Result;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Writes its files into a folder, for a given size.
pub type Generator = fn(&Path, usize) -> Result<()>;

pub struct Case {
    pub name: &'static str,
    pub generate: Generator,
    /// A large size within the limits. The benchmark compares it with a tenth of that.
    pub size: usize,
    pub arguments: &'static str,
    pub exit_code: i32,
}

const REWRITE: &str = "instrument in.jar -o out.jar --contracts rules.xml";

pub const INNER_ARCHIVES: Case = Case {
    name: "Inner jars of 1 MB",
    generate: inner_archives,
    size: 3000,
    arguments: REWRITE,
    exit_code: 0,
};
pub const JARS: Case = Case {
    name: "Jars in a folder",
    generate: jars,
    size: 1500,
    arguments: "instrument in -o out --contracts rules.xml",
    exit_code: 0,
};
pub const PATTERNS: Case = Case {
    name: "Classes, each with a pattern",
    generate: patterns,
    size: 20_000,
    arguments: REWRITE,
    exit_code: 0,
};
pub const SITES: Case = Case {
    name: "Sites as SARIF",
    generate: sites,
    size: 50_000,
    arguments: "report run.log -o out.sarif",
    exit_code: 1,
};
pub const PACKAGE_RULES: Case = Case {
    name: "Packages, each with a rule of `deps`",
    generate: package_rules,
    size: 10_000,
    arguments: "deps in.jar",
    exit_code: 0,
};

pub const CALL_CHAINS: Case = Case {
    name: "Calls in each of two chains, for `verify`",
    generate: call_chains,
    size: 10_000,
    arguments: "verify classes --no-cache",
    exit_code: 1,
};

pub const CASES: [Case; 6] = [INNER_ARCHIVES, JARS, PATTERNS, SITES, PACKAGE_RULES, CALL_CHAINS];

/// A class with one method, `static void m() {}`, and no other member (JVMS 4.1).
pub fn class(name: &str, superclass: &str) -> Vec<u8> {
    let text =
        |text: &str| [&[1], &(text.len() as u64).to_be_bytes()[6..], text.as_bytes()].concat();
    let pool = [
        text(name),
        vec![7, 0, 1],
        text(superclass),
        vec![7, 0, 3],
        text("m"),
        text("()V"),
        text("Code"),
    ];
    let method: &[u8] =
        &[0, 8, 0, 5, 0, 6, 0, 1, 0, 7, 0, 0, 0, 13, 0, 0, 0, 0, 0, 0, 0, 1, 0xB1, 0, 0, 0, 0];
    let header: &[u8] = &[0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 52, 0, 8];
    [header, &pool.concat(), &[0, 0x21, 0, 2, 0, 4, 0, 0, 0, 0, 0, 1], method, &[0, 0]].concat()
}

pub fn jar(
    method: CompressionMethod,
    entries: impl IntoIterator<Item = (String, Vec<u8>)>,
) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn entry(name: &str, superclass: &str) -> (String, Vec<u8>) {
    (format!("{name}.class"), class(name, superclass))
}

fn write_rules(folder: &Path, patterns: impl IntoIterator<Item = String>) -> Result<()> {
    let rule = |pattern| {
        format!(
            "<class name='{pattern}'><predicate type='threadcheck.predicates.NotEventThread'/></class>"
        )
    };
    let rules: String = patterns.into_iter().map(rule).collect();
    Ok(fs::write(folder.join("rules.xml"), format!("<threadcheck>{rules}</threadcheck>"))?)
}

fn inner_archives(folder: &Path, size: usize) -> Result<()> {
    let contents = [entry("A", "java/lang/Object"), ("filler".into(), vec![0; 1_000_000])];
    let inner = jar(CompressionMethod::Stored, contents)?;
    let mut once = zip::ZipArchive::new(Cursor::new(jar(
        CompressionMethod::Deflated,
        [("a".into(), inner)],
    )?))?;
    let mut outer = ZipWriter::new(fs::File::create(folder.join("in.jar"))?);
    for number in 0..size {
        outer.raw_copy_file_rename(once.by_index_raw(0)?, format!("lib/{number}.jar"))?;
    }
    outer.finish()?;
    write_rules(folder, ["A".into()])
}

fn jars(folder: &Path, size: usize) -> Result<()> {
    fs::create_dir_all(folder.join("in"))?;
    for number in 0..size {
        let bytes =
            jar(CompressionMethod::Stored, [entry(&format!("C{number}"), "java/lang/Object")])?;
        fs::write(folder.join(format!("in/{number}.jar")), bytes)?;
    }
    write_rules(folder, ["*".into()])
}

fn patterns(folder: &Path, size: usize) -> Result<()> {
    let classes = (0..size).map(|n| entry(&format!("p{}/C{n}", n / 20), "java/lang/Object"));
    fs::write(folder.join("in.jar"), jar(CompressionMethod::Stored, classes)?)?;
    write_rules(folder, (0..size).map(|n| format!("*.C{n}")))
}

fn sites(folder: &Path, size: usize) -> Result<()> {
    let mut log = std::io::BufWriter::new(fs::File::create(folder.join("run.log"))?);
    for number in 0..size {
        let caller = format!("app.Caller{number}.call(Caller{number}.java:9)");
        let below =
            (0..30).map(|depth| format!("app.Layer{depth}.handle(Layer{depth}.java:{depth})"));
        let record = serde_json::json!({
            "type": "violation", "class": format!("app.Site{number}"), "method": "work",
            "descriptor": "()V", "source": format!("Site{number}.java"), "line": 7,
            "contract": "@OnlyEventThread", "kind": "entry", "thread": "main", "caller": caller,
            "stack": Vec::from_iter([caller.clone()].into_iter().chain(below)),
        });
        writeln!(log, "{{\"version\":1,{}", &record.to_string()[1..])?;
    }
    Ok(log.flush()?)
}

/// Each chain of private methods ends at a guarded field. Only the first begins with the lock.
fn call_chains(folder: &Path, size: usize) -> Result<()> {
    let mut source = String::from("@interface GuardedBy { String value(); }\n");
    for (class, modifier) in [("Locked", "synchronized"), ("Unlocked", "")] {
        let links: String =
            (0..size).map(|n| format!("private void m{n}() {{ m{}(); }}\n", n + 1)).collect();
        source += &format!(
            "class {class} {{ @GuardedBy(\"this\") int count; {modifier} void start() {{ m0(); }}\n\
             {links}private void m{size}() {{ count = 1; }} }}\n"
        );
    }
    fs::write(folder.join("Chains.java"), source)?;
    let mut javac = crate::tools::Jdk::own()?.tool("javac");
    crate::output(javac.current_dir(folder).args(["-d", "classes", "Chains.java"])).map(drop)
}

fn package_rules(folder: &Path, size: usize) -> Result<()> {
    let classes = (0..size).map(|n| entry(&format!("app/p{n}/C"), &format!("app/p{}/Base", n + 1)));
    fs::write(folder.join("in.jar"), jar(CompressionMethod::Stored, classes)?)?;
    let rule = |n: usize| {
        format!("[[deps.check]]\npackage = 'app.p{n}.*'\nmay-depend-on = ['app.p{}.*']\n", n + 1)
    };
    let rules: String = (0..size).map(rule).collect();
    Ok(fs::write(
        folder.join("threadcheck.toml"),
        format!("[deps]\nforbid-cycles = true\n{rules}"),
    )?)
}
