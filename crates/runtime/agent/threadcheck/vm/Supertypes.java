package threadcheck.vm;

/** Finds the class that declares a field, given only its name. */
public final class Supertypes {
    private Supertypes() {}

    /** The type itself or the supertype that has this binary name, or null. */
    public static Class<?> named(Class<?> type, String name) {
        if (type == null || type.getName().equals(name)) {
            return type;
        }
        Class<?> found = named(type.getSuperclass(), name);
        for (Class<?> implemented : found == null ? type.getInterfaces() : new Class<?>[0]) {
            found = found != null ? found : named(implemented, name);
        }
        return found;
    }
}
