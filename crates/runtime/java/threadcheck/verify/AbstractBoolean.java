package threadcheck.verify;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A truth value of which contracts speak. Only its module sees the definition. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(AbstractBoolean.List.class)
public @interface AbstractBoolean {
    /** Such as {@code "Ready = state != 0"}. An interface gives the name alone. */
    String value();

    /** Holds repeated uses. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface List {
        AbstractBoolean[] value();
    }
}
