package threadcheck.agent;

/** A class that a server is to rewrite. */
final class Request {
    /** Whose code it is. The server has the same order. */
    enum Role {
        OWN,
        /** The server takes it for own code if a pattern names it. */
        LIBRARY,
        FRAMEWORK,
        JDK,
    }

    /** Null for the boot loader. */
    final ClassLoader source;
    final Locations.Place place;
    final byte[] bytes;
    /** The loader that defines it, for which {@link #source} may stand in. */
    ClassLoader definer;
    Role role;
    boolean getsChecks;
    boolean getsEvents;
    boolean mayAddMembers;

    Request(ClassLoader source, Locations.Place place, byte[] bytes) {
        this.source = source;
        this.place = place;
        this.bytes = bytes;
    }
}
