package threadcheck.runtime;

import java.util.Locale;

/** The system properties, read once. */
final class Settings {
    private static final int BAD_SETTING = 2;

    private static final String MODE = choice("threadcheck.mode", "log", "throw", "off");
    static final boolean ON = !MODE.equals("off");
    static final boolean THROW = MODE.equals("throw");
    static final boolean COVERAGE =
            ON && ("".equals(System.getProperty("threadcheck.coverage"))
                    || choice("threadcheck.coverage", "false", "true").equals("true"));
    static final Log LOG = ON
            ? Log.of(System.getProperty(Loading.RUN_LOG, ""), System.getProperty("threadcheck.log", ""))
            : Log.of("", "");

    private Settings() {}

    /**
     * The first value is the default. A mistyped one ends the JVM: an exception could be swallowed,
     * and a shutdown hook could wait for this initialiser.
     */
    private static String choice(String property, String... values) {
        String given = System.getProperty(property, "").trim().toLowerCase(Locale.ROOT);
        for (String value : values) {
            if (given.isEmpty() || value.equals(given)) {
                return value;
            }
        }
        System.err.println("threadcheck: error: -D" + property + "=" + Text.printable(given) + " is none of "
                + String.join(", ", values));
        System.err.flush();
        Runtime.getRuntime().halt(BAD_SETTING);
        throw new IllegalStateException(property);
    }
}
