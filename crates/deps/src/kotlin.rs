//! The classes that a class of Kotlin's names only as text.

use crate::edges::{Place, Sink, Walk};
use threadcheck_reader::Result;
use threadcheck_reader::annotation::{self, Value};

/// What a source map names for code that has no lines.
const NO_CLASS: &str = "kotlin/jvm/internal/FakeKt";

impl<S: Sink> Walk<'_, '_, S> {
    /// Tells only of classes that nothing else has named.
    pub(crate) fn kotlin(&mut self) -> Result<()> {
        let file = self.file;
        let mut tell = |class: &str, way: &str| {
            if class != NO_CLASS && !self.sink.knows(class) {
                self.sink.edge(class, Place::default(), &way);
            }
        };
        // In the source map (JSR 45), each line `+ 2 Maths.kt` is followed by the class of the inlined code.
        let map =
            file.attribute("SourceDebugExtension").map(|own| String::from_utf8_lossy(own.data));
        if let Some(map) = map.filter(|map| map.contains("\n*S Kotlin\n")) {
            for (_, class) in
                map.lines().zip(map.lines().skip(1)).filter(|(line, _)| line.starts_with("+ "))
            {
                tell(class, "by an inlined function");
            }
        }
        let Some(attribute) = file.attribute("RuntimeVisibleAnnotations") else { return Ok(()) };
        annotation::visit_attribute(attribute, &mut |encoded| {
            if encoded.class(&file.pool)? != "kotlin/Metadata" {
                return Ok(());
            }
            let annotation = encoded.decode(&file.pool)?;
            // These are the strings of the declarations as Kotlin sees them.
            let strings = annotation.get("d2");
            for text in strings.into_iter().flat_map(Value::items).filter_map(Value::as_str) {
                if let Some(class) = text.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'))
                {
                    tell(class, "in a Kotlin declaration, such as by a value class");
                }
            }
            Ok(())
        })
    }
}
