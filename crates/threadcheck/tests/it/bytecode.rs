//! What the rewriter does to class files, judged by the JVM's verifier and by `javap`.

use crate::project::{Project, jars};
use threadcheck_reader::class::ClassFile;
use threadcheck_synthesizer::{Constants, Edits, Insertion, relocate};
use xtask::jars::GUAVA;

/// Relocating with nothing to insert is the identity, so the decoders lose nothing.
fn assert_lossless(name: &str, bytes: &[u8]) {
    let file = ClassFile::parse(bytes).unwrap();
    for method in &file.methods {
        if let Some(code) = file.code(method).unwrap() {
            let data = relocate(&file, method, &code, &Edits::default(), &Constants::new(&file));
            assert!(data.unwrap() == code.attribute.data, "{name}");
        }
    }
}

/// A prologue alone moves the code without decoding it. An empty insertion has it decoded.
fn assert_shift_equals_relocation(name: &str, bytes: &[u8]) {
    let file = ClassFile::parse(bytes).unwrap();
    for (index, method) in file.methods.iter().enumerate() {
        let Some(code) = file.code(method).unwrap() else { continue };
        let mut edits = Edits { prologue: vec![0; 1 + index % 70], ..Edits::default() };
        let shifted = relocate(&file, method, &code, &edits, &Constants::new(&file)).ok();
        edits.at.insert(0, Insertion::default());
        let relocated = relocate(&file, method, &code, &edits, &Constants::new(&file)).ok();
        assert!(shifted == relocated, "{name}");
    }
}

#[test]
fn every_class_of_the_jdk_is_written_back_unchanged() {
    let project = Project::on(25);
    let mut jimage = project.jdk.tool("jimage");
    project
        .run(
            jimage
                .args(["extract", "--include", "regex:.*class", "--dir", "jdk"])
                .arg(project.jdk.0.join("lib/modules")),
        )
        .ok();
    let before = project.tree("jdk");
    assert!(before.len() > 20_000);
    before.iter().for_each(|(file, bytes)| assert_lossless(&file.to_string_lossy(), bytes));
    project.threadcheck("instrument jdk -o out").ok().says("0 checks in 0 of");
    let mut after = project.tree("out");
    after.retain(|file, _| before.contains_key(file));
    assert!(after == before);
}

#[test]
fn guava_is_unchanged_without_a_contract() {
    let mut project = Project::new();
    project.libraries.extend(jars(&GUAVA[1..]));
    let guava = project.write("guava.jar", std::fs::read(&jars(&GUAVA)[0]).unwrap());
    for (name, bytes) in
        xtask::unzip(&guava).unwrap().iter().filter(|(name, _)| name.ends_with(".class"))
    {
        assert_lossless(name, bytes);
        assert_shift_equals_relocation(name, bytes);
    }
    project.write("plain.toml", "library-annotations = false");
    project.threadcheck_with_libraries("instrument guava.jar -o same.jar --config plain.toml").ok();
    assert!(project.read("same.jar") == project.read("guava.jar"));
}

#[test]
fn debug_tables_and_type_annotations_follow_their_instructions() {
    let project = Project::new().with_support();
    let source = "import java.lang.annotation.*;
        public class Tables {
            @Target(ElementType.TYPE_USE) @interface Marked {}
            @support.Spy static Object run(Object given) {
                java.util.List<@Marked String> local = null;
                try { return (@Marked String) given; } catch (@Marked RuntimeException e) { return new @Marked Object(); }
            }
        }";
    project.javac("classes", &[("Tables", source)]);
    project.threadcheck_with_libraries("instrument classes -o checked").ok();
    let tables = |folder: &str| {
        let listing = project.tool("javap", &format!("-v -p {folder}/Tables.class")).ok().stdout;
        let method = listing
            .split("\n\n")
            .find(|method| method.contains(" run(java.lang.Object)"))
            .unwrap()
            .to_owned();
        method.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (before, after) = (tables("classes"), tables("checked"));
    let number = |text: &str, key: &str| -> usize {
        let rest = text.split_once(key).unwrap_or_else(|| panic!("no {key} in {text}")).1;
        rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
    };
    let shift = number(&after, "line 6: ") - number(&before, "line 6: ");
    assert!(shift > 0);
    for key in ["CAST, offset=", "NEW, offset=", "LOCAL_VARIABLE, {start_pc="] {
        assert_eq!(number(&after, key), number(&before, key) + shift, "{key}");
    }
    assert_eq!(number(&after, "line 5: "), 0);
    assert!(after.contains(&format!(" 0 {} 0 given ", 16 + shift)), "{after}");
    assert!(after.contains(&format!(" {} 14 1 local Ljava/util/List<", 2 + shift)), "{after}");
}

#[test]
fn bogus_offsets_unknown_attributes_and_newer_versions_are_kept() {
    let project = Project::new().with_support();
    project.generate(
        r#"class Raw extends Attribute {
            final byte[] data;
            Raw(String name, byte... data) { super(name); this.data = data; }
            @Override public boolean isCodeAttribute() { return !type.equals("OnClass"); }
            @Override protected ByteVector write(ClassWriter w, byte[] c, int l, int s, int m) { return new ByteVector().putByteArray(data, 0, data.length); }
        }
        for (int version : new int[] {V17, 99}) {
            Assembly made = new Assembly(version, "Odd" + version);
            byte type = (byte) made.writer.newUTF8("Ljava/lang/Deprecated;");
            made.writer.visitAttribute(new Raw("OnClass", "class data".getBytes()));
            made.method(ACC_STATIC, "main([Ljava/lang/String;)V", "support/Never", code -> {
                code.visitAttribute(new Raw("InCode", "code data".getBytes()));
                // A cast far past the end, and a local variable whose range is too long.
                code.visitAttribute(new Raw("RuntimeInvisibleTypeAnnotations",
                    new byte[] {0, 2, 0x47, -1, -1, 0, 0, 0, type, 0, 0, 0x40, 0, 1, 0, 0, -1, -1, 0, 0, 0, 0, type, 0, 0}));
                code.visitInsn(RETURN);
            }).save();
        }"#,
    );
    project
        .threadcheck_with_libraries("instrument classes")
        .ok()
        .says("2 checks in 2 of 2 classes");
    project.java("classes", "Odd61").ok().says("broke @Never");
    let newest = project.read("classes/Odd99.class");
    assert_eq!(newest[6..8], [0, 99]);
    project
        .tool("javap", "-v classes/Odd61.class")
        .says("OnClass: length = 0xA")
        .says("InCode: length = 0x9")
        .says("CAST, offset=65535");
}

#[test]
fn a_full_method_or_pool_is_an_error_that_says_how_to_exclude_it() {
    let project = Project::new().with_support();
    project.generate(
        r#"new Assembly(V1_8, "Long")
            .method(ACC_STATIC, "huge()V", "support/Never", code -> { Assembly.nops(code, 65532); code.visitInsn(RETURN); })
            .method(ACC_STATIC, "main([Ljava/lang/String;)V", "support/Never", code -> code.visitInsn(RETURN)).save();
        Assembly full = new Assembly(V1_8, "Full").method(ACC_STATIC, "run()V", "support/Never", code -> code.visitInsn(RETURN));
        for (int i = 0; full.writer.newUTF8("filler " + i) < 65520; i++) {}
        full.save();"#,
    );
    let before = project.tree("classes");
    insta::assert_snapshot!(
        project.threadcheck_with_libraries("instrument classes").exits(2).stderr
    );
    assert!(project.tree("classes") == before);
    project
        .threadcheck_with_libraries("instrument classes --exclude Full --exclude Long#huge")
        .ok();
    project.java("classes", "Long").ok().says("broke @Never");
}
