package threadcheck.verify;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says where a field outside the backbone points, or where it may. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
@Repeatable(FieldConstraint.List.class)
public @interface FieldConstraint {
    /** A formula over {@code this} and {@code target}. */
    String value();

    /** Holds repeated uses. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.FIELD)
    @interface List {
        FieldConstraint[] value();
    }
}
