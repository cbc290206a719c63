//! Kotlin numbers the lines of inlined code past the end of the file. Its source map (JSR 45) leads
//! from those to the line of the call, in the class's own file.

use std::ops::Range;

const STRATUM: &str = "\n*S KotlinDebug\n";

/// Each range of lines in the class, with its line in the source, in order.
#[derive(Default)]
pub(crate) struct SourceMap(Vec<(Range<u32>, u16)>);

impl SourceMap {
    /// Takes the data of `SourceDebugExtension`.
    pub(crate) fn parse(data: &[u8]) -> Self {
        let start = memchr::memmem::find(data, STRATUM.as_bytes()).unwrap_or(data.len());
        let text = String::from_utf8_lossy(&data[start..]);
        let section = text.split_once("*L\n");
        let rows = section.into_iter().flat_map(|(_, rows)| rows.lines());
        let mut rows: Vec<_> =
            rows.take_while(|row| !row.starts_with('*')).filter_map(row).collect();
        rows.sort_by_key(|(lines, _)| lines.start);
        Self(rows)
    }

    pub(crate) fn line(&self, in_class: u16) -> u16 {
        let line = u32::from(in_class);
        let before = &self.0[..self.0.partition_point(|(lines, _)| lines.start <= line)];
        before.last().filter(|(lines, _)| lines.contains(&line)).map_or(in_class, |found| found.1)
    }
}

/// Such as `4#1:7,2`: lines 7 and 8 stand for line 4 of file 1.
fn row(text: &str) -> Option<(Range<u32>, u16)> {
    let (source, in_class) = text.split_once(':')?;
    let (first, count) = in_class.split_once(',').unwrap_or((in_class, "1"));
    let first: u32 = first.parse().ok()?;
    let line = source.split(['#', ',']).next()?.parse().ok()?;
    Some((first..first.checked_add(count.parse().ok()?)?, line))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_inlined_lines_change() {
        let text = "SMAP\nM.kt\nKotlin\n*S Kotlin\n*F\n+ 1 M.kt\nM\n*L\n1#1,6:1\n4#2,2:7\n\
            *S KotlinDebug\n*F\n+ 1 M.kt\nM\n*L\n4#1:7,2\n2#1:9\n*E\n";
        let map = super::SourceMap::parse(text.as_bytes());
        assert_eq!([1, 6, 7, 8, 9, 10].map(|line| map.line(line)), [1, 6, 4, 4, 2, 10]);
    }
}
