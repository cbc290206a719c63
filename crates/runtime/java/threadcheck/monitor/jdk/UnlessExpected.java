package threadcheck.monitor.jdk;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The event is no violation if the JDK answers it with an exception that the program expects. */
@Retention(RetentionPolicy.RUNTIME)
@interface UnlessExpected {
    /** The classes that such a program's handler names. */
    Class<? extends Exception>[] value();
}
