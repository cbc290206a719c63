//! The rewriter beside the least that any tool would have to do, and beside itself.

use super::Bench;
use super::measure::{Cost, in_turns};
use anyhow::{Result, anyhow, bail};
use libdeflater::{CompressionLvl, Compressor};
use rayon::prelude::*;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use threadcheck_reader::archive::Archive;
use xtask::{files, output, unzip};

const ROUNDS: usize = 21;

/// The least that a rewrite of a jar takes. It inflates each class once, and deflates those that differ
/// in `rewritten` again, with threadcheck's library, level and number of threads. It writes nothing.
fn repack(jar: &Path, rewritten: &Path) -> Result<()> {
    let open = |path| Archive::open(path).map_err(|why| anyhow!("{why}"));
    let (jar, rewritten) = (open(jar)?, open(rewritten)?);
    let pairs = jar.entries.par_iter().zip(&rewritten.entries);
    pairs.filter(|(old, _)| jar.name(old).ends_with(b".class")).try_for_each_init(
        || Compressor::new(CompressionLvl::new(1).unwrap_or_default()),
        |deflater, (old, new)| {
            let class = jar.contents(old, u64::MAX).map_err(|why| anyhow!("{why}"))?;
            if old.crc != new.crc {
                let mut packed = vec![0; deflater.deflate_compress_bound(class.len())];
                black_box((
                    libdeflater::crc32(&class),
                    deflater.deflate_compress(&class, &mut packed)?,
                ));
            }
            Ok(())
        },
    )
}

/// The baselines, each a process of its own. All but `repack` use one thread, and the `zip` crate.
pub(crate) fn run(job: &str, paths: &[PathBuf]) -> Result<()> {
    if let ("repack", [jar, rewritten]) = (job, paths) {
        return repack(jar, rewritten);
    }
    if let ("twice", [program, arguments @ ..]) = (job, paths) {
        let mut first = Command::new(program).args(arguments).spawn()?;
        output(Command::new(program).args(arguments))?;
        return Ok(first.wait().map(drop)?);
    }
    let mut buffer = Vec::new();
    for path in paths {
        match job {
            "inflate" => {
                let mut zip = zip::ZipArchive::new(std::io::BufReader::new(File::open(path)?))?;
                for index in 0..zip.len() {
                    buffer.clear();
                    zip.by_index(index)?.read_to_end(&mut buffer)?;
                }
            }
            "list" => _ = zip::ZipArchive::new(std::io::BufReader::new(File::open(path)?))?,
            "read" => files(path, "").iter().try_for_each(|file| fs::read(file).map(drop))?,
            other => bail!("there is no baseline {other}"),
        }
    }
    Ok(())
}

pub(super) fn compare(what: &str, ours: Cost, other: &str, theirs: Cost) {
    let [a, b] = [ours, theirs]
        .map(|cost| format!("{:.1} ms, {:.1} MB", 1e3 * cost.seconds, cost.megabytes));
    println!("{what}: {a}; {other}: {b}; ratio of times {:.2}", ours.seconds / theirs.seconds);
}

impl Bench {
    fn floor(&self, job: &str, paths: &[impl AsRef<Path>]) -> Command {
        let mut command = Command::new(&self.xtask);
        command
            .current_dir(&self.folder)
            .args(["floor", job])
            .args(paths.iter().map(AsRef::as_ref));
        command
    }

    pub(super) fn one_package(&self, jar: &Path, package: &str, rounds: usize) -> Result<()> {
        let ours = |options| self.instrument(jar, &format!("{package}.**"), options);
        let asm = self.asm(jar, &format!("{}/", package.replace('.', "/")), 1)?;
        let [all, one, inflate, asm] = in_turns(
            [&ours(&[])?, &ours(&["--jobs=1"])?, &self.floor("inflate", &[jar]), &asm],
            rounds,
            || self.clean(),
        )?;
        output(&mut ours(&[])?)?;
        self.compare_outputs("out-asm.jar", super::peers::MAY_DIFFER)?;
        compare("ASM", asm, "threadcheck", all);
        compare("threadcheck on one thread", one, "only inflating", inflate);
        Ok(())
    }

    pub(super) fn beside_the_floor(&self, jar: &Path, rounds: usize) -> Result<()> {
        output(&mut self.command(jar, "**", &["-o", "changed.jar"])?)?;
        let floor = self.floor("repack", &[jar, "changed.jar".as_ref()]);
        let [ours, floor] =
            in_turns([&self.instrument(jar, "**", &[])?, &floor], rounds, || self.clean())?;
        compare("threadcheck", ours, "only inflating and deflating", floor);
        Ok(())
    }

    pub(super) fn two_threads(&self, jar: &Path, rounds: usize) -> Result<()> {
        let [one, two] = ["--jobs=1", "--jobs=2"].map(|jobs| self.instrument(jar, "**", &[jobs]));
        let (one, mut both) = (one?, self.floor("twice", &["--"]));
        both.arg(one.get_program()).args(one.get_args());
        let [one, two, both] = in_turns([&one, &two?, &both], rounds, || self.clean())?;
        compare("One thread", one, "two", two);
        println!(
            "Two separate processes do {:.2} times the work of one on this machine",
            2.0 * one.seconds / both.seconds
        );
        Ok(())
    }

    /// `large` gives 5,000 classes, of which those in `package` get checks.
    pub(super) fn rerun(&self, large: &Path, package: &str) -> Result<()> {
        let classes = unzip(large)?.into_iter().filter(|(name, _)| name.ends_with(".class"));
        let (mut chosen, others): (Vec<_>, Vec<_>) =
            classes.partition(|(name, _)| name.starts_with(&package.replace('.', "/")));
        chosen.extend(others);
        for (name, bytes) in &chosen[..5000] {
            let file = self.folder.join("classes").join(name);
            fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(file, bytes))?;
        }
        let rerun = |options| self.command("classes".as_ref(), &format!("{package}.**"), options);
        print!(
            "{}",
            String::from_utf8_lossy(&output(&mut rerun(&[])?)?.stderr)
                .lines()
                .last()
                .map_or(String::new(), |line| format!("({line})\n"))
        );
        let [all, one, read] = in_turns(
            [&rerun(&[])?, &rerun(&["--jobs=1"])?, &self.floor("read", &["classes"])],
            ROUNDS,
            || {},
        )?;
        compare("A rerun", all, "only reading", read);
        compare("A rerun on one thread", one, "only reading", read);
        Ok(())
    }

    /// The one class that is needed is in the last jar, so every jar has to be searched.
    pub(super) fn long_class_path(&self, guava: &[PathBuf], fillers: &[PathBuf]) -> Result<()> {
        fs::create_dir_all(self.folder.join("lib"))?;
        let mut jars = Vec::new();
        for (number, jar) in fillers.iter().cycle().take(199).chain(&guava[1..]).enumerate() {
            jars.push(self.folder.join(format!("lib/{number:03}.jar")));
            fs::hard_link(jar, &jars[number])?;
        }
        let with = |path: &Path| {
            self.instrument(
                &guava[0],
                "com.google.common.eventbus.**",
                &["--jobs=1", "--classpath", &path.to_string_lossy()],
            )
        };
        let [long, short, list] = in_turns(
            [&with("lib/*".as_ref())?, &with(&guava[1])?, &self.floor("list", &jars)],
            ROUNDS,
            || self.clean(),
        )?;
        let extra = Cost {
            seconds: long.seconds - short.seconds,
            megabytes: long.megabytes - short.megabytes,
        };
        compare("What 199 more jars add", extra, "only listing them", list);
        Ok(())
    }

    /// Against the same entries deflated by the JDK's zlib at its default level.
    pub(super) fn size(&self, jar: &Path) -> Result<()> {
        output(&mut self.instrument(jar, "**", &[])?)?;
        output(&mut self.asm("out.jar".as_ref(), "no class", 1)?)?;
        let deflated = |jar: &str| -> Result<u64> {
            let mut zip = zip::ZipArchive::new(File::open(self.folder.join(jar))?)?;
            (0..zip.len()).map(|index| Ok(zip.by_index_raw(index)?.compressed_size())).sum()
        };
        let (ours, zlib) = (deflated("out.jar")?, deflated("out-asm.jar")?);
        let size = self.folder.join("out.jar").metadata()?.len();
        let with_zlib = size - ours + zlib;
        println!(
            "The jar: {size} bytes; with zlib: {with_zlib}; {:+.2}%",
            100.0 * (size as f64 / with_zlib as f64 - 1.0)
        );
        Ok(())
    }

    /// Ten copies of a jar's classes under other names, so that only the amount differs.
    pub(super) fn scaling(&self, guava: &Path) -> Result<()> {
        let classes = unzip(guava)?;
        for copies in [1, 10] {
            let mut zip =
                zip::ZipWriter::new(File::create(self.folder.join(format!("times-{copies}.jar")))?);
            for (copy, (name, bytes)) in (b'0'..)
                .take(copies)
                .flat_map(|copy| classes.iter().map(move |class| (copy, class)))
            {
                let (mut name, mut bytes) = (name.clone().into_bytes(), bytes.clone());
                if name.starts_with(b"com/google/common") && name.ends_with(b".class") {
                    for text in [&mut name, &mut bytes] {
                        let places: Vec<_> = text
                            .windows(13)
                            .enumerate()
                            .filter(|(_, w)| w == b"google/common")
                            .map(|(at, _)| at)
                            .collect();
                        places.into_iter().for_each(|at| text[at + 12] = copy);
                    }
                    zip.start_file(
                        String::from_utf8(name)?,
                        zip::write::SimpleFileOptions::default(),
                    )?;
                    std::io::Write::write_all(&mut zip, &bytes)?;
                }
            }
            zip.finish()?;
        }
        let [one, ten] =
            ["times-1.jar", "times-10.jar"].map(|jar| self.instrument(jar.as_ref(), "**", &[]));
        let [one, ten] = in_turns([&one?, &ten?], 7, || self.clean())?;
        compare("Ten times the input", ten, "once", one);
        Ok(())
    }
}
