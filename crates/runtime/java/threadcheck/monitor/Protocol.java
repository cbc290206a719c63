package threadcheck.monitor;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a class of empty advice methods a monitor, which runs a state machine on the events of each
 * binding of objects. To enter a final state is a violation, and a missing transition ends a run.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Protocol {
    /** Such as {@code "close, write; initial open: write -> open, close -> shut; shut: write -> bad; final bad;"}. */
    String value();
}
