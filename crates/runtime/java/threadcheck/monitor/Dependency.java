package threadcheck.monitor;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says when {@link Dependent} advice matters. The same variable stands for the same object. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(Dependency.List.class)
public @interface Dependency {
    /** Lists such as {@code "strong close, write; weak reconnect;"}, or a state machine as for {@link Protocol}. */
    String value();

    /** Holds repeated uses. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface List {
        Dependency[] value();
    }
}
