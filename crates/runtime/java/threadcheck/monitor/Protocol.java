package threadcheck.monitor;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a class of empty advice methods a monitor of the events of each binding of objects. It states the violation
 * as a {@link #pattern}, or as a state machine in {@link #value}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Protocol {
    /**
     * Such as {@code "close, write; initial open: write -> open, close -> shut; shut: write -> bad; final bad;"}. To
     * enter a final state is a violation, and a missing transition ends a run. Beside a pattern it is empty, or only
     * lists the symbols with their variables.
     */
    String value() default "";

    /** A regular expression over the names of the advice, such as {@code "close write+"}, which may match anywhere. */
    String pattern() default "";
}
