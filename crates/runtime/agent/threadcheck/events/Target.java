package threadcheck.events;

import threadcheck.vm.Memory;

/** The class and the field that a site uses, as this JVM has laid them out. */
final class Target {
    /** The shadow of the declaring class. If that was not found, it refers to nothing, and nothing is checked. */
    final Shadow type;
    final Layout layout;
    /** Of the field itself. */
    final int offset;
    /** Of the field's words in its object, if that has them. */
    final int writeOffset;
    final int readOffset;
    /** Null unless the field is static. */
    final Variable variable;

    Target(Site site, Class<?> declaring) {
        type = declaring == null ? new Shadow(null, 0) : WeakTable.of(declaring);
        layout = Layout.of(declaring == null ? Object.class : declaring);
        int found = declaring == null || site.member.isEmpty() ? Memory.ABSENT : Memory.offset(declaring, site.member);
        // Without its offset, a field can still be told from the others by its name.
        offset = found != Memory.ABSENT ? found : site.member.hashCode() | Integer.MIN_VALUE;
        boolean hasWords = site.count > 0 && site.position < layout.writeOffsets.length;
        writeOffset = hasWords ? layout.writeOffsets[site.position] : Memory.ABSENT;
        readOffset = hasWords ? layout.readOffsets[site.position] : Memory.ABSENT;
        variable = site.isStatic ? type.variable(offset) : null;
    }

    /** The shadow of an object that has the field. */
    Shadow shadowOf(Object object) {
        return layout.shadowOffset == Memory.ABSENT ? Shadow.of(object) : Shadow.inField(object, layout.shadowOffset);
    }
}
